"""Standing orders on the match page: what the panel shows, and what its forms send back."""

from typing import Any

import msgspec
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from games.boards import presenter_of
from games.boards.orders import Editor, OrdersPresenter
from games.boards.presenter import Scene, Unreadable, number_in
from games.clocks import deadlines
from games.models import Origin, Seat
from games.orders import contract
from games.play import standing_orders
from games.queries import orders
from games.queries.orders import OwnOrders
from games.queries.schemas import MatchState

MOVES_SHOWN = 6
LAST_NUMBER = 10**9


def own_orders(state: MatchState) -> OwnOrders | None:
    """None for a spectator, and in a game that has no orders on its board."""
    if state.seat is None or not state.view or presenter_of(state.game).orders is None:
        return None
    return orders.orders_of(Seat.objects.select_related("match").get(match_id=state.id, number=state.seat))


def are_about_to_act(state: MatchState, own: OwnOrders | None) -> bool:
    """Whether the orders were given in the reader's turn, and the referee has not yet played them."""
    return bool(state.legal and own and own.in_force and not own.passed)


def give(player: User, state: MatchState, form: QueryDict) -> None:
    orders.own_seat(state.id, player.pk)
    shown = presenter_of(state.game).orders
    incomplete = _("These orders cannot be read. Choose them again.")
    version = min(max(number_in(form, "seen_version", incomplete), 0), LAST_NUMBER)
    seen = standing_orders.Seen(version, number_in(form, "seen_round", incomplete), "seen_own_turn" in form)
    if shown and state.view and "plan" not in form:
        body = shown.read(form, state.view)
    else:
        try:
            body = msgspec.json.decode(form.get("plan", "{}"), type=dict[str, Any])
        except (msgspec.DecodeError, RecursionError):
            raise Unreadable(incomplete) from None
    body["lasts"] = form.get("lasts", "round")
    standing_orders.give(player.pk, state.id, body, timezone.now(), seen)


def panel(state: MatchState, scene: Scene, own: OwnOrders | None) -> dict[str, Any] | None:
    """The context of `games/match/orders.html`, or None if it has nothing to show."""
    presenter = presenter_of(state.game)
    shown = presenter.orders
    if own is None or shown is None or state.seat is None:
        return None
    is_playing = not state.ending and not state.seats[state.seat].forfeit
    editor = shown.editor(scene, own.in_force) if own.allowed and is_playing else None
    if editor is None and own.latest is None:
        return None
    played = []
    for move in own.played[-MOVES_SHOWN:]:
        round_title = presenter.round_title % {"number": move.round}
        played.append({"round": round_title, "words": presenter.describe(move.action, scene.names)})
    stopped = _why_stopped(own.stopped, shown)
    is_slow = state.clock.per_turn >= deadlines.SHORTEST_TURN_WITH_REST and state.origin != Origin.PRACTICE
    return {
        "in_force": own.in_force,
        "rules": shown.explain(own.in_force, scene) if own.in_force else [],
        "stopped": stopped,
        "news": _news(own, scene, stopped) if is_playing else "",
        "played": played,
        "editor": editor,
        "plans": _plans(editor, shown, scene),
        "starts_open": is_slow and not own.in_force and not state.legal,
        "key": _editor_key(state, own),
    }


def _plans(editor: Editor | None, shown: OrdersPresenter, scene: Scene) -> list[dict[str, Any]]:
    if editor is None:
        return []
    return [{"plan": plan, "rules": shown.explain(plan.orders, scene)} for plan in editor.plans]


def _editor_key(state: MatchState, own: OwnOrders) -> str:
    """The editor is drawn again when this key changes.

    So an editor that was opened to plan ahead never makes a move in a turn that has come since.
    """
    own_turn = state.turn if state.legal else 0
    return f"{state.view['round']}-{own_turn}-{msgspec.json.encode(own.in_force).decode()}"


def _news(own: OwnOrders, scene: Scene, stopped: str) -> str:
    """A line for the top of the page."""
    if own.passed and scene.legal:
        return _("Your standing orders leave this turn to you.")
    if own.in_force:
        return _("Your standing orders are in force.")
    if own.stopped != contract.CANCELLED and own.stopped_in > scene.since:
        return stopped
    return ""


def _why_stopped(reason: str, shown: OrdersPresenter) -> str:
    sentences = {
        contract.CANCELLED: _("You cancelled your orders."),
        contract.ROUND_OVER: _("Your orders ended with the round that they were for."),
        contract.MATCH_OVER: _("Your orders ended with the match."),
        contract.LEFT: _("Your orders ended when you forfeited the match."),
        contract.DONE: _("Your orders made their one move."),
        contract.ILLEGAL: _("Your orders stopped, because that move was not open when your turn came."),
    }
    return str(shown.reasons.get(reason) or sentences.get(reason, ""))
