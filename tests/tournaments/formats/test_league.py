from collections import Counter
from itertools import combinations
from random import Random

import pytest
from msgspec.structs import replace

from tests.tournaments.formats.events import (
    at_random,
    byes,
    event_of,
    joined,
    meetings,
    played,
    row_of,
    seating,
    stage,
    swapped,
    with_round,
    with_status,
)
from tournaments.formats import Over, next_round, outline, rotations, standings
from tournaments.formats.schedules import repeats, schedule
from tournaments.formats.seats import table_sizes

REPEAT_FREE = [
    *[(9, 3, 4), (12, 3, 4), (15, 3, 7), (18, 3, 8), (21, 3, 10), (24, 3, 11), (27, 3, 13), (30, 3, 14), (33, 3, 16)],
    *[(36, 3, 17), (39, 3, 19), (45, 3, 22), (16, 4, 5), (20, 4, 5), (24, 4, 7), (28, 4, 9), (32, 4, 10), (36, 4, 11)],
    *[(40, 4, 13), (52, 4, 17), (64, 4, 21), (80, 4, 25), (25, 5, 6), (36, 6, 3), (49, 7, 8), (64, 8, 9)],
    *[(15, 4, 5), (22, 4, 7), (31, 4, 10), (43, 7, 7), (30, 5, 4), (1000, 4, 20)],
]


def check(players, size, rounds):
    drawn = schedule(players, size, rounds)
    assert len(drawn) == rounds
    for tables in drawn:
        seated = [player for table in tables for player in table]
        assert len(seated) == len(set(seated) & set(range(players)))
        assert sorted(map(len, tables), reverse=True) == table_sizes(players, size)
    firsts = Counter(table[0] for tables in drawn for table in tables)
    assert max(firsts.values()) - min(firsts[player] for player in range(players)) <= 1
    return drawn


def met(drawn):
    return Counter(pair for tables in drawn for table in tables for pair in combinations(sorted(table), 2))


@pytest.mark.parametrize(("players", "size", "rounds"), REPEAT_FREE)
def test_no_pair_meets_twice_and_first_seats_differ_by_at_most_one(players, size, rounds):
    assert set(met(check(players, size, rounds)).values()) == {1}
    assert set(met(check(players, size, rounds - 1)).values()) == {1}


def test_two_seats_play_a_round_robin():
    for players in range(2, 31):
        rounds = players - 1 + players % 2
        assert met(check(players, 2, rounds)) == Counter(combinations(range(players), 2))
        assert set(met(check(players, 2, 2 * rounds)).values()) == {2}
        check(players, 2, max(1, rounds // 2))


@pytest.mark.parametrize("size", range(3, 9))
def test_any_head_count_gets_a_sound_schedule(size):
    for players in range(2, 71, 7):
        check(players, size, 1 + players % 3)


@pytest.mark.parametrize(("players", "fewest"), [(8, 4), (12, 3)])
def test_a_crowded_league_repeats_no_more_than_it_must(players, fewest):
    assert repeats(schedule(players, 4, 2)) == fewest
    assert outline(event_of(players, stage("swiss", 4, rounds=2)).stages, players)[0].repeats == fewest


@pytest.mark.parametrize(("players", "size", "rounds", "each"), [(8, 4, 7, 3), (16, 4, 10, 2)])
def test_repeats_are_spread_evenly(players, size, rounds, each):
    assert set(met(check(players, size, rounds)).values()) == {each}


def test_a_schedule_is_the_same_each_time_it_is_worked_out():
    assert schedule.__wrapped__(14, 4, 4) == schedule.__wrapped__(14, 4, 4)


@pytest.mark.parametrize("matches", [2, 3, 5])
def test_first_seat_is_shared_over_all_the_matches_of_a_series(matches):
    drawn = schedule(16, 4, 5, matches)

    firsts = Counter(order[0] for tables in drawn for table in tables for order in rotations(table, matches))
    assert max(firsts.values()) - min(firsts[player] for player in range(16)) <= 1


@pytest.mark.parametrize(("players", "size"), [(7, 2), (10, 2), (15, 3), (28, 4)])
def test_without_a_length_everyone_meets_once(players, size):
    event = played(event_of(players, stage("league", size)), at_random(Random(1)))

    assert meetings(event) == Counter(combinations(range(1, players + 1), 2))
    assert next_round(event) == Over("completed")


@pytest.mark.parametrize(("players", "size"), [(7, 2), (16, 4)])
def test_a_swap_in_the_first_draft_or_a_later_reseeding_brings_no_repeat(players, size):
    event = event_of(players, stage("league", size))
    event = with_round(event, swapped(next_round(event), 1, 6))

    event = played(replace(event, entrants=event.entrants[::-1]))

    assert meetings(event) == Counter(combinations(range(1, players + 1), 2))


@pytest.mark.parametrize(("players", "size"), [(8, 2), (16, 4)])
def test_after_a_withdrawal_the_others_still_all_meet_once(players, size):
    event = played(with_status(played(event_of(players, stage("league", size)), rounds=1), "withdrawn", players))

    assert {meetings(event)[pair] for pair in combinations(range(1, players), 2)} == {1}


def test_tables_emptied_by_withdrawals_are_merged():
    event = played(event_of(16, stage("league", 4)), rounds=1)

    drawn = next_round(with_status(event, "withdrawn", *next_round(event).tables[0].players[1:]))

    assert (sorted(map(len, seating(drawn))), byes(drawn)) == ([3, 3, 3, 4], [])


@pytest.mark.parametrize("size", [2, 4])
def test_a_late_entrant_plays_and_the_league_is_no_longer_for_it(size):
    event = played(joined(played(event_of(16, stage("league", size, rounds=4)), rounds=1), 17))

    assert len(event.rounds) == 4
    assert [line.kind for line in row_of(event, 17).lines].count("played") >= 2
    assert max(Counter(player for one in event.rounds for player in byes(one)).values(), default=0) <= 1


def test_groups_are_dealt_by_seed_and_the_cut_takes_the_best_of_each():
    event = played(event_of(9, stage("league", 2, groups=2), stage("knockout", 2, cut=4)))

    rows = standings(event, 0)
    assert {row.player for row in rows if row.group == 1} == {1, 4, 5, 8, 9}
    assert [(row.group, row.group_rank) for row in rows[:4]] == [(1, 1), (2, 1), (1, 2), (2, 2)]
    assert seating(event.rounds_of(1)[0]) == [[1, 3], [2, 4]]
    assert "absent" not in {line.kind for row in rows for line in row.lines}


@pytest.mark.parametrize("settings", [{"rounds": 3}, {"groups": 2}])
def test_one_owners_bots_are_kept_apart_where_the_league_allows(settings):
    event = played(event_of(16, stage("league", 4, **settings), apart=[(1, 4), (2, 3)]))

    assert not meetings(event).keys() & {(1, 4), (2, 3)}
