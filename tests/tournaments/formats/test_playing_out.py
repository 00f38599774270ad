from random import Random

from msgspec.structs import replace

from tests.tournaments.formats.events import at_random, event_of, places, played, seating, stage, with_status, won_by
from tournaments.formats import Over, chances, next_round, play_out


def test_playing_out_finishes_open_tables_and_keeps_the_results_so_far():
    event = played(event_of(12, stage("swiss", 4, rounds=3), stage("knockout", 4, cut=8)), rounds=1)
    event = replace(event, rounds=(*event.rounds, next_round(event)))

    ended = play_out(event, lambda players: won_by(12)(players).ranks)

    assert (ended.rounds[0], seating(ended.rounds[1])) == (event.rounds[0], seating(event.rounds[1]))
    assert next_round(ended) == Over("completed")
    assert places(ended)[12] == 1


def test_chances_add_up_to_one_winner_and_a_full_cut():
    event = with_status(event_of(9, stage("swiss", 4, rounds=2), stage("knockout", 2, cut=4)), "withdrawn", 9)
    play = at_random(Random(1))

    found = chances(event, lambda players: play(players).ranks, runs=64)

    assert (sum(one.win for one in found.values()), sum(one.cut for one in found.values())) == (1, 4)
    assert [player for player, one in found.items() if not one.cut] == [9]
