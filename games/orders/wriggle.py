"""Wriggle Roulette: how much to grab as the snakes mount, and when to bank."""

from typing import Annotated

from msgspec import Meta, Struct

from games.orders.contract import BadOrders, Orders
from games.rules.contract import Action, Seat, View

Pieces = Annotated[int, Meta(ge=0, le=100)]
MOST_ROWS = 20


class WriggleGrabRow(Struct, frozen=True):
    """Grab `count` pieces while the centre holds no more than `up_to_snakes`. A count of 0 withdraws."""

    up_to_snakes: Pieces
    count: Pieces


class WriggleOrders(Orders, frozen=True):
    """Withdraw with `bank_at` or more eels in front of me. Else take the first row that allows for the snakes."""

    grabs: Annotated[tuple[WriggleGrabRow, ...], Meta(max_length=MOST_ROWS)] = ()
    bank_at: Pieces | None = None

    def check(self, view: View) -> None:
        if not self.grabs and self.bank_at is None:
            raise BadOrders("Give `grabs`, `bank_at` or both.")
        for row in self.grabs:
            if row.count > view["most"]:
                raise BadOrders(f"A grab at this table is at most {view['most']} pieces, not {row.count}.")

    def choose(self, seat: Seat, view: View, legal: list[Action]) -> Action | None:
        if self.bank_at is not None and view["eels"][seat] >= self.bank_at:
            return {"type": "grab", "count": 0}
        count = self.count_for(view["snakes"])
        return None if count is None else {"type": "grab", "count": count}

    def count_for(self, snakes: int) -> int | None:
        for row in self.grabs:
            if snakes <= row.up_to_snakes:
                return row.count
        return None
