"""A seat's standing orders while the referee holds its match. Nothing here touches the database."""

from collections.abc import Sequence

from msgspec import Struct

from games.orders import contract
from games.orders.contract import Orders
from games.rules.contract import Action, Event, Seat
from games.rules.position import Position

MOST_MOVES_KEPT = 100


class OrderedMove(Struct, frozen=True):
    """A move that my orders made. To everyone else it is a move like any other."""

    turn: int
    round: int
    action: Action


class OrdersInForce(Struct):
    seat: Seat
    orders: Orders
    round: int
    passed: bool
    played: list[OrderedMove]
    stopped: str = ""

    @property
    def may_act(self) -> bool:
        return not (self.stopped or self.passed)

    def next_action(self, position: Position) -> Action | None:
        """What they play in the seat's open turn. A turn that they have passed on stays the player's to its end."""
        if not self.may_act:
            return None
        view, legal = position.view(self.seat), position.legal(self.seat)
        action = self.orders.choose(self.seat, view, legal)
        if action not in legal:
            action = None
        if self.orders.for_one_move:
            self.stopped = contract.DONE if action else contract.ILLEGAL
        if action is None:
            self.passed = True
            return None
        self.played = [*self.played, OrderedMove(position.turn, view["round"], action)][-MOST_MOVES_KEPT:]
        return action

    def witness(self, events: Sequence[Event]) -> None:
        for event in events:
            if self.stopped:
                return
            if self.orders.lasts == "round" and event.round > self.round:
                self.stopped = contract.ROUND_OVER
            elif event.witnessed_by(self.seat):
                self.stopped = self.orders.stopped_by(event, self.seat) or ""
