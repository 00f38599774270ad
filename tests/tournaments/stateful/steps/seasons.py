"""Putting the tournament into a season, ending that, and using its table. The season holds no other event."""

import pytest

from accounts.models import Kind, User
from tests.tournaments.stateful.invariants import invariant
from tests.tournaments.stateful.steps.registry import step
from tournaments.models import Season, Tournament

SEASONS = "/api/v1/seasons/"


def the_season(world):
    """Its id. It is made when it is first needed."""
    made = Season.objects.values_list("pk", flat=True).first()
    return made or world.send("organiser", SEASONS, {"name": "Random year"})["id"]


@step(coming=1, playing=0.5, over=1)
def join_or_leave_the_season(world):
    season = None if world.view.tournament["season"] and world.random.random() < 0.3 else the_season(world)
    if world.send(world.manager(), "", {"season": season}, method="patch"):
        assert world.view.tournament["season"] == season


@step(playing=0.3, over=1)
def end_or_reopen_the_season(world):
    path = f"{SEASONS}{the_season(world)}/"
    if world.get(path)["ends_at"]:
        assert world.send(world.manager(), path, {"ends_at": None}, method="patch")["status"] == "running"
    else:
        assert world.send(world.manager(), f"{path}end/")["ends_at"]


@step()
def invite_from_the_season(world):
    assert not world.act("invite-from-season", season=the_season(world), top=2), "an empty table was used"


@step(coming=0.3)
def seed_from_the_season(world):
    season = the_season(world)
    if world.act("seed-from-season", season=season):
        assert Tournament.objects.get(pk=world.id).seeded_from_id == season


@invariant
def a_seasons_table_and_champions_follow_its_event(world):
    season = Season.objects.values_list("pk", flat=True).first()
    if season is None or not world.is_settled:
        return
    view, state = world.view, world.get(f"{SEASONS}{season}/")
    is_in = view.tournament["season"] == season
    field = view.standings if is_in and view.status == "finished" else []
    expected = {}
    for row in field:
        if not User.objects.filter(username=row["player"], kind=Kind.HOUSE).exists():
            behind = 0 if row["status"] == "disqualified" else sum(other["rank"] > row["rank"] for other in field)
            expected[row["player"]] = behind / max(1, len(field) - 1)
    table = {row["player"]: row["points"] for row in world.get_list(f"{SEASONS}{season}/standings/")}
    assert table == pytest.approx(expected), "the season's table is not that of its event"

    is_finished = bool(state["ends_at"]) and (view.is_over or not is_in)
    assert (state["status"] == "finished") == is_finished, "the season ended at the wrong time"
    best = max(expected.values(), default=0)
    champions = {name for name, points in expected.items() if is_finished and points == best > 0}
    assert set(state["champions"]) == champions, "the season has the wrong champions"
