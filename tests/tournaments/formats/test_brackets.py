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
    places,
    played,
    seating,
    stage,
    swapped,
    with_round,
    with_status,
    won_by,
)
from tournaments.formats import Match, Over, Source, bracket, next_round, standings, table_result


def knockout(players, size=2, **settings):
    return event_of(players, stage("knockout", size, **settings))


def double(players, size=2, **settings):
    return event_of(players, stage("double_elimination", size, **settings))


def test_eight_are_seeded_so_that_the_best_meet_last():
    event = played(knockout(8))

    assert list(map(seating, event.rounds)) == [[[1, 8], [4, 5], [2, 7], [3, 6]], [[1, 4], [2, 3]], [[1, 2]]]
    assert list(places(event).values()) == [1, 2, 3, 3, 5, 5, 5, 5]


def test_sixteen_snake_into_fours_and_those_who_go_on_are_parted():
    first, second, final = map(seating, played(knockout(16, 4, advance=2)).rounds)

    assert first == [[1, 8, 9, 16], [2, 7, 10, 15], [3, 6, 11, 14], [4, 5, 12, 13]]
    assert all(len(set(early) & set(late)) == 1 for early in first for late in second)
    assert final == [[1, 2, 3, 4]]


@pytest.mark.parametrize(("players", "size", "resting"), [(5, 2, [1, 2, 3]), (6, 2, [1, 2]), (5, 4, [1]), (6, 4, [])])
def test_byes_go_to_the_top_seeds(players, size, resting):
    assert sorted(byes(next_round(knockout(players, size)))) == resting


def test_when_the_top_two_go_on_from_10_7_7_3_the_games_tiebreak_decides_and_is_named():
    def play(players):
        return Match(players, (1, 2, 2, 4), (10, 7, 7, 3), (0, 1, 2, 0))

    event = played(knockout(8, 4, advance=2), play, rounds=1)

    result = table_result(event, 0, event.rounds[0].tables[0])
    assert [(one.player, one.rank, one.score) for one in result] == [(1, 1, 10), (5, 2, 7), (4, 2, 7), (8, 4, 3)]
    assert [one.split for one in result] == ["rank", "tiebreak", "rank", None]
    assert seating(next_round(event)) == [[1, 2, 5, 6]]


def test_level_on_everything_the_better_seed_goes_on():
    event = played(knockout(4), all_level)

    assert places(event) == {1: 1, 2: 2, 3: 3, 4: 3}
    assert table_result(event, 0, event.rounds[1].tables[0])[0].split == "seed"


def test_one_owners_bots_do_not_meet_in_the_first_round():
    assert [1, 8] not in seating(next_round(event_of(8, stage("knockout", 2), apart=[(1, 8)])))


def test_a_withdrawal_gives_a_walkover_and_there_is_no_way_back_in():
    event = played(with_status(played(knockout(8), rounds=1), "withdrawn", 1), rounds=1)

    assert (seating(event.rounds[1]), byes(event.rounds[1])) == ([[2, 3]], [4])
    assert list(places(played(with_status(event, "active", 1))).items())[:4] == [(2, 1), (4, 2), (3, 3), (1, 4)]


def test_a_whole_table_disqualified_leaves_the_other_half_to_finish():
    event = played(with_status(played(knockout(8), rounds=2), "disqualified", 1, 4))

    assert next_round(event) == Over("completed")
    assert [row.player for row in standings(event)] == [2, 3, 5, 6, 7, 8, 1, 4]


def test_a_swap_with_a_bye_and_a_substitute_are_followed_through():
    event = with_round(knockout(3), swapped(next_round(knockout(3)), 1, 3))
    assert seating(next_round(event)) == [[1, 3]]

    event = with_round(joined(event, 9), swapped(next_round(event), 3, 9), won_by(9))
    assert next_round(event) == Over("completed")
    assert standings(event)[0].player == 9


def test_the_whole_bracket_can_be_drawn_ahead():
    event = played(knockout(4), won_by(4), rounds=1)

    first, _, final = bracket(event, 0)
    assert (first.players, first.finishers) == ((1, 4), (4, 1))
    assert (final.round, final.players, final.finishers) == (2, (4, 2), None)
    assert final.sources == (Source("main-1-1", 1), Source("main-1-2", 1))
    assert bracket(replace(event, rounds=()), 0)[-1].players == (None, None)


