"""What the match page's templates are given: for a table that waits, for the board, and for the result."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from games.boards import presenter_of, status, story
from games.boards.presenter import Scene
from games.boards.table import names_of, players_of, table_context
from games.models import LiveSeat, Match, Origin, Status
from games.pages import listings, match_orders
from games.queries import match_state
from games.queries.orders import OwnOrders
from games.queries.schemas import MatchState
from games.setup import friendlies, rematches


def scene_of(state: MatchState, own_orders: OwnOrders | None = None) -> Scene:
    events = match_state.events_of(state.id, state.seat)
    if state.seat is None or state.seats[state.seat].forfeit:
        since = max(state.turn - len(state.seats), 0)
    else:
        ordered = {move.turn for move in own_orders.played} if own_orders else set()
        since = story.last_move(
            presenter_of(state.game), events, state.seat, to_move=bool(state.legal), ordered=ordered
        )
    names = names_of(players_of(state, state.seat, ()))
    return Scene(names, state.seat, state.view, events, state.legal, since)


def lobby(state: MatchState, viewer_id: int | None) -> dict[str, Any]:
    match = match_state.match_with_id(state.id)
    return {
        "link": settings.SITE_URL + match.get_absolute_url(),
        "open_seat": any(seat.name is None for seat in state.seats),
        "is_host": viewer_id is not None and match.created_by_id == viewer_id,
        "may_leave": state.seat is not None and match.seats.filter(number=state.seat, was_open=True).exists(),
        "called_off_by": match.called_off_by,
        "expired": match.finished_at and match.finished_at - match.created_at >= friendlies.INVITATION_LASTS,
    }


def board(state: MatchState, own_orders: OwnOrders | None, *, whole_story: bool) -> dict[str, Any]:
    presenter, scene, over = presenter_of(state.game), scene_of(state, own_orders), state.ending is not None
    forfeit = status.own_forfeit(state)
    if state.seat is None or forfeit:
        story_title = _("Latest moves")
    else:
        story_title = _("Since your last move") if scene.since else _("So far")
    return table_context(presenter, scene, players_of(state, state.seat, state.to_move)) | {
        "turn": state.turn,
        "over": over,
        "may_move": bool(state.legal),
        "event": "" if state.friendly else listings.event_names([state.id]).get(state.id, ""),
        "misses_left": _misses_left(state),
        "own_forfeit": forfeit,
        "players_staying": sum(not seat.forfeit for seat in state.seats),
        "shows_hand": state.seat is not None and not over,
        "hand_title": _("Your stand-in's hand") if forfeit else _("Your hand"),
        "story_title": story_title,
        "since": scene.since,
        "story": story.story_of(presenter, scene, whole=whole_story),
        "whole_story": whole_story,
        "standing": match_orders.panel(state, scene, own_orders),
        "orders_barred": own_orders is not None and not own_orders.allowed,
    }


def result(state: MatchState, viewer_id: int | None, *, expects_talk: bool) -> dict[str, Any]:
    match = match_state.match_with_id(state.id)
    may_rematch = state.seat is not None and match.friendly
    offer = rematches.latest_offer(match) if may_rematch else None
    is_waiting = offer is not None and offer.status == Status.WAITING
    expects_offers = may_rematch and match.origin != Origin.PRACTICE and not (offer and offer.started_at)
    return {
        "won": state.seat in status.winners_of(state),
        "result_rows": status.result_rows(state),
        "has_scores": status.has_scores(state),
        "may_rematch": may_rematch,
        "rematch": offer,
        "rematch_awaits_me": offer and is_waiting and offer.seats.filter(player=viewer_id, accepted=False).exists(),
        "refresh": _seconds_to_refresh(match, expects_news=expects_offers or expects_talk),
    }


def _seconds_to_refresh(match: Match, *, expects_news: bool) -> int | None:
    assert match.finished_at is not None
    age = timezone.now() - match.finished_at
    if age < timedelta(seconds=10):  # ratings and standings follow a result by a moment
        return 3
    if not expects_news:
        return None
    return 10 if age < timedelta(minutes=15) else 300


def _misses_left(state: MatchState) -> int | None:
    """How many more missed turns forfeit the match, if the reader missed their last."""
    if state.seat is None or state.ending:
        return None
    missed = LiveSeat.objects.filter(match_id=state.id, number=state.seat, misses__gt=0)
    return listings.misses_left(missed).get(state.id)
