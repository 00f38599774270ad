"""A league of several groups, and the cut that follows it."""

from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from tests.tournaments.formats.events import (
    at_random,
    by_seed,
    byes,
    event_of,
    played,
    row_of,
    seating,
    stage,
    with_status,
    won_by,
)
from tournaments.formats import next_round, standings


def groups_then_knockout(players, cut, groups=2, table_size=2, **league):
    return event_of(players, stage("league", 2, groups=groups, **league), stage("knockout", table_size, cut=cut))


def ring(players):
    """2 beats 3, who beats 6, who beats 2."""
    return won_by(6)(players) if set(players) == {2, 6} else by_seed(players)


def test_the_cut_takes_two_from_each_group_although_three_share_a_place():
    event = played(groups_then_knockout(8, cut=4), ring, rounds=3)

    assert [row_of(event, player).group_rank for player in (2, 3, 6)] == [1, 1, 1]
    assert sorted(next_round(event).field) == [1, 2, 3, 4]


def test_a_leavers_place_in_the_cut_stays_with_their_group():
    event = played(groups_then_knockout(8, cut=4), rounds=3)

    assert sorted(next_round(with_status(event, "withdrawn", 2)).field) == [1, 3, 4, 6]


def test_the_semi_finals_are_not_group_rematches():
    assert seating(next_round(played(groups_then_knockout(8, cut=4), rounds=3))) == [[1, 3], [2, 4]]


@pytest.mark.parametrize("groups", [2, 4, 8])
@pytest.mark.parametrize("seed", range(8))
def test_two_from_one_group_can_meet_only_in_the_final(groups, seed):
    play = at_random(Random(seed))
    event = played(groups_then_knockout(4 * groups, cut=2 * groups, groups=groups), play, rounds=3)
    group_of = {row.player: row.group for row in standings(event, 0)}

    for one in played(event, play).rounds_of(1)[:-1]:
        assert all(group_of[a] != group_of[b] for a, b in seating(one))


def test_drawing_group_mates_apart_takes_nobodys_bye():
    for seed in range(10):
        event = played(groups_then_knockout(20, cut=10, groups=5), at_random(Random(seed), spread=10**6), rounds=3)
        rows = standings(event, 0)
        if len({(row.group, row.group_rank) for row in rows}) == 20:
            assert set(byes(next_round(event))) == {row.player for row in rows[:6]}


def test_larger_tables_mix_the_groups_too():
    event = played(groups_then_knockout(16, cut=8, groups=4, table_size=4), rounds=3)
    group_of = {row.player: row.group for row in standings(event, 0)}

    assert [len({group_of[player] for player in table}) for table in seating(next_round(event))] == [4, 4]


def test_a_scheduled_rest_scores_nothing_so_two_wins_of_three_beat_one_of_two():
    event = played(groups_then_knockout(7, cut=3), rounds=3)

    assert (row_of(event, 3).points, row_of(event, 4).points) == (2, 1)
    assert sorted(next_round(event).field) == [1, 2, 3]


def test_groups_of_different_sizes_are_compared_by_points_per_round():
    def play(players):  # 3 draws with 6 and with 7: one point from three tables, as 4 has from two
        return replace(by_seed(players), ranks=(1, 1)) if set(players) in ({3, 6}, {3, 7}) else by_seed(players)

    event = played(groups_then_knockout(7, cut=3), play, rounds=3)

    assert [row_of(event, player).points_per_round for player in (4, 6)] == [1 / 2, 1 / 2]
    assert row_of(event, 3).points_per_round == 1 / 3


def test_a_bye_keeps_its_point_when_an_opponent_left_or_not_everyone_has_one():
    walkover = played(with_status(played(groups_then_knockout(8, cut=4), rounds=1), "withdrawn", 8), rounds=2)
    short = played(groups_then_knockout(10, cut=4, rounds=2), rounds=2)

    for event in walkover, short:
        assert {bye.points for one in event.rounds for bye in one.byes} == {1}


def test_leaving_after_ones_group_has_finished_costs_nothing():
    event = played(groups_then_knockout(9, cut=4), rounds=3)

    assert row_of(played(with_status(event, "withdrawn", 3), rounds=2), 3).points_per_round == 2 / 3


def test_an_event_of_the_first_scoring_version_keeps_its_points_and_its_cut():
    uneven = played(replace(groups_then_knockout(7, cut=3), scoring_version=1), rounds=3)
    shared = played(replace(groups_then_knockout(8, cut=4), scoring_version=1), ring, rounds=3)

    assert [(row.player, row.points) for row in standings(uneven)[:4]] == [(1, 3), (2, 3), (4, 2), (3, 2)]
    assert sorted(next_round(uneven).field) == [1, 2, 4]
    assert Counter(row_of(shared, player).group for player in next_round(shared).field) == {1: 1, 2: 3}