def test_the_lower_bracket_of_eight_crosses_over():
    event = played(double(8))

    lower = [tables for one in event.rounds if (tables := seating(one, "lower"))]
    assert lower == [[[5, 8], [6, 7]], [[3, 5], [4, 6]], [[3, 4]], [[2, 3]]]
    assert list(places(event).items()) == list(enumerate([1, 2, 3, 4, 5, 5, 7, 7], 1))


@pytest.mark.parametrize("players", [2, 3, 5, 6, 7, 11, 16, 33])
def test_double_elimination_takes_two_losses_and_2n_minus_2_matches_or_one_more(players):
    for seed in range(6):
        event = played(double(players), at_random(Random(seed), spread=10**6))

        tables = [table for one in event.rounds for table in one.tables]
        losses = Counter(table_result(event, 0, table)[1].player for table in tables)
        reset = tables[-1].slot.startswith("reset")
        assert losses.pop(standings(event)[0].player, 0) == reset
        assert list(losses.values()) == [2] * (players - 1)
        assert len(tables) == 2 * players - 2 + reset
        assert not any(one.byes for one in event.rounds[1:])


def test_a_lower_bracket_win_in_the_grand_final_forces_a_reset():
    event = played(played(double(4), rounds=3), won_by(2), rounds=1)

    assert [table.slot for table in next_round(event).tables] == ["reset-1-1"]
    assert list(places(played(event)).items())[:2] == [(1, 1), (2, 2)]


def test_without_a_reset_the_grand_finals_loser_is_second():
    event = played(played(double(4, reset=False), rounds=3), won_by(2), rounds=1)

    assert next_round(event) == Over("completed")
    assert list(places(event).items())[:2] == [(2, 1), (1, 2)]


@pytest.mark.parametrize(("size", "advance"), [(3, 1), (3, 2), (4, 1), (4, 2), (6, 3), (8, 2)])
def test_at_larger_tables_a_first_miss_drops_you_and_a_second_puts_you_out(size, advance):
    for players in (2, 3, 5, 9, 16, 37):
        event = played(double(players, size, advance=advance, reset=False), at_random(Random(players)))

        *tables, final = (table for one in event.rounds for table in one.tables)
        misses = Counter()
        for table in tables:
            assert {misses[player] for player in table.players} == {table.slot.startswith("lower")}
            misses.update(one.player for one in table_result(event, 0, table)[table.advance :])
        assert {misses[player] for player in final.players} == {0, 1}
        assert {misses[one.id] for one in event.entrants if one.id not in final.players} <= {2}


@pytest.mark.parametrize(("format", "rounds"), [("knockout", 2), ("double_elimination", 5)])
def test_a_final_won_by_walkover_completes_the_event(format, rounds):
    event = played(event_of(8, stage(format, 2)), rounds=rounds)

    assert next_round(with_status(event, "withdrawn", 1)) == Over("completed")
    assert next_round(with_status(event, "withdrawn", 1, 2)) == Over("too_few_players")


def test_whoever_wins_the_upper_bracket_and_leaves_is_behind_all_who_play_the_final():
    event = played(event_of(4, stage("double_elimination", 6, advance=3)), rounds=1)

    event = played(with_status(event, "withdrawn", 1))

    assert places(event) == {2: 1, 3: 2, 4: 3, 1: 4}
    assert places(replace(event, scoring_version=1))[1] == 1


def test_the_better_seed_is_first_when_both_finalists_have_left():
    event = with_status(played(knockout(4), rounds=1), "withdrawn", 1, 2)

    assert places(event) == {1: 1, 2: 2, 3: 3, 4: 3}
    assert [row.split for row in standings(event, 0)] == ["seed", "bracket", None, None]
    assert places(replace(event, scoring_version=1)) == {1: 1, 2: 1, 3: 3, 4: 3}


@pytest.mark.parametrize(("players", "rounds"), [(2, 1), (4, 3)])
def test_the_unbeaten_finalist_is_first_when_both_have_left(players, rounds):
    event = played(double(players), won_by(2, 1), rounds=rounds)

    assert places(with_status(event, "withdrawn", 1, 2)) == dict(zip([2, 1, 3, 4], range(1, players + 1), strict=False))


def test_a_bracket_has_one_winner_when_both_finalists_are_disqualified():
    event = with_status(played(knockout(4)), "disqualified", 1, 2)

    assert places(event) == {3: 1, 4: 2, 1: 3, 2: 4}


def test_those_who_are_still_in_a_bracket_share_the_lead():
    assert places(played(knockout(4), rounds=1)) == {1: 1, 2: 1, 3: 3, 4: 3}
