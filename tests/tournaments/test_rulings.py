import pytest
from django.utils import timezone

from games.models import Match, Ruling
from games.play import rulings as match_rulings
from ratings.engine.calibration import START
from ratings.queries.current import current_ratings
from tests.harness.events import (
    decide_all,
    decide_round,
    intent,
    knockout,
    open_matches,
    players_of,
    refused,
    running,
    seated_at,
    swiss,
    table_of,
)
from tests.harness.play import Api, bot, move, person, seen_by, settle, staff, start
from tournaments.actions import acts, rulings
from tournaments.actions.entering import entries

pytestmark = pytest.mark.django_db


def named(letters):
    return [person(letter) for letter in letters]


def won_by(match, name):
    return [1 if player.username == name else 2 for player in seated_at(match)]


def names_at(match):
    return sorted(player.username for player in seated_at(match))


def test_a_preview_shows_standings_bracket_and_ratings_and_changes_nothing():
    tournament = running(knockout(), players=named("abcd"))
    match = open_matches(tournament)[0]

    reply = Api(tournament.organiser).post(f"matches/{match.pk}/ruling/?dry_run=1", {"ranks": won_by(match, "d")})

    effects = reply.json()["effects"]
    assert (reply.json()["status"], Ruling.objects.count()) == ("playing", 0)
    assert {row["player"]: row["rank_after"] for row in effects["standings"]}["a"] == 4
    assert effects["bracket"] == [{"stage": 1, "slot": "final-1-1", "before": [None, None], "after": ["d", None]}]
    rulings.rule(match.pk, intent(tournament.organiser), won_by(match, "d"))
    settle()
    players = seated_at(match)
    ratings = current_ratings("pets", [player.pk for player in players])
    foretold = {row["player"]: row["after"] for row in effects["ratings"]}
    assert foretold == pytest.approx({player.username: ratings[player.pk].rating for player in players}, abs=0.1)


def test_correcting_a_swiss_result_keeps_the_later_rounds_and_says_so():
    tournament = running(swiss(2, 2), players=named("abcd"))
    match = open_matches(tournament)[0]
    decide_all(tournament)

    effects = rulings.rule(match.pk, intent(tournament.organiser), won_by(match, "d"))

    assert [(one.number, one.kind) for one in effects.later_rounds] == [(2, "pairing")]
    assert [points for _, _, points in table_of(tournament)] == [1, 1, 1, 1]
    assert tournament.acts.first().details["later"] == "keep"


def test_a_correction_that_later_tables_depend_on_is_refused_until_a_choice_is_made():
    tournament = running(knockout(), players=named("abcd"))
    match = open_matches(tournament)[0]
    decide_round(tournament)
    host, ruling = Api(tournament.organiser), {"ranks": won_by(match, "d"), "reason": "Entered the wrong way round."}

    refusal = host.post(f"matches/{match.pk}/ruling/", ruling)

    assert (refusal.status_code, refusal.json()["choices"]) == (409, ["keep", "redraw"])
    [final] = refusal.json()["effects"]["later_rounds"]
    assert (final["kind"], final["leaving"], final["joining"]) == ("bracket", ["a"], ["d"])
    assert match.rulings.count() == 1

    assert host.post(f"matches/{match.pk}/ruling/", ruling | {"later": "keep"}).status_code == 200
    assert names_at(open_matches(tournament)[0]) == ["a", "b"]


@pytest.mark.slow
@pytest.mark.parametrize("stages", [[knockout()], [swiss(2, 1), knockout(cut=2)]])
@pytest.mark.parametrize("finished", [False, True])
def test_a_redraw_voids_the_later_tables_and_draws_them_once(stages, finished):
    tournament = running(*stages, players=named("abcd"))
    match = open_matches(tournament)[0]
    decide_round(tournament)
    [old_final] = open_matches(tournament)
    if finished:
        decide_all(tournament)

    for _ in range(2):
        rulings.rule(match.pk, intent(tournament.organiser), won_by(match, "d"), "redraw")

    assert [names_at(one) for one in open_matches(tournament)] == [["b", "d"]]
    assert list(Match.objects.filter(status="void")) == [old_final]
    decide_all(tournament)
    assert tournament.entries.get(place=1).player.username == "b"


