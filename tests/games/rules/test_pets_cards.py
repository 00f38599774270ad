import pytest

from tests.games.rules.playing import PetsScene as pets


def test_the_deal_begins_with_the_starter_who_then_draws():
    table = pets((4, 1), 7, 9)

    assert [table.view(seat)["hand"] for seat in (0, 1, 2, None)] == [[1, 4], [7], [9], []]
    assert table.view()["pile"] == 16


def test_two_equal_cards_give_each_action_once():
    assert pets((4, 4), 7).legal() == [{"type": "play", "card": 4}]


def test_nobody_learns_whether_the_old_or_the_drawn_card_was_played():
    old, drawn = pets((4, 8), 7, aside=1).play(4), pets((8, 4), 7, aside=1).play(4)

    assert (old.events(1), old.view(1)) == (drawn.events(1), drawn.view(1))


def test_the_vacuum_does_nothing_when_played():
    table = pets((0, 4), 10).play(0)

    assert (table.view()["played"], table.view()["out"], table.table.to_move) == ([[0], []], [False, False], (1,))


def test_a_right_guess_knocks_out_the_target_whose_card_has_no_effect():
    table = pets((1, 2), 4, 5).play(1, target=1, guess=4)

    assert table.view()["out"] == [False, True, False]
    assert (table.view()["played"][1], table.view()["shielded"][1]) == ([4], False)
    assert table.table.to_move == (2,)


def test_a_wrong_guess_is_public_and_harmless():
    table = pets((1, 2), 4).play(1, target=1, guess=7)

    assert (table.last("guessed")["guess"], table.last("guessed")["hit"]) == (7, False)
    assert table.view()["out"] == [False, False]


def test_the_crystal_ball_may_name_any_card_but_itself():
    assert [action["guess"] for action in pets((1, 1), 4).legal()] == [0, *range(2, 11)]


def test_the_mouse_trap_shows_the_top_card_and_puts_it_back_at_any_depth():
    table = pets((2, 4), 5, pile=(9, 1, 3), pile_size=3).play(2)

    assert (table.view(0)["peek"], table.view(1)["peek"]) == (9, None)
    assert [action["depth"] for action in table.legal()] == [0, 1, 2]
    assert table.move(type="place", depth=2).table.state.pile == (3, 9)


def test_nobody_learns_where_the_mouse_trap_put_the_card():
    near, far = (pets((2, 4), 5, pile=(9, 1)).play(2).move(type="place", depth=depth) for depth in (1, 7))

    assert (near.events(1), near.view(1)) == (far.events(1), far.view(1))


def test_the_mouse_trap_only_shows_a_last_card():
    table = pets((2, 4), 5, pile=(9,), pile_size=1).play(2)

    assert (table.last("saw_top", 0)["card"], table.last("saw_top", 1)) == (9, None)
    assert table.table.to_move == (1,)


def test_the_mouse_trap_does_nothing_on_an_empty_pile():
    table = pets((2, 4), 5, pile_size=0).play(2)

    assert (table.last("fizzled")["card"], table.last("saw_top", 0)) == (2, None)


def test_the_lower_card_loses_a_duel_and_only_the_challenger_sees_both():
    table = pets((3, 8), 5, 4).play(3, target=1)

    assert table.view()["out"] == [False, True, False]
    assert table.last("knocked_out")["cards"] == [5]
    assert [bool(table.last("saw_hand", seat)) for seat in (0, 1, 2, None)] == [True, False, False, False]


def test_the_loser_of_a_duel_does_not_learn_the_winning_card():
    one, other = (pets((3, kept), 5, 4, aside=1, pile=(1,)).play(3, target=1) for kept in (8, 9))

    assert one.events(1) == other.events(1)


def test_the_vacuum_loses_a_duel_with_the_king_cat():
    assert pets((3, 0), 10, 4).play(3, target=1).view()["out"] == [True, False, False]


def test_a_duel_of_equal_cards_does_nothing():
    table = pets((3, 5), 5).play(3, target=1)

    assert (table.last("duelled")["loser"], table.view()["out"]) == (None, [False, False])


def test_the_shield_lasts_until_its_holders_next_turn():
    table = pets((4, 2), 0, pile=(1,)).play(4)

    assert table.view()["shielded"] == [True, False]
    assert table.play(0).view()["shielded"] == [False, False]


