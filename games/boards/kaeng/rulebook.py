"""What templates/games/rules/kaeng.html draws."""

from typing import Any

from games.boards.kaeng.cards import SPECIALS, Card

SPECIAL_HANDS = {
    "straight_flush": "4H 5H 6H 7H 8H",
    "four_of_a_kind": "2D 9C 9D 9H 9S",
    "full_house": "3C 3H JD JH JS",
    "flush": "AS 4S 7S TS QS",
    "straight": "AC 2H 3S 4D 5C",
    "three_of_a_kind": "6C 6D 6S 8H KD",
}
# A failed call at an ante of 10: each hand, its total and its net chips. The first is the caller's.
FAILED_CALL = (("AD 3C 6H", 10, -50), ("2S 4H", 6, 50), ("AC AH 2D 4S", 8, 10), ("5D 7C QS", 22, -10))


def figures() -> dict[str, Any]:
    return {
        "hand": _cards("AS 4D 7C QH QS"),
        "queens": _cards("QH QS"),
        "flowed": _cards("QD"),
        "showdown": [(_cards(hand), total, f"{net:+}".replace("-", "−")) for hand, total, net in FAILED_CALL],
        "specials": [(SPECIALS[kind], _cards(hand)) for kind, hand in SPECIAL_HANDS.items()],
    }


def _cards(codes: str) -> list[Card]:
    return [Card(code) for code in codes.split()]