@pytest.mark.slow
def test_a_corrected_grand_final_can_bring_on_its_reset():
    tournament = running({"format": "double_elimination", "table_size": 2}, players=named("ab"))
    decide_round(tournament)
    [final] = open_matches(tournament)
    decide_all(tournament)

    with refused("later_tables"):
        rulings.rule(final.pk, intent(tournament.organiser), won_by(final, "b"))
    rulings.rule(final.pk, intent(tournament.organiser), won_by(final, "b"), "redraw")

    assert open_matches(tournament)[0].fixture.table.slot == "reset-1-1"


@pytest.mark.parametrize(("leavers", "champion"), [("b", "a"), ("a", "b"), ("ab", "b")])
def test_a_finalist_who_leaves_before_the_reset_has_one_place_everywhere(leavers, champion):
    a, b = named("ab")
    tournament = running({"format": "double_elimination", "table_size": 2}, players=[a, b])
    decide_round(tournament)
    acts.pause(tournament, intent(tournament.organiser))
    decide_round(tournament, [b, a])

    for name in leavers:
        entries.withdraw(tournament, intent(tournament.organiser), name)
    acts.resume(tournament, intent(tournament.organiser))

    assert [entry.player.username for entry in tournament.entries.winners()] == [champion]
    assert [player.username for player, rank, _points in table_of(tournament) if rank == 1] == [champion]


def test_a_tie_for_the_last_place_going_on_is_split_by_seed_and_no_rank_is_touched():
    tournament = running(knockout(4, advance=2), players=8)
    match, seeds = open_matches(tournament)[0], players_of(tournament)
    order = sorted(seated_at(match), key=seeds.index)
    ranks = [[1, 2, 2, 4][order.index(player)] for player in seated_at(match)]

    rulings.rule(match.pk, intent(tournament.organiser), ranks)
    decide_round(tournament)

    assert set(seated_at(open_matches(tournament)[0])) & set(order) == set(order[:2])
    assert [seat.rank for seat in match.seats.all()] == ranks


def test_a_void_match_scores_nothing():
    tournament = running(swiss(2, 1), players=2)

    Api(staff()).post(f"matches/{open_matches(tournament)[0].pk}/ruling/", {"void": True, "reason": "Never played."})

    assert [(rank, points) for _, rank, points in table_of(tournament)] == [(1, 0), (1, 0)]


def test_only_staff_rule_on_an_organisers_own_table_or_their_bots():
    host = person(is_organiser=True)
    tournament = running(players=[host, bot(owner=host), *named("abcd")], organiser=host)
    own, bots, others = open_matches(tournament)

    for match in own, bots:
        with refused("own_table"):
            rulings.rule(match.pk, intent(host), [1, 2])
    rulings.rule(others.pk, intent(host), [1, 2])
    rulings.rule(own.pk, intent(staff()), [1, 2])

    assert open_matches(tournament) == [bots]


def test_an_organiser_cannot_void_their_own_later_table_by_a_redraw():
    host = person(is_organiser=True)
    tournament = running(knockout(), players=[person("a"), host, *named("cd")], organiser=host)
    match = open_matches(tournament)[0]
    decide_round(tournament)

    with refused("own_table"):
        rulings.rule(match.pk, intent(host), won_by(match, "d"), "redraw")


def test_only_staff_rule_on_a_friendly():
    path = f"matches/{start('pets', named('ab')).pk}/ruling/"
    ruling = {"ranks": [2, 1], "reason": "Agreed."}

    assert Api(person(is_organiser=True)).post(path, ruling).status_code == 403
    assert Api(staff()).post(path, ruling).json()["result"]["ranks"] == [2, 1]


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ({"reason": "None."}, "invalid"),
        ({"ranks": [1, 2], "void": True, "reason": "Both."}, "invalid"),
        ({"ranks": [1], "reason": "Short."}, "invalid_ranks"),
        ({"ranks": [0, 1], "reason": "Low."}, "invalid_ranks"),
        ({"ranks": [1, 2]}, "reason_needed"),
    ],
)
def test_a_bad_ruling_is_refused(body, code):
    match = open_matches(running(players=2))[0]

    assert Api(staff()).post(f"matches/{match.pk}/ruling/", body).json()["code"] == code
    assert not Ruling.objects.exists()


