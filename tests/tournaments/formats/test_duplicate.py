from random import Random

import pytest
from msgspec.structs import replace

from tournaments import formats
from tournaments.formats import Entrant, Event, Match, Outcome, duplicate
from tournaments.formats.duplicate import DealPoints

STAGE = {"format": "duplicate", "table_size": 2, "round_limit": 60}
PAR = (Outcome(2, 0), Outcome(2, 5), Outcome(1, 9))


def deal(player, rank, score, **more):
    return Match((player, -1), (rank, 3 - rank), (score, 0), **{"par": PAR} | more)


def played(*deals_by_player, **settings):
    stages = formats.read_stages([STAGE | settings])
    event = Event(stages, tuple(Entrant(player) for player in range(1, len(deals_by_player) + 1)))
    drawn = formats.next_round(event)
    tables = [replace(table, matches=tuple(deals)) for table, deals in zip(drawn.tables, deals_by_player, strict=True)]
    return replace(event, rounds=(replace(drawn, tables=tuple(tables)),))


def points(event):
    return {row.player: row.points for row in formats.standings(event)}


def test_a_deal_scores_the_share_outdone_by_rank_and_then_score_with_par_among_the_others():
    event = played([deal(1, 1, 3)], [deal(2, 2, 8)], [deal(3, 2, 5)])

    assert points(event) == {1: 4 / 5, 2: 3 / 5, 3: 1.5 / 5}


@pytest.mark.parametrize("lost", [deal(2, 1, 20, unfinished=True), Match((2, -1), void=True), Match((2, -1))])
def test_a_deal_that_was_not_finished_scores_nothing_and_is_no_one_to_outdo(lost):
    assert points(played([deal(1, 2, 5)], [lost])) == {1: 1.5 / 3, 2: 0}


def test_players_are_compared_only_with_those_who_drew_the_same_deal_from_the_pool():
    event = played([deal(1, 1, 1, deal="a")], [deal(2, 1, 2, deal="b")], [deal(3, 1, 3, deal="b")], pool=2)

    assert points(event) == pytest.approx({1: 2 / 3, 2: 2 / 4, 3: 3 / 4})


def test_equal_sums_of_different_shares_are_exactly_equal():
    par = tuple(Outcome(1, 2 * score) for score in range(10))  # so shares are elevenths
    event = played([deal(1, 1, 1, par=par), deal(1, 1, 13, par=par)], [deal(2, 1, 5, par=par), deal(2, 1, 9, par=par)])

    assert [row.rank for row in formats.standings(event)] == [1, 1]


def test_it_is_one_round_and_its_best_go_on_to_a_final():
    event = played([deal(1, 2, 0)], [deal(2, 1, 1)], [deal(3, 1, 20)])
    assert formats.next_round(event) == formats.Over("completed")

    final = formats.read_stages([STAGE, {"format": "knockout", "table_size": 2, "cut": 2}])
    assert formats.next_round(replace(event, stages=final)).field == (3, 2)


def test_everyone_has_the_same_seat_in_a_deal_and_each_seat_in_turn():
    [stage] = formats.read_stages([STAGE | {"table_size": 4, "matches_per_table": 8}])
    seats = [[seating.index(player) for seating in duplicate.seatings(player, stage)] for player in (7, 8)]

    assert seats[0] == seats[1]
    assert sorted(seats[0]) == [0, 0, 1, 1, 2, 2, 3, 3]


@pytest.mark.parametrize(
    ("stage", "field"),
    [
        (STAGE | {"round_limit": None}, "round_limit"),
        (STAGE | {"rivals": "wizard"}, "rivals"),
        (STAGE | {"rivals": ["easy"]}, "rivals"),
        (STAGE | {"pool": 0}, "pool"),
        (STAGE | {"pool": "large"}, "pool"),
        ({"format": "league", "table_size": 2, "pool": "auto"}, "pool"),
        (STAGE | {"rounds": 2}, "rounds"),
        ({"format": "league", "table_size": 2, "pool": 2}, "pool"),
    ],
)
def test_a_bad_setting_is_named(stage, field):
    with pytest.raises(formats.BadStages, match=field):
        formats.read_stages([stage])


@pytest.mark.parametrize("deals", [3, 12])
def test_the_margin_holds_what_a_player_averages_about_nineteen_times_in_twenty(deals):
    random, within = Random(1), 0
    for _ in range(1000):
        results = [DealPoints(1, "played", beat=random.randint(0, 6), others=6) for _ in range(deals)]
        within += abs(sum(one.points for one in results) - deals / 2) <= duplicate.margin(results)

    assert 920 <= within <= 985
