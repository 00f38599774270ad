from itertools import product
from random import Random

import pytest
from msgspec.structs import replace

from tests.tournaments.formats.events import (
    all_level,
    at_random,
    event_of,
    places,
    played,
    row_of,
    stage,
    void,
    with_status,
    won_by,
)
from tournaments.formats import Adjustment, Bye, Match, Pairing, Round, next_round, rotations, standings, table_result


def history(players, *rounds, **settings):
    """Each table is given in finishing order; a table of one is a bye."""
    event = event_of(players, stage("swiss", 4, rounds=9, **settings))
    made = []
    for number, tables in enumerate(rounds, 1):
        sat = [Pairing(t, "swiss-1-1", (Match(t, tuple(range(1, len(t) + 1)), t),)) for t in tables if len(t) > 1]
        rested = [Bye(table[0], "swiss-1-0") for table in tables if len(table) == 1]
        made.append(Round(0, number, tuple(sat), tuple(rested), tuple(range(1, players + 1))))
    return replace(event, rounds=tuple(made))


def points_for(*ranks):
    players = tuple(range(1, len(ranks) + 1))
    result = table_result(history(len(ranks)), 0, Pairing(players, "swiss-1-1", (Match(players, ranks),)))
    return [one.points for one in result]


def test_points_are_the_share_of_the_table_that_you_beat():
    assert points_for(1, 2) == [1, 0]
    assert points_for(1, 2, 3) == [1, 0.5, 0]
    assert points_for(1, 2, 2, 4) == [1, 0.5, 0.5, 0]
    assert points_for(1, 1, 3, 4) == [5 / 6, 5 / 6, 1 / 3, 0]


def test_every_table_gives_half_a_point_a_seat_whatever_its_size_and_ties():
    for size in range(2, 9):
        for ranks in product((1, 2), repeat=size):
            assert sum(points_for(*ranks)) == pytest.approx(size / 2)


def test_a_series_gives_everyone_each_seat():
    for size in range(2, 9):
        orders = rotations(range(size), 2 * size)
        assert orders[0] == tuple(range(size))
        assert all(sorted(seat) == sorted([*range(size)] * 2) for seat in zip(*orders, strict=True))


def test_a_series_adds_up_the_matches_that_stand():
    matches = Match((1, 2, 3), (1, 2, 3)), Match((2, 3, 1), (1, 2, 3)), Match((3, 1, 2), (1, 2, 3), void=True)

    result = table_result(history(3), 0, Pairing((1, 2, 3), "swiss-1-1", matches))

    assert [(one.player, one.match_points, one.points) for one in result] == [(2, 1.5, 1), (1, 1, 0.5), (3, 0.5, 0)]


def test_of_two_level_players_the_one_who_forfeited_is_behind():
    matches = Match((1, 2), (2, 1), forfeits=(1,)), Match((2, 1), (2, 1))

    ahead, _ = table_result(history(2), 0, Pairing((1, 2), "main-1-1", matches))

    assert (ahead.player, ahead.split) == (2, "forfeits")


def test_opponents_is_a_mean_so_a_small_table_is_not_punished_and_a_bye_is_no_opponent():
    event = history(5, [(1, 2, 3), (4, 5)], [(2,), (3,), (5,)])

    assert [row_of(event, player).tiebreaks["opponents"] for player in (1, 4, 5)] == [(1.5 + 1) / 2, 1, 1]


@pytest.mark.parametrize(
    ("tiebreak", "values"),
    [
        ("opponents", [0.5, 1]),
        ("head_to_head", [-1, 0]),
        ("wins", [1, 1]),
        ("beaten", [0, 0.5]),
        ("match_points", [1, 1]),
        ("score", [2, 4]),
        ("seed", [1, 2]),
    ],
)
def test_each_tiebreak_has_its_published_value(tiebreak, values):
    event = history(4, [(2, 1)], [(1, 3), (4, 2)], tiebreaks=[tiebreak])

    assert [row_of(event, player).tiebreaks[tiebreak] for player in (1, 2)] == values


def test_the_row_names_what_split_it_from_the_next():
    event = history(4, [(2, 1), (3, 4)], [(1, 4), (3, 2)], tiebreaks=["wins", "head_to_head"])

    splits = [(row.player, row.split) for row in standings(event)]
    assert splits == [(3, "points"), (2, "head_to_head"), (1, "points"), (4, None)]


def test_players_level_on_everything_share_the_place_and_the_seed_decides_a_cut():
    event = played(event_of(4, stage("swiss", 4, rounds=1), stage("knockout", 2, cut=2)), all_level, rounds=1)

    assert [(row.rank, row.split) for row in standings(event)] == [(1, None)] * 4
    assert next_round(event).field == (1, 2)


def test_points_are_the_sum_of_the_lines_and_the_adjustments():
    event = played(event_of(13, stage("swiss", 4, rounds=3)), at_random(Random(1), spread=3))
    event = replace(event, adjustments=(Adjustment(5, 0, -0.25), Adjustment(5, 0, 0.1)))

    assert row_of(event, 5).adjustment == -0.15
    for row in standings(event):
        assert row.points == pytest.approx(row.adjustment + sum(line.points for line in row.lines))
        assert all(line.points == (len(line.beat) + len(line.tied) / 2) / len(line.opponents) for line in row.lines)


def test_a_void_table_scores_nothing():
    event = played(event_of(2, stage("swiss", 2, rounds=1)), void)

    assert [(row.points, row.lines[0].kind) for row in standings(event)] == [(0, "void")] * 2


def test_a_closed_account_is_seated_no_more_and_its_results_still_count():
    event = played(event_of(8, stage("swiss", 4, rounds=3)), rounds=2)

    closed = with_status(event, "withdrawn", 2)

    assert standings(closed) == standings(event)
    assert 2 not in next_round(closed).present


@pytest.mark.parametrize("format", ["swiss", "league", "knockout"])
@pytest.mark.parametrize("status", ["withdrawn", "disqualified"])
def test_leaving_during_the_playoff_does_not_change_the_first_stages_table(format, status):
    first = stage(format, 4, rounds=None if format == "knockout" else 2)
    event = played(event_of(8, first, stage("knockout", 2, cut=4)), rounds=3)

    assert standings(played(with_status(event, status, 1)), 0) == standings(event, 0)


def test_the_cut_passes_over_those_who_have_left():
    event = played(event_of(4, stage("league", 2), stage("knockout", 2, cut=2)), rounds=3)

    assert next_round(with_status(event, "withdrawn", 1)).field == (2, 3)


def test_the_playoff_ranks_above_the_first_stage_and_the_disqualified_come_last():
    event = played(played(event_of(5, stage("league", 2), stage("knockout", 2, cut=2)), rounds=5), won_by(2))

    assert list(places(with_status(event, "disqualified", 3)).items()) == [(2, 1), (1, 2), (4, 3), (5, 4), (3, 5)]
