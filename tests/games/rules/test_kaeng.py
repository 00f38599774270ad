import pytest

from games.rules.kaeng.cards import special_of, total
from games.rules.position import IllegalMove
from tests.games.rules.playing import KaengScene as kaeng

LOW, MIDDLE, HIGH = "AC 2C 3D 4H KC", "2D 5C 6D KD KH", "7C 8D 9H TC QS"


def kinds(table):
    return [action["type"] for action in table.legal()]


def call_with(*hands, **options):
    """Seat 0 calls, in a deal that is under way."""
    table = kaeng(*[LOW, MIDDLE, HIGH, "3C 4C 5D 6H JS"][: len(hands)], **options)
    return table.arrange(hands=tuple(tuple(hand.split()) for hand in hands), discards=((1, ("KS",)),)).move(type="call")


def test_an_ace_counts_one_and_a_court_card_ten():
    assert [total([card]) for card in ("AC", "7D", "TH", "JS", "QC", "KD")] == [1, 7, 10, 10, 10, 10]


def test_everyone_antes_and_is_dealt_five_cards():
    view = kaeng(LOW, MIDDLE, HIGH).view(1)

    assert (view["hand"], view["pot"], view["stock"]) == (MIDDLE.split(), 180, 37)


def test_nobody_may_call_before_the_first_discard():
    table = kaeng(LOW, HIGH)

    assert kinds(table) == ["draw"]
    assert kinds(table.discard("KC")) == ["draw", "call"]


def test_a_draw_must_be_followed_by_any_set_of_one_rank():
    table = kaeng("AC KC KD KH 2C", HIGH, stock="3S").move(type="draw")

    assert (table.table.to_move, table.table.turn, kinds(table)) == ((0,), 2, ["discard"] * 10)


def test_a_set_may_be_named_in_any_order_but_no_card_twice():
    assert kaeng(MIDDLE, HIGH).discard("KH KD").view()["discards"] == [{"seat": 0, "cards": ["KD", "KH"]}]
    with pytest.raises(IllegalMove):
        kaeng(MIDDLE, HIGH).discard("KH KH")


def test_nobody_learns_whether_the_discard_was_the_card_just_drawn():
    old, drawn = kaeng(LOW, HIGH, stock="5S").discard("KC"), kaeng("AC 2C 3D 4H 5S", HIGH, stock="KC").discard("KC")

    assert (old.events(1), old.view(1)) == (drawn.events(1), drawn.view(1))


def test_the_next_seat_may_flow_some_or_all_of_the_rank_without_drawing():
    table = kaeng(LOW, MIDDLE).discard("KC")

    assert kinds(table) == ["draw", "flow", "flow", "flow", "call"]
    assert (table.flow("KD KH").view()["hand_sizes"], table.view()["stock"]) == ([5, 3], 41)


def test_a_flow_may_follow_a_flow():
    assert "flow" in kinds(kaeng(LOW, MIDDLE, "7C 8D 9H TC KS").discard("KC").flow("KD"))


def test_a_flow_needs_the_same_rank_not_the_same_value():
    assert "flow" not in kinds(kaeng(LOW, HIGH).discard("KC"))


def test_a_caller_takes_the_pot_even_on_a_tie():
    ended = call_with("5C", "2C 3C", "9C").last("round_ended")

    assert (ended["reason"], ended["changes"]) == ("call", [120, -60, -60])


def test_a_failed_caller_pays_the_pot_again_to_all_who_are_lower():
    table = call_with("9C", "5C", "7C", "6C 6D", deals=1)

    assert table.table.result.scores == (-300, 300, 60, -60)
    assert table.table.result.tiebreaks == (0, 1, 0, 0)


def test_equal_winners_share_and_odd_chips_go_first_from_the_starter():
    table = kaeng(LOW, MIDDLE, HIGH, ante=1).discard("KC")
    table.arrange(starter=2, hands=(("5C",), ("9C",), ("5D",))).move(type="call")

    assert table.view()["scores"] == [1, -4, 3]
    assert table.table.to_move == (2,)


def test_laying_the_last_card_by_flow_takes_the_pot():
    table = kaeng(LOW, MIDDLE).discard("KC").arrange(hands=(("AC",), ("KD",))).flow("KD")

    assert (table.last("round_ended")["reason"], table.view()["scores"]) == ("knock", [-60, 60])


def test_laying_the_last_cards_by_discard_is_a_knock_even_as_the_stock_runs_out():
    table = kaeng(LOW, MIDDLE).arrange(hands=(("KC",), ("AC",)), stock=("KS",)).discard("KC KS")

    assert (table.last("round_ended")["reason"], table.last("round_ended")["winners"]) == ("knock", [0])


def test_when_the_stock_is_empty_all_hands_are_shown_and_the_lowest_wins():
    table = kaeng(HIGH, LOW).arrange(stock=("KS",)).discard("KS")

    assert table.last("showdown")["hands"] == [HIGH.split(), LOW.split()]
    assert (table.last("round_ended")["reason"], table.table.to_move) == ("stock_empty", (1,))


@pytest.mark.parametrize(
    ("hand", "kind"),
    [
        ("9H TH JH QH KH", "straight_flush"),
        ("7C 7D 7H 7S 2C", "four_of_a_kind"),
        ("7C 7D 7H 2S 2C", "full_house"),
        ("2H 5H 9H JH KH", "flush"),
        ("AC 2D 3H 4S 5C", "straight"),
        ("7C 7D 7H 3S 2C", "three_of_a_kind"),
        ("TC JD QH KS AC", None),
        ("7C 7D 3H 3S 2C", None),
    ],
)
def test_special_hands_are_named(hand, kind):
    assert special_of(hand.split()) == kind


def test_special_hands_count_only_when_switched_on():
    assert kaeng("7C 7D 7H 7S 2C", MIDDLE).last("round_ended") is None


def test_the_best_special_hand_can_end_a_match_before_anyone_moves():
    table = kaeng("7C 7D 7H 3S 2C", "2H 5H 9H JH KH", special_hands=True, deals=1)

    assert table.table.result.scores == (-60, 60)
    assert table.last("showdown")["specials"] == ["three_of_a_kind", "flush"]


def test_equal_kinds_share_whatever_their_ranks():
    table = kaeng("7C 7D 7H 3S 2C", "KC KD KH 4S 2D", "AC 3C 5D 8H 9S", special_hands=True, deals=1)

    assert (table.table.result.scores, table.table.result.ranks) == ((30, 30, -60), (1, 1, 3))