def check_a_tie_is_previewed_as_it_is_split(tournament, match, goes_on):
    host, path = Api(tournament.organiser), f"matches/{match.pk}/ruling/"
    ruling = {"ranks": [1] * match.seats.count(), "reason": "Agreed."}

    [final] = host.post(f"{path}?dry_run=1", ruling).json()["effects"]["bracket"]
    host.post(path, ruling)
    decide_round(tournament)

    assert set(final["after"]) - {None} == {goes_on.username}
    assert goes_on in seated_at(open_matches(tournament)[0])


def test_a_preview_splits_a_tie_in_an_open_match_by_its_forfeits():
    tournament = running(knockout(3), players=6)
    match = open_matches(tournament)[0]
    best, second, _third = sorted(seated_at(match), key=players_of(tournament).index)
    Api(best).post(f"matches/{match.pk}/resign/")
    settle()

    check_a_tie_is_previewed_as_it_is_split(tournament, match, goes_on=second)


@pytest.mark.parametrize("is_void", [False, True])
def test_a_preview_splits_a_tie_by_the_scores_so_far(is_void):
    tournament = running(knockout(), game="wriggle", options={})
    match = open_matches(tournament)[0]
    better_seed, other = sorted(seated_at(match), key=players_of(tournament).index)
    move(better_seed, match, {"type": "grab", "count": 0})
    for count in 2, 0:
        move(other, match, {"type": "grab", "count": count})
    assert any(seen_by(None, match).view["scores"])
    if is_void:
        rulings.rule(match.pk, intent(tournament.organiser), None)

    check_a_tie_is_previewed_as_it_is_split(tournament, match, goes_on=other)


def figures(tournament):
    """Each player's place, points and rating, once the workers have caught up."""
    settle()
    rows = table_of(tournament)
    ratings = current_ratings("pets", [player.pk for player, _, _ in rows])
    return {player.username: [rank, points, ratings[player.pk].rating] for player, rank, points in rows}


def check_preview_comes_true(tournament, match, **ruling):
    host, path = Api(tournament.organiser), f"matches/{match.pk}/ruling/"
    promised = figures(tournament)
    effects = host.post(f"{path}?dry_run=1", ruling).json()["effects"]
    for change in effects["standings"]:
        promised[change["player"]][:2] = change["rank_after"], change["points_after"]
    for shift in effects["ratings"]:
        promised[shift["player"]][2] = shift["after"] or START  # null: no longer rated

    assert host.post(path, ruling | {"reason": "Misreported."}).status_code == 200

    assert figures(tournament) == {name: pytest.approx(row, abs=0.1) for name, row in promised.items()}


@pytest.mark.slow
@pytest.mark.parametrize("later", ["keep", "redraw"])
@pytest.mark.parametrize("stages", [[knockout()], [swiss(2, 3)], [swiss(2, 1), knockout(cut=3)]])
def test_a_correction_does_what_its_preview_showed(stages, later):
    tournament = running(*stages, players=named("abcde"))
    match = open_matches(tournament)[0]
    decide_all(tournament)

    check_preview_comes_true(tournament, match, ranks=[3 - seat.rank for seat in match.seats.all()], later=later)


@pytest.mark.slow
def test_a_whole_table_is_ruled_on_at_once_whatever_its_seat_orders():
    tournament = running(swiss(3, 2, matches_per_table=3), players=named("abc"))
    matches = open_matches(tournament)
    rulings.rule(matches[0].pk, intent(tournament.organiser), [1, 1, 1])
    ranks = ["cab".index(player.username) + 1 for player in seated_at(matches[1])]

    check_preview_comes_true(tournament, matches[1], ranks=ranks, whole_table=True)

    for match in matches:
        assert [seat.player.username for seat in match.seats.order_by("rank")] == ["c", "a", "b"]
    assert tournament.acts.filter(kind="rule").count() == 2


def test_a_match_of_a_redrawn_round_stays_void():
    tournament = running(knockout(), players=named("abcd"))
    match = open_matches(tournament)[0]
    decide_round(tournament)
    [old_final] = open_matches(tournament)
    rulings.rule(match.pk, intent(tournament.organiser), won_by(match, "d"), "redraw")

    for query in "", "?dry_run=1":
        reply = Api(staff()).post(f"matches/{old_final.pk}/ruling/{query}", {"ranks": [1, 2], "reason": "Again."})
        assert (reply.status_code, reply.json()["code"]) == (409, "round_redrawn")
    with refused("round_redrawn"):  # as from the ratings' admin
        match_rulings.rule(old_final.pk, [1, 2], "Again.", None, timezone.now())
