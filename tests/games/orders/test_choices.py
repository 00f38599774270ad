"""What each game's orders say, with no database."""

import msgspec
import pytest

from games.orders.kaeng import KaengOrders
from games.orders.pets import PetsOrders
from games.orders.wriggle import WriggleOrders
from games.rules.contract import EVERYONE, Event
from games.rules.kaeng import KAENG
from games.rules.kaeng.cards import in_order
from games.rules.kaeng.state import State

DRAW, CALL = {"type": "draw"}, {"type": "call"}


@pytest.mark.parametrize(
    ("hand", "laid", "orders", "expected"),
    [
        ("AC 4D", "4C", {"shed_above": 3, "call_at": 5}, CALL),
        ("AC 4D", "", {"shed_above": 3, "call_at": 5}, DRAW),  # nobody may call before the first discard
        ("AC 5D", "9C", {"call_at": 5}, None),
        ("2C KD", "KC", {"shed_above": 12, "call_at": 5}, None),
        ("3C KD", "9C", {"shed_above": 12}, DRAW),
        ("2C 2D KD", "2S", {"shed_above": 12}, {"type": "flow", "cards": ["2C", "2D"]}),
        ("6C 6D KD", "drawn", {"shed_above": 12}, {"type": "discard", "cards": ["6C", "6D"]}),
        ("4C 4D QD KD", "drawn", {"shed_above": 12}, {"type": "discard", "cards": ["KD"]}),
        ("AC 2D", "drawn", {"call_at": 5}, None),
    ],
)
def test_kaeng(hand, laid, orders, expected):
    discards = ((1, (laid,)),) if laid not in ("", "drawn") else ()
    hands = (in_order(hand.split()), ("9S",))
    table = {"mover": 0, "hands": hands, "stock": ("8S",), "discards": discards, "discard_due": laid == "drawn"}
    state = State(1, 60, False, (0, 0), (0, 0), **table)

    assert KaengOrders(**orders).choose(0, KAENG.view(state, 0), KAENG.legal(state, 0)) == expected


@pytest.mark.parametrize(
    ("snakes", "eels", "count"), [(0, 0, 4), (3, 7, 4), (4, 7, 2), (6, 0, 2), (7, 7, None), (7, 8, 0), (0, 8, 0)]
)
def test_wriggle(snakes, eels, count):
    body = {"grabs": [{"up_to_snakes": 3, "count": 4}, {"up_to_snakes": 6, "count": 2}], "bank_at": 8}

    action = msgspec.convert(body, WriggleOrders).choose(1, {"snakes": snakes, "eels": [20, eels]}, [])

    assert (action and action["count"]) == count


@pytest.mark.parametrize(
    ("to", "fact", "reason"),
    [
        ((0,), {"type": "drew_card", "card": 4}, None),
        ((0,), {"type": "drew_card", "card": 7}, "drew"),
        ((0,), {"type": "swapped_card", "gave": 4, "got": 4}, "shown"),
        ((0,), {"type": "dealt", "card": 4}, "shown"),
        (EVERYONE, {"type": "discarded", "seat": 0}, "not_held"),
        (EVERYONE, {"type": "discarded", "seat": 1}, None),
        (EVERYONE, {"type": "knocked_out", "seat": 0}, "knocked_out"),
        (EVERYONE, {"type": "knocked_out", "seat": 1}, None),
    ],
)
def test_pets(to, fact, reason):
    orders = PetsOrders(action={"type": "play", "card": 4}, unless_drawn=(3, 7))

    assert orders.stopped_by(Event(to, 1, fact), 0) == reason
