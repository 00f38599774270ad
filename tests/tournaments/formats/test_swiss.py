from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from tests.tournaments.formats.events import (
    all_level,
    at_random,
    byes,
    event_of,
    joined,
    meetings,
    played,
    row_of,
    seating,
    stage,
    void,
    with_status,
    won_by,
)
from tournaments.formats import Adjustment, Reason, RoundStillOpen, next_round, standings
from tournaments.formats.local_search import gather_leaders
from tournaments.formats.seats import Clashes, table_sizes


def swiss(players, size, rounds, **more):
    return event_of(players, stage("swiss", size, rounds=rounds), **more)


def test_byes_come_only_where_no_table_sizes_fit():
    for most in range(2, 9):
        for least in range(2, most + 1):
            for players in range(least, 71):
                sizes = table_sizes(players, most, least)
                fits = -(-players // most) <= players // least
                assert (sum(sizes) == players) == fits
                assert len(sizes) == (-(-players // most) if fits else players // most)
                assert max(least, max(sizes) - 1) <= min(sizes) <= max(sizes) <= most


def test_eight_players_at_fours_fill_two_tables_with_the_seeds_spread():
    assert seating(next_round(swiss(8, 4, 3))) == [[1, 4, 5, 8], [2, 3, 6, 7]]


def test_a_game_for_three_or_more_gives_byes_rather_than_a_table_of_two():
    drawn = next_round(replace(swiss(5, 4, 3), min_seats=3))

    assert (seating(drawn), byes(drawn)) == ([[1, 2, 3, 4]], [5])


@pytest.mark.parametrize("seed", range(20))
def test_five_players_have_one_bye_each_lowest_placed_first_and_no_rematch(seed):
    event, rested, play = swiss(5, 2, 5), [], at_random(Random(seed), spread=3)
    for _ in range(5):
        lowest = [row.player for row in standings(event) if row.player not in rested][-1]
        event = played(event, play, rounds=1)
        assert byes(event.rounds[-1]) == [lowest]
        rested.append(lowest)

    assert set(meetings(event).values()) == {1}


@pytest.mark.parametrize(
    ("players", "size", "rounds"), [(4, 2, 3), (6, 2, 5), (8, 2, 7), (9, 3, 4), (16, 4, 5), (24, 4, 4)]
)
def test_nobody_meets_twice_whatever_the_scores(players, size, rounds):
    for seed in range(5):
        event = played(swiss(players, size, rounds), at_random(Random(seed), spread=4))

        assert set(meetings(event).values()) == {1}


@pytest.mark.parametrize(("players", "fewest"), [(8, 4), (12, 3)])
def test_a_crowded_field_repeats_no_more_than_it_must_and_says_who(players, fewest):
    drawn = next_round(played(swiss(players, 4, 2), rounds=1))

    assert sum(reason.code == "repeat" for table in drawn.tables for reason in table.reasons) == fewest


def pairings(players):
    if not players:
        yield []
    for other in players[1:]:
        for rest in pairings([player for player in players[1:] if player != other]):
            yield [tuple(sorted((players[0], other))), *rest]


@pytest.mark.parametrize("seed", range(6))
def test_two_seat_pairing_is_the_best_of_all_possible(seed):
    event = played(swiss(10, 2, 5, apart=[(1, 2, 3)]), at_random(Random(seed), spread=3), rounds=4)
    met, points = meetings(event), {row.player: row.points for row in standings(event)}

    def cost(pairs):
        gaps = sum((points[a] - points[b]) ** 2 for a, b in pairs)
        return sum(b <= 3 for _, b in pairs), sum(met[a, b] ** 2 for a, b in pairs), gaps

    assert cost(seating(next_round(event))) == min(map(cost, pairings(list(points))))


@pytest.mark.parametrize(("players", "size"), [(16, 2), (64, 4), (300, 2)])
def test_winners_meet_winners(players, size):
    event = played(swiss(players, size, 2), at_random(Random(1), spread=10**6), rounds=1)

    assert {table.reasons for table in next_round(event).tables} == {(Reason("same_points"),)}


@pytest.mark.parametrize("size", [2, 4])
def test_a_leader_docked_to_last_place_is_seated_as_last(size):
    event = played(swiss(32, size, 3), rounds=1)

    drawn = next_round(replace(event, adjustments=(Adjustment(1, 0, -5),)))

    assert 1 in drawn.tables[-1].players
    assert {row_of(event, player).points for player in drawn.tables[-1].players if player != 1} == {0}


@pytest.mark.parametrize(("players", "size"), [(6, 2), (12, 4), (14, 5), (400, 2), (200, 4)])
def test_keeping_apart_comes_before_avoiding_repeats(players, size):
    owned = range(1, -(-players // size) + 1)

    event = played(swiss(players, size, 3, apart=[owned]))

    assert not [pair for pair in meetings(event) if set(pair) <= set(owned)]


def test_a_pair_that_cannot_be_kept_apart_is_named():
    assert Reason("not_kept_apart", (1, 2)) in next_round(swiss(3, 4, 1, apart=[(1, 2)])).tables[0].reasons


@pytest.mark.parametrize(("players", "size", "rounds"), [(32, 2, 6), (48, 4, 4)])
def test_first_seat_is_shared(players, size, rounds):
    event = played(swiss(players, size, rounds), at_random(Random(3)))

    firsts = Counter(table.players[0] for one in event.rounds for table in one.tables)
    assert all(abs(firsts[one.id] - rounds / size) <= 1 for one in event.entrants)


def test_equal_players_are_moved_so_that_nobody_starts_twice_before_everyone_has_once():
    event = played(swiss(64, 4, 4), all_level)

    assert len({table.players[0] for one in event.rounds for table in one.tables}) == 64


def test_rounds_missed_by_leaving_and_returning_are_absences_not_byes():
    event = played(swiss(6, 2, 3), rounds=1)
    for _ in range(2):
        event = with_status(played(with_status(event, "withdrawn", 6), rounds=1), "active", 6)

    row = row_of(event, 6)
    assert ([line.kind for line in row.lines], row.points) == (["played", "absent", "absent"], 0)


def test_a_late_entrant_is_seated_and_was_absent_before():
    event = played(joined(played(swiss(7, 4, 2), rounds=1), 8))

    assert [line.kind for line in row_of(event, 8).lines] == ["absent", "played"]


def test_players_of_a_void_table_may_meet_again():
    drawn = next_round(played(swiss(2, 2, 2), void, rounds=1))

    assert drawn.tables[0].reasons == (Reason("same_points"),)


def test_no_round_is_drawn_while_a_table_is_open():
    event = swiss(4, 2, 2)

    with pytest.raises(RoundStillOpen):
        next_round(replace(event, rounds=(next_round(event),)))


def test_of_those_with_the_fewest_byes_the_one_rests_who_spares_a_rematch():
    event = with_status(played(swiss(4, 2, 3), won_by(4), rounds=1), "withdrawn", 1)

    drawn = next_round(played(event, rounds=1))

    assert (seating(drawn), byes(drawn)) == ([[3, 4]], [2])


@pytest.mark.slow
def test_two_leaders_meet_if_an_equally_good_pairing_joins_them():
    chances_to_fail = 0
    for seed in range(150):
        event = played(swiss(9, 2, 4), at_random(Random(seed), spread=10**6), rounds=3)
        met, points = meetings(event), {row.player: row.points for row in standings(event)}
        drawn = next_round(event)
        seated = sorted(player for table in seating(drawn) for player in table)
        leaders = tuple(player for player in seated if points[player] == max(points.values()))
        costs = {
            tuple(pairs): (sum(met[pair] ** 2 for pair in pairs), sum((points[a] - points[b]) ** 2 for a, b in pairs))
            for pairs in pairings(seated)
        }
        joined_by_the_best = {leaders in pairs for pairs, cost in costs.items() if cost == min(costs.values())}
        chances_to_fail += joined_by_the_best == {True, False}

        assert True not in joined_by_the_best or list(leaders) in seating(drawn)
    assert chances_to_fail


def test_leaders_share_a_larger_table_if_that_costs_nothing():
    points = {1: 2, 2: 1, 3: 0, 4: 2, 5: 1, 6: 0}
    clashes = Clashes()

    assert gather_leaders([[1, 2, 3], [4, 5, 6]], clashes, points) == [[1, 4, 3], [2, 5, 6]]
    clashes.meet([1, 4])
    assert gather_leaders([[1, 2, 3], [4, 5, 6]], clashes, points) == [[1, 2, 3], [4, 5, 6]]
