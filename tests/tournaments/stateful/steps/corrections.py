"""Rulings, each previewed first. Confirming must do what the preview showed."""

import pytest

from tests.tournaments.stateful.steps.choices import some_ranks
from tests.tournaments.stateful.steps.registry import step
from tournaments.models import Tournament
from tournaments.queries import snapshots, standings

UNSHOWN = 0.051  # a preview leaves out a smaller change of rating


@step(coming=0, playing=4, over=4)
def rule_on_a_match(world):
    world.workers_are_late = False
    world.settle()
    matches = list(world.view.match_statuses)
    if not matches:
        return
    match = world.random.choice(matches[-world.random.choice([1, 4, len(matches)]) :])
    verdict = {"void": True} if world.random.random() < 0.15 else {"ranks": some_ranks(world, match)}
    later = world.random.choice([None, "keep", "redraw", "redraw"])
    whole_table = world.random.random() < 0.3
    preview_and_confirm(world, match, verdict | {"later": later, "whole_table": whole_table, "reason": "Because."})


def preview_and_confirm(world, match, body):
    who, path, before = world.manager(), f"/api/v1/matches/{match}/ruling/", world.view
    before.contents()  # read now, before it changes
    rated_before = ratings(world)
    preview = world.send(who, f"{path}?dry_run=1", body)
    confirmed = world.send(who, path, body)
    if preview is None:
        assert confirmed is None, "the preview was refused, but not the ruling"
    if confirmed is None:
        return
    shown = preview["effects"]
    assert body["later"] or not shown["needs_choice"]
    world.accepted[f"ruling, {body['later']}"] += 1
    world.kept_later_tables |= shown["needs_choice"] and body["later"] == "keep"
    tables = [table for played in before.rounds for table in played["tables"] if match in table["matches"]]
    assert tables, "a match of a redrawn round was ruled on"
    for ruled in tables[0]["matches"] if body["whole_table"] else [match]:
        assert world.view.match_statuses[ruled] == ("void" if body.get("void") else "finished")
    check_voided(world, before, shown, body["later"])
    check_standings(world, before, shown)
    check_bracket(world, shown)
    check_ratings(world, rated_before, shown)


def check_voided(world, before, shown, later):
    standing = {one["id"] for one in world.view.rounds}
    gone = [one for one in before.started_rounds if one["id"] not in standing]
    voided = [match for one in gone for table in one["tables"] for match in table["matches"]]
    assert len(voided) == (shown["redraw_voids"] if later == "redraw" else 0)
    assert all(world.view.match_statuses[match] == "void" for match in voided)


def check_standings(world, before, shown):
    expected = {row["player"]: (row["rank"], row["points"]) for row in before.standings}
    for change in shown["standings"]:
        expected[change["player"]] = (change["rank_after"], change["points_after"])
    earlier = {one["id"] for one in before.started_rounds}
    new_rounds = [one for one in world.view.started_rounds if one["id"] not in earlier]
    if not new_rounds:
        found = {row["player"]: (row["rank"], row["points"]) for row in world.view.standings}
        assert found == expected, "the standings are not those of the preview"
    elif new_rounds[0]["number"] > 1:  # a new round's byes move the places again, and a new stage starts from 0
        for row in world.view.standings:
            if row["player"] not in new_rounds[0]["byes"]:
                assert row["points"] == expected[row["player"]][1], "the standings are not those of the preview"


def check_bracket(world, shown):
    """The API has no route for a bracket, so this reads what its page is drawn from."""
    if not shown["bracket"]:
        return
    tournament = Tournament.objects.get(pk=world.id)
    snapshot = snapshots.load(tournament)
    for change in shown["bracket"]:
        tables = {table.slot: table for table in standings.bracket_of(tournament, change["stage"] - 1)}
        players = tables[change["slot"]].players if change["slot"] in tables else ()
        found = {snapshot.name_of(entry) for entry in players if entry is not None}
        assert found == set(change["after"]) - {None}, f"{change['slot']} is not as in the preview"


def ratings(world):
    if not world.view.tournament["rated"]:
        return {}
    return {row["player"]: row["rating"] for row in world.get_list("/api/v1/ratings/pets/?all=true")}


def check_ratings(world, before, shown):
    expected = before | {change["player"]: change["after"] for change in shown["ratings"]}
    listed = {name: rating for name, rating in expected.items() if rating is not None and name not in world.banned}
    found = ratings(world)
    assert found == pytest.approx(listed, abs=UNSHOWN), f"the ratings are not those of the preview: {found}, {listed}"