@pytest.mark.parametrize("card", [1, 3, 5, 8])
def test_a_shielded_seat_cannot_be_targeted(card):
    table = pets((card, 0), 2, 2, shielded=(False, True, False))

    targets = {action["target"] for action in table.legal() if action["card"] == card}
    assert targets == ({0, 2} if card == 5 else {2})


@pytest.mark.parametrize("card", [1, 3, 8])
def test_with_no_rival_to_target_the_card_is_played_to_no_effect(card):
    table = pets((card, 0), 2, shielded=(False, True)).play(card)

    assert (table.last("fizzled")["card"], table.view(0)["hand"]) == (card, [0])


def test_with_no_rival_to_target_the_charmer_must_turn_on_its_player():
    assert pets((5, 5), 2, shielded=(False, True)).legal() == [{"type": "play", "card": 5, "target": 0}]


def test_the_charmer_makes_its_target_discard_to_no_effect_and_draw():
    table = pets((5, 0), 2, 4, pile=(8,)).play(5, target=2)

    assert (table.view()["played"][2], table.view()["shielded"][2], table.view(2)["hand"]) == ([4], False, [8])


def test_on_an_empty_pile_the_charmers_target_draws_the_card_set_aside():
    assert pets((5, 0), 2, aside=9, pile_size=0).play(5, target=1).last("showdown")["hands"] == [0, 9]


@pytest.mark.parametrize(("hands", "target"), [([(5, 0), 10, 2], 1), ([(5, 10), 0, 2], 0)])
def test_whoever_is_charmed_into_laying_the_king_is_out_and_draws_nothing(hands, target):
    table = pets(*hands).play(5, target=target)

    assert (table.view()["out"][target], table.view(target)["hand"]) == (True, [])
    assert table.view()["pile"] == 15


@pytest.mark.parametrize(("choice", "held"), [("swap", 9), ("keep", 2)])
def test_the_digger_shows_the_card_set_aside_and_may_take_it(choice, held):
    table = pets((6, 2), 4, aside=9).play(6)

    assert (table.view(0)["peek"], table.view(1)["peek"]) == (9, None)
    assert table.move(type=choice).view(0)["hand"] == [held]


def test_nobody_learns_whether_the_digger_swapped():
    swapped, kept = (pets((6, 2), 4, aside=9).play(6).move(type=choice) for choice in ("swap", "keep"))

    assert (swapped.events(1), swapped.view(1)) == (kept.events(1), kept.view(1))


def test_the_juggler_redeals_to_unshielded_seats_beginning_with_its_player():
    table = pets((7, 2), 4, 10, aside=0, juggle=(10, 9, 1), shielded=(False, True, False)).play(7)

    assert [table.view(seat)["hand"] for seat in range(3)] == [[10], [1, 4], [9]]
    assert table.table.state.aside == 0


def test_the_shell_swap_exchanges_cards_that_only_the_two_see():
    table = pets((8, 2), 4, 10).play(8, target=2)

    assert (table.view(0)["hand"], table.view(2)["hand"]) == ([10], [2])
    assert table.last("swapped_card", 1) is None


def test_no_petting_takes_the_king_in_public_and_gives_a_card_in_private():
    table = pets((9, 2), 4, 10).play(9)

    assert (table.view(0)["hand"], table.last("swapped")["target"]) == ([10], 2)
    assert (table.last("swapped_card", 2)["got"], table.last("swapped_card", 1)) == (2, None)


def test_nobody_is_told_why_no_petting_failed():
    hands = [((9, 2), 4, 10), ((9, 2), 4, 3), ((9, 10), 4, 3)]
    shielded, absent, own = (pets(*held, pile=(1,), shielded=(False, False, True)).play(9) for held in hands)

    assert shielded.last("fizzled")["card"] == 9
    assert shielded.events(1) == absent.events(1) == own.events(1)
    assert shielded.events(0) == absent.events(0)


def test_playing_the_king_is_legal_and_fatal():
    table = pets((10, 4), 2, 3).play(10)

    assert (table.view()["out"], table.view()["played"][0]) == ([True, False, False], [10, 4])
