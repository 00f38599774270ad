"""Pai Kaeng: shed while the hand is high, and call once it is low."""

from typing import Annotated

from msgspec import Meta

from games.orders.contract import BadOrders, Orders
from games.rules.contract import Action, Seat, View
from games.rules.kaeng.cards import POSITION, total

Total = Annotated[int, Meta(ge=0, le=100)]


class KaengOrders(Orders, frozen=True):
    """Call with `call_at` or less. Else, above `shed_above`: flow all that I can, or draw and lay the most points."""

    shed_above: Total | None = None
    call_at: Total | None = None

    def check(self, view: View) -> None:
        if self.shed_above is None and self.call_at is None:
            raise BadOrders("Give `shed_above`, `call_at` or both.")

    def choose(self, seat: Seat, view: View, legal: list[Action]) -> Action | None:
        call = {"type": "call"}
        if self.call_at is not None and view["total"] <= self.call_at and call in legal:
            return call
        if self.shed_above is None or view["total"] <= self.shed_above:
            return None
        lays = [action for action in legal if "cards" in action]  # the flows, or the discards after a draw
        return max(lays, key=_worth, default={"type": "draw"})


def _worth(lay: Action) -> tuple[int, int, int]:
    """The most points; of equals, the most cards, and then the highest rank."""
    cards = lay["cards"]
    return total(cards), len(cards), POSITION[cards[0]]
