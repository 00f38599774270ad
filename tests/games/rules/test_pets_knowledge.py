import pytest

from games.rules.pets.knowledge import Note, notes, unseen
from tests.games.rules.playing import PetsScene as pets
from tests.games.rules.playing import random_matches, sights_of


def known(table, seat=0):
    return notes(seat, table.events(seat))


def test_unseen_cards_leave_out_those_face_up_in_hand_and_peeked_at():
    table = pets((2, 1), 4, pile=(10,)).play(2)

    assert unseen(table.view(0)) == [1, 4, 2, 3, 2, 2, 1, 1, 1, 1, 0]
    assert unseen(table.view()) == [1, 5, 2, 3, 2, 2, 1, 1, 1, 1, 1]


def test_a_card_given_away_is_known_until_its_holder_plays_one_like_it():
    def after(card):
        return known(pets((8, 4), 9, pile=(0,)).play(8, target=1).play(card))

    assert after(0) == [Note(4, "hand", source=8, seat=1)]
    assert [note.status for note in after(4)] == ["gone"]


def test_a_placed_card_is_followed_up_the_pile_and_into_a_hand():
    table = pets((2, 9), 4, 5, pile=(10, 0)).play(2).move(type="place", depth=1)

    assert known(table) == [Note(10, "pile", source=2, depth=0)]
    assert known(table.play(0)) == [Note(10, "hand", source=2, seat=2)]


def test_a_rivals_secret_choice_makes_a_note_unsure():
    table = pets((8, 4), 9, pile=(6,)).play(8, target=1).play(6).move(type="keep")

    assert [note.status for note in known(table)] == ["unsure"]


def test_everyone_learns_who_took_the_king():
    assert known(pets((9, 2), 4, 10).play(9), None) == [Note(10, "hand", source=9, seat=0)]


def test_a_new_round_wipes_the_notes():
    assert known(pets((3, 9), 4).play(3, target=1)) == []


@pytest.mark.parametrize("seats", range(2, 7))
def test_every_note_that_holds_is_true(seats):
    checked = 0
    for step, sight in (pair for match in random_matches("pets", seats, 30) for pair in sights_of(match)):
        state = step.before.state
        for note in (note for note in notes(sight.seat, sight.events) if note.status == "holds"):
            checked += 1
            if note.place == "hand":
                assert note.card in state.hands[note.seat]
            else:
                assert note.card == (state.aside if note.place == "aside" else state.pile[note.depth])
    assert checked > 100
