"""A seat's standing orders. The schema adds each game's own fields to both shapes; see slowplay/schema/games.py."""

from typing import Any

import msgspec
from django.utils import timezone
from msgspec import UNSET, Struct, UnsetType
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts.auth.bearer import caller
from foundation.http import json_api, unknown_input
from foundation.http.endpoints import Reply, endpoint
from games.catalogue import offering_of
from games.models import Seat
from games.orders.contract import Lasts
from games.play import standing_orders
from games.queries import orders
from games.referee.orders_in_force import OrderedMove


class NewOrders(Struct):
    """The fields of the match's game, and how long they last."""

    lasts: Lasts = "round"


class OrdersState(Struct):
    """While orders are `in_force`, their fields are here too. `stopped` is why the latest no longer are.

    `passed` says that they leave the open turn to me. `played` is the last 100 moves that my orders made.
    """

    allowed: bool
    in_force: bool
    passed: bool
    stopped: str | None
    played: list[OrderedMove]
    lasts: Lasts | UnsetType = UNSET


def _own_seat(request: Request, match_id: str) -> Seat:
    return orders.own_seat(match_id, caller(request).pk)


class OrdersView(APIView):
    permission_classes = [IsAuthenticated]

    @endpoint("My standing orders, what they played and why they stopped", find=_own_seat)
    def get(self, request: Request, seat: Seat) -> Reply[OrdersState]:
        return Reply(_state_of(seat))

    @endpoint("Give standing orders, in place of any others", find=_own_seat, documented_body=NewOrders)
    def put(self, request: Request, seat: Seat) -> Reply[OrdersState]:
        body = json_api.read_value(json_api.read_json(request), dict[str, Any])
        unknown_input.note_fields(self.headers, body, offering_of(seat.match.game).orders)
        standing_orders.give(caller(request).pk, seat.match_id, body, timezone.now())
        return Reply(_state_of(seat))

    @endpoint("Cancel my standing orders", find=_own_seat)
    def delete(self, request: Request, seat: Seat) -> None:
        standing_orders.cancel(caller(request).pk, seat.match_id)


def _state_of(seat: Seat) -> Any:
    """An OrdersState as a plain object, with the fields of the orders in force."""
    own = orders.orders_of(seat)
    state = OrdersState(own.allowed, bool(own.in_force), own.passed, own.stopped or None, own.played)
    if own.in_force is None:
        return state
    state.lasts = own.in_force.lasts
    return msgspec.to_builtins(own.in_force) | msgspec.to_builtins(state)
