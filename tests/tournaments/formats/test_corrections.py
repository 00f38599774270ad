from msgspec.structs import replace

from tests.tournaments.formats.events import corrected, event_of, places, played, seating, stage, with_status, won_by
from tournaments.formats import Adjustment, Knock, bracket, knock_on, next_round


def test_a_new_winner_bears_on_the_table_that_the_old_one_went_to():
    event = played(event_of(8, stage("knockout", 2)), rounds=2)

    assert knock_on(event, corrected(event, 0, 0, won_by(8))) == [Knock(0, 2, "bracket", ("main-2-1",), (1,), (8,))]


def test_a_correction_that_sends_the_same_players_on_bears_on_nothing():
    event = played(event_of(8, stage("knockout", 4)))

    assert knock_on(event, corrected(event, 0, 0, won_by(4, 1, 8))) == []


def test_later_withdrawals_do_not_count_as_a_consequence():
    event = with_status(played(event_of(8, stage("knockout", 4))), "withdrawn", 2)

    assert knock_on(event, corrected(event, 0, 0, won_by(1, 4, 8))) == []


def test_a_corrected_grand_final_bears_on_its_reset():
    event = played(played(event_of(2, stage("double_elimination", 2)), rounds=1), won_by(2))

    assert [knock.slots for knock in knock_on(event, corrected(event, 1, 0, won_by(1)))] == [("reset-1-1",)]


def test_a_swiss_round_would_only_have_been_paired_otherwise():
    event = played(event_of(8, stage("swiss", 2, rounds=2)))

    assert [knock.kind for knock in knock_on(event, corrected(event, 0, 0, won_by(8)))] == ["pairing"]


def test_a_correction_or_an_adjustment_can_move_the_cut():
    event = played(event_of(4, stage("swiss", 4, rounds=1), stage("knockout", 2, cut=2)))
    moved = [Knock(1, 1, "cut", ("final-1-1",), (2,), (3,))]

    assert knock_on(event, corrected(event, 0, 0, won_by(1, 3))) == moved
    assert knock_on(event, replace(event, adjustments=(Adjustment(2, 0, -0.5),))) == moved


def test_kept_tables_overrule_the_corrected_result():
    event = played(corrected(played(event_of(8, stage("knockout", 2)), rounds=2), 0, 0, won_by(8)))

    assert (places(event)[1], places(event)[8]) == (1, 5)


def test_with_one_later_table_kept_the_other_player_takes_the_seat_left_over():
    event = played(event_of(8, stage("double_elimination", 2)), rounds=3)

    event = played(corrected(event, 2, 0, won_by(2)), rounds=2)
    assert seating(event.rounds[-1]) == [[1, 3]]

    event = corrected(event, 2, 0, won_by(1))
    assert seating(next_round(event)) == [[1, 2]]


def test_reversing_a_finished_double_eliminations_final_leaves_one_champion():
    finished = replace(played(event_of(4, stage("double_elimination", 2))), is_finished=True)

    kept = corrected(finished, len(finished.rounds) - 1, 0, won_by(2))

    assert places(kept) == {2: 1, 1: 2, 3: 3, 4: 4}
    assert bracket(kept, 0)[-1].slot == "final-1-1"
    assert next_round(kept).tables[0].slot == "reset-1-1"


def test_a_correction_that_calls_for_a_final_in_place_of_a_walkover_leaves_one_champion():
    walkover = with_status(played(event_of(4, stage("knockout", 2)), rounds=1), "withdrawn", 2)

    kept = corrected(replace(walkover, is_finished=True), 0, 1, won_by(3))

    assert list(places(kept).items())[:2] == [(1, 1), (3, 2)]
