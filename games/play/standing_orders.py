"""Giving and cancelling standing orders. They are stored here; the referee plays them."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple

import msgspec
from django.db import transaction
from django.utils.translation import gettext as _

from foundation.db.sql import to_json
from foundation.jobs.hints import hint
from foundation.refusals import Refusal
from games.catalogue import offering_of
from games.models import LiveSeat, LiveStep, Seat, SeatOrders, Status
from games.orders.contract import CANCELLED, BadOrders, Orders
from games.queries import match_state
from games.queries.orders import own_seat
from games.queries.schemas import MatchState
from games.referee.history import Step


class Seen(NamedTuple):
    """The table as the player saw it while choosing the orders."""

    version: int
    round: int
    own_turn: bool


@transaction.atomic
def give(player_id: int, match_id: str, body: Mapping[str, Any], now: datetime, seen: Seen | None = None) -> None:
    """Replace the seat's orders with `body`, as the API spells it. In the player's own turn they act at once.

    With `seen`, they are refused if the player's turn, a move of theirs or a new round has come since.
    """
    seat = own_seat(match_id, player_id)
    shape = _shape_for(seat)
    live = _lock(seat)
    state = match_state.state_of(match_id, player_id)
    orders = _read(body, shape, state)
    if seen and _has_moved_on(state, seen):
        if SeatOrders.objects.filter(seat=seat, orders=to_json(orders), version__gte=seen.version).exists():
            return  # the same form was sent twice
        raise Refusal(409, "table_moved_on", _("The table moved on while you chose, so those orders were not given."))

    turn_began_with = match_state.events_of(match_id, seat.number, after=state.turn - 2) if state.legal else []
    stopped = orders.stopped_at_once(state.view, turn_began_with) or ""
    fields = {
        "orders": to_json(orders),
        "round": state.view["round"],
        "version": state.version,
        "passed": False,
        "stopped": stopped,
        "stopped_in": state.turn if stopped else 0,
    }
    SeatOrders.objects.update_or_create(seat=seat, defaults=fields)
    live.has_orders = not stopped
    if live.has_orders and state.legal:
        live.due_since = live.due_since or now.timestamp()
        hint("games.resolve_turns")
    live.save(update_fields=["has_orders", "due_since"])


@transaction.atomic
def cancel(player_id: int, match_id: str) -> None:
    """Harmless if none are in force."""
    seat = own_seat(match_id, player_id)
    if LiveSeat.objects.filter(pk=seat.pk, has_orders=True).update(has_orders=False):
        SeatOrders.objects.filter(seat=seat).update(stopped=CANCELLED)


def _shape_for(seat: Seat) -> type[Orders]:
    match = seat.match
    shape = offering_of(match.game).orders
    if shape is None or not match.hosted:
        raise Refusal(409, "no_orders", _("This match takes no standing orders."))
    if not match.allows_orders:
        raise Refusal(409, "orders_barred", _("The organiser does not allow standing orders."))
    if match.status == Status.WAITING:
        raise Refusal(409, "not_started", _("This match has not started yet."))
    return shape


def _lock(seat: Seat) -> LiveSeat:
    """The referee needs every seat's lock, so the match stands still until the commit."""
    live = LiveSeat.objects.select_for_update().filter(pk=seat.pk).first()
    if live is None:
        raise Refusal(409, "match_over", _("This match is over."))
    if live.left_at is not None:
        raise Refusal(409, "left_match", _("You have left this match."))
    return live


def _read(body: Mapping[str, Any], shape: type[Orders], state: MatchState) -> Orders:
    try:
        orders = msgspec.convert(body, shape)
        orders.check(state.view)
    except msgspec.ValidationError as error:
        raise Refusal(400, "invalid", f"{str(error)[:300]}.") from None
    except BadOrders as error:
        raise Refusal(422, "invalid_orders", str(error)) from None
    return orders


def _has_moved_on(state: MatchState, seen: Seen) -> bool:
    if state.view["round"] != seen.round or bool(state.legal) != seen.own_turn:
        return True
    since = LiveStep.objects.filter(match_id=state.id, version__gt=seen.version).exclude(step="")
    return any(msgspec.json.decode(step, type=Step).seat == state.seat for step in since.values_list("step", flat=True))
