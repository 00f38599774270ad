"""The match page: a table waiting for players, the board, and the result."""

from typing import Any

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts.models import User
from foundation.http import long_poll
from foundation.refusals import Refusal
from foundation.text.wording import duration, roughly
from games import topics
from games.boards import presenter_of, status, story
from games.boards.presenter import Presenter, Scene, Unreadable, number_in
from games.boards.table import names_of, players_of, table_context
from games.catalogue import rules_of
from games.clocks import deadlines
from games.models import Ending, LiveSeat
from games.pages import listings
from games.play import forfeits, moves
from games.queries import match_state
from games.queries.schemas import MatchState
from games.rules.contract import find_action
from games.setup import friendlies, rematches

WATCH_SECONDS = 25  # less than proxies wait
REFEREE_SECONDS = 1
EARLIER_FACTS = 60  # the page stays small however long the match; ?story=all has the rest
LAST_TURN = 10**9


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def match_page(request: HttpRequest, match_id: str) -> HttpResponse:
    state = match_state.state_of(match_id, request.user.pk)
    if request.method == "POST":
        return _answer_form(request, state)
    if state.version is not None and request.GET.get("after") == str(state.version):
        long_poll.hold(request, [topics.of_match(match_id)], WATCH_SECONDS)
        return HttpResponse(status=204)
    if status.move_is_pending(state):
        long_poll.hold(request, [topics.of_match(match_id)], REFEREE_SECONDS)
    return _page(request, state)


def _answer_form(request: HttpRequest, state: MatchState) -> HttpResponse:
    if not isinstance(request.user, User):
        return redirect_to_login(request.path)
    try:
        if "intent" in request.POST:
            return redirect("match", _carry_out(request.POST["intent"], state.id, request.user))
        return _move(request, state, request.user)
    except Unreadable as error:
        return _page(request, state, code=422, problem=str(error))
    except Refusal as refusal:
        return _page(
            request, match_state.state_of(state.id, request.user.pk), code=refusal.status, problem=refusal.detail
        )


def _carry_out(intent: str, match_id: str, player: User) -> str:
    """Returns the match to show next."""
    now = timezone.now()
    match intent:
        case "accept":
            friendlies.accept(match_id, player, now)
        case "decline":
            friendlies.decline(match_id, player, now)
        case "resign":
            forfeits.resign(match_id, player, now)
        case "rematch":
            return rematches.rematch(match_id, player, now).pk
    return match_id


def _move(request: HttpRequest, state: MatchState, player: User) -> HttpResponse:
    presenter = presenter_of(state.game)
    turn = min(max(number_in(request.POST, "turn", _("The form does not say which turn it is for.")), 0), LAST_TURN)
    action = presenter.read(request.POST)
    legal = find_action(rules_of(state.game, state.rules).canonical(action), state.legal)
    if legal and turn == state.turn and "confirmed" not in request.POST:
        scene = _scene(presenter, state)
        if warning := presenter.warn(scene, legal):
            fields = [(name, value) for name, values in request.POST.lists() for value in values]
            question = {"warning": warning, "action": presenter.describe(legal, scene.names), "fields": fields}
            return _page(request, state, confirming=question)
    moves.submit_move(player.pk, state.id, turn, action, timezone.now())
    return redirect("match", state.id)


def _page(request: HttpRequest, state: MatchState, code: int = 200, **extra: Any) -> HttpResponse:
    presenter, url = presenter_of(state.game), reverse("match", args=[state.id])
    context = {
        "state": state,
        "presenter": presenter,
        "headline": status.headline(state, names_of(players_of(state, state.seat, ()))),
        "move_url": url,
        "watch_url": "" if state.version is None else f"{url}?after={state.version}{_story_query(request)}",
        "own_seat": None if state.seat is None else state.seats[state.seat],
        "per_turn": duration(state.clock.per_turn),
        "bank": state.clock.bank is not None and roughly(state.clock.bank),
        "options": presenter.describe_options(state.options),
        "next_table": None if state.legal else _next_table(request, state),
        "seconds_left": state.deadline and int((state.deadline - timezone.now()).total_seconds()),
    }
    if state.status == "waiting" or state.ending == Ending.CALLED_OFF:
        return render(request, "games/lobby.html", context | _lobby(request, state) | extra, status=code)
    board = _board(presenter, state, whole_story=bool(_story_query(request)))
    return render(request, "games/match.html", context | board | extra, status=code)


