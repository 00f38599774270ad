"""A seat's standing orders, as its own player reads them."""

from dataclasses import dataclass, field

import msgspec
from django.utils.translation import gettext as _

from foundation.refusals import Refusal
from games.catalogue import offering_of
from games.models import Seat, SeatOrders
from games.orders import contract
from games.orders.contract import Orders
from games.queries.match_state import match_with_id
from games.referee.orders_in_force import OrderedMove


@dataclass(frozen=True)
class OwnOrders:
    allowed: bool
    latest: Orders | None = None
    stopped: str = ""  # why the latest are no longer in force
    stopped_in: int = 0  # the turn that was open afterwards
    passed: bool = False  # they have left the open turn to the player
    played: list[OrderedMove] = field(default_factory=list)  # by these and earlier orders

    @property
    def in_force(self) -> Orders | None:
        return None if self.stopped else self.latest


def own_seat(match_id: str, player_id: int) -> Seat:
    if seat := match_with_id(match_id).seats.filter(player_id=player_id).first():
        return seat
    raise Refusal(403, "not_seated", _("You have no seat in this match."))


def orders_of(seat: Seat) -> OwnOrders:
    row = SeatOrders.objects.filter(seat=seat).first()
    shape = offering_of(seat.match.game).orders
    allowed = shape is not None and seat.match.hosted and seat.match.allows_orders
    if row is None or shape is None:
        return OwnOrders(allowed)
    stopped = row.stopped
    if not stopped and seat.forfeit:
        stopped = contract.LEFT
    elif not stopped and seat.match.is_over:
        stopped = contract.MATCH_OVER
    played = msgspec.json.decode(row.played, type=list[OrderedMove])
    latest = msgspec.json.decode(row.orders, type=shape)
    return OwnOrders(allowed, latest, stopped, row.stopped_in, row.passed and not stopped, played)
