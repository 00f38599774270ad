import pytest

from games.rules.pets import PETS
from tests.games.rules.playing import PetsScene as pets


def showdown(kept, *others, tokens=3, **state):
    """Seat 0 plays a 2 on an empty pile, which ends the round."""
    return pets((2, kept), *others, pile_size=0, tokens=tokens, **state).play(2)


def outcome(table):
    return table.last("round_ended")["winners"], table.last("round_ended")["reason"]


@pytest.mark.parametrize(("seats", "tokens"), [(2, 3), (3, 3), (4, 2), (6, 2)])
def test_larger_tables_need_fewer_tokens(seats, tokens):
    assert PETS.settle(seats, {}) == {"tokens": tokens}


def test_the_last_seat_in_wins_at_once_with_its_card_unseen():
    one, other = (pets((1, kept), 4).play(1, target=1, guess=4) for kept in (8, 9))

    assert outcome(one) == ([0], "last_in")
    assert one.events(1) == other.events(1)


def test_the_highest_card_wins_the_showdown_and_starts_the_next_round():
    table = showdown(4, 3, 9)

    assert outcome(table) == ([2], "highest")
    assert (table.view()["round"], table.view()["tokens"], table.table.to_move) == (2, [0, 0, 1], (2,))


def test_the_vacuum_beats_the_king_when_they_are_alone():
    assert outcome(showdown(0, 10)) == ([0], "vacuum")


def test_among_others_the_vacuum_only_removes_the_king():
    assert outcome(showdown(0, 10, 1)) == ([2], "vacuum")


def test_a_tie_goes_to_the_highest_single_face_up_card():
    assert outcome(showdown(5, 5, played=((3, 3, 3), (4,)))) == ([1], "face_up")


def test_no_face_up_card_is_lower_than_the_vacuum():
    assert outcome(showdown(1, 5, 5, played=((), (), (0,)))) == ([2], "face_up")


def test_a_forced_discard_counts_in_a_tie():
    assert outcome(pets((5, 4), 9, aside=4, pile_size=0).play(5, target=1)) == ([1], "face_up")


def test_seats_still_tied_each_get_a_token_and_the_first_from_the_starter_begins():
    table = showdown(5, 5, 1, played=((), (2, 1), ()), starter=1)

    assert outcome(table) == ([1, 0], "shared")
    assert (table.view()["tokens"], table.table.to_move) == ([1, 1, 0], (1,))


def test_the_match_ends_when_someone_has_enough_tokens():
    result = showdown(4, 3, 9, tokens=1).table.result

    assert (result.ranks, result.scores) == ((2, 2, 1), (0, 0, 1))


def test_each_knock_out_gives_a_tiebreak_point_to_those_still_in():
    table = pets((10, 4), 1, 8, pile=(2,), tokens=1).play(10).play(1, target=2, guess=8)

    assert table.table.result.tiebreaks == (0, 2, 1)