def _lobby(request: HttpRequest, state: MatchState) -> dict[str, Any]:
    match = match_state.match_with_id(state.id)
    return {
        "link": settings.SITE_URL + match.get_absolute_url(),
        "open_seat": any(seat.name is None for seat in state.seats),
        "is_host": request.user.is_authenticated and match.created_by_id == request.user.pk,
    }


def _story_query(request: HttpRequest) -> str:
    return "&story=all" if request.GET.get("story") == "all" else ""


def _scene(presenter: Presenter, state: MatchState) -> Scene:
    events = match_state.events_of(state.id, state.seat)
    if state.seat is None or state.seats[state.seat].forfeit:
        since = max(state.turn - len(state.seats), 0)
    else:
        since = story.last_move(presenter, events, state.seat, to_move=bool(state.legal))
    names = names_of(players_of(state, state.seat, ()))
    return Scene(names, state.seat, state.view, events, state.legal, since)


def _board(presenter: Presenter, state: MatchState, *, whole_story: bool) -> dict[str, Any]:
    scene, over = _scene(presenter, state), state.ending is not None
    earlier = [fact for fact in scene.events if fact["turn"] < scene.since]
    abridged = not whole_story and len(earlier) > EARLIER_FACTS
    if state.seat is None or state.seats[state.seat].forfeit:
        story_title = _("Latest moves")
    else:
        story_title = _("Since your last move") if scene.since else _("So far")
    return table_context(presenter, scene, players_of(state, state.seat, state.to_move)) | {
        "turn": state.turn,
        "over": over,
        "refresh": over and _result_refresh(state),
        "may_move": bool(state.legal),
        "event": _event_of(state),
        "misses_left": _misses_left(state),
        "shows_hand": state.seat is not None and not over,
        "hand_title": _("Your hand"),
        "story_title": story_title,
        "since": scene.since,
        "news": story.lines_of(presenter, scene.events[len(earlier) :], scene.names),
        "earlier": story.lines_of(presenter, earlier[-EARLIER_FACTS:] if abridged else earlier, scene.names),
        "abridged": abridged,
        "whole_story": whole_story,
        "won": state.result and state.seat is not None and state.result.ranks[state.seat] == 1,
        "result_rows": status.result_rows(state),
    }


def _result_refresh(state: MatchState) -> int | None:
    """Ratings and standings follow a result by a moment."""
    finished_at = match_state.match_with_id(state.id).finished_at
    return 3 if finished_at and (timezone.now() - finished_at).total_seconds() < 10 else None


def _event_of(state: MatchState) -> str:
    namers = [] if state.friendly else listings.EVENT_NAMERS
    return "".join(namer([state.id]).get(state.id, "") for namer in namers)


def _misses_left(state: MatchState) -> int | None:
    """How many more missed turns forfeit the match, if the reader missed their last."""
    if state.seat is None or state.ending:
        return None
    misses = LiveSeat.objects.filter(match_id=state.id, number=state.seat).values_list("misses", flat=True).first()
    return deadlines.MISSES_TO_FORFEIT - misses if misses else None


def _next_table(request: HttpRequest, state: MatchState) -> str | None:
    if request.user.pk is None:
        return None
    elsewhere = match_state.awaited_seats().filter(player_id=request.user.pk).exclude(match_id=state.id)
    return elsewhere.order_by("deadline").values_list("match_id", flat=True).first()
