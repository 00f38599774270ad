"""The match page: a table waiting for players, the board, and the result."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, QueryDict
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
from games.boards import presenter_of, status
from games.boards.presenter import Unreadable, number_in
from games.boards.table import names_of, players_of
from games.catalogue import rules_of
from games.models import Ending, Origin
from games.pages import link_previews, match_context, match_orders, match_talk
from games.play import forfeits, moves, standing_orders
from games.queries import match_state
from games.queries.orders import OwnOrders
from games.queries.schemas import MatchState
from games.rules.contract import find_action
from games.setup import friendlies, rematches

WATCH_SECONDS = 25  # less than proxies wait
REFEREE_SECONDS = 1
LAST_TURN = 10**9


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def match_page(request: HttpRequest, match_id: str) -> HttpResponse:
    state = match_state.state_of(match_id, request.user.pk)
    if request.method == "POST":
        return _answer_form(request, state)
    if not state.hosted and (state.status == "waiting" or state.ending == Ending.CALLED_OFF):
        return redirect("report", match_id)  # a casual game that is not confirmed
    if state.version is not None and request.GET.get("after") == str(state.version):
        return _wait_for_news(request, state)
    own_orders = match_orders.own_orders(state)
    if status.move_is_pending(state) or match_orders.are_about_to_act(state, own_orders):
        long_poll.hold(request, [topics.of_match(match_id)], REFEREE_SECONDS)
    return _page(request, state, own_orders=own_orders)


def _wait_for_news(request: HttpRequest, state: MatchState) -> HttpResponse:
    """For an open board that is up to date. If it shows talk, it says how many remarks it has `heard`."""
    awaited = [topics.of_match(state.id)]
    if "heard" in request.GET:
        if remarks := match_talk.news_for(request, state):
            return remarks
        awaited.append(topics.of_talk(state.id))
    long_poll.hold(request, awaited, WATCH_SECONDS)
    return HttpResponse(status=204)


def _answer_form(request: HttpRequest, state: MatchState) -> HttpResponse:
    if not isinstance(request.user, User):
        if "turn" in request.POST:
            unsent = _("Your move was not sent, because you have been signed out. Sign in and make it again.")
            messages.error(request, unsent)
        return redirect_to_login(request.path)
    try:
        if request.POST.get("intent") == "orders":
            match_orders.give(request.user, state, request.POST)
            return redirect("match", state.id)
        if "intent" in request.POST:
            return redirect("match", _carry_out(request.POST, state.id, request.user))
        return _move(request, state, request.user)
    except Unreadable as error:
        return _page(request, state, code=422, problem=str(error))
    except Refusal as refusal:
        return _page(
            request, match_state.state_of(state.id, request.user.pk), code=refusal.status, problem=refusal.detail
        )


def _carry_out(form: QueryDict, match_id: str, player: User) -> str:
    """Returns the match to show next."""
    now = timezone.now()
    match form["intent"]:
        case "accept":
            friendlies.accept(match_id, player, now)
        case "decline":
            friendlies.decline(match_id, player, now)
        case "leave":
            friendlies.leave(match_id, player)
        case "resign":
            forfeits.resign(match_id, player, now, _seen_staying(form))
        case "cancel_orders":
            standing_orders.cancel(player.pk, match_id)
        case "rematch":
            return rematches.rematch(match_id, player, now).pk
    return match_id


def _seen_staying(form: QueryDict) -> int | None:
    try:
        return int(form.get("seen_staying", ""))
    except ValueError:
        return None


def _move(request: HttpRequest, state: MatchState, player: User) -> HttpResponse:
    presenter = presenter_of(state.game)
    turn = min(max(number_in(request.POST, "turn", _("The form does not say which turn it is for.")), 0), LAST_TURN)
    action = presenter.read(request.POST)
    legal = find_action(rules_of(state.game, state.rules).canonical(action), state.legal)
    if legal and turn == state.turn and "confirmed" not in request.POST:
        scene = match_context.scene_of(state)
        if warning := presenter.warn(scene, legal):
            fields = [(name, value) for name, values in request.POST.lists() for value in values]
            question = {"warning": warning, "action": presenter.describe(legal, scene.names), "fields": fields}
            return _page(request, state, confirming=question)
    moves.submit_move(player.pk, state.id, turn, action, timezone.now())
    return redirect("match", state.id)


def _page(
    request: HttpRequest, state: MatchState, code: int = 200, own_orders: OwnOrders | None = None, **extra: Any
) -> HttpResponse:
    presenter, url = presenter_of(state.game), reverse("match", args=[state.id])
    context = {
        "state": state,
        "presenter": presenter,
        "link_preview": link_previews.of_match(state),
        "headline": status.headline(state, names_of(players_of(state, state.seat, ()))),
        "move_url": url,
        "watch_url": "" if state.version is None else f"{url}?after={state.version}{_story_query(request)}",
        "own_seat": None if state.seat is None else state.seats[state.seat],
        "per_turn": duration(state.clock.per_turn),
        "bank": state.clock.bank is not None and roughly(state.clock.bank),
        "options": presenter.describe_options(state.options),
        **_other_tables(request, state),
        "seconds_left": state.deadline and int((state.deadline - timezone.now()).total_seconds()),
    }
    if state.status == "waiting" or state.ending == Ending.CALLED_OFF:
        context |= match_context.lobby(state, request.user.pk)
        return render(request, "games/lobby.html", context | extra, status=code)
    context |= match_talk.context_of(request, state)
    if state.ending:
        expects_talk = "talk" in context and context["talk"].is_open
        context |= match_context.result(state, request.user.pk, expects_talk=expects_talk)
    if not state.view:  # played with real cards, or on a deal that is sealed to this reader
        return render(request, "games/result_sheet.html", context | extra, status=code)
    own_orders = own_orders or match_orders.own_orders(state)
    context |= match_context.board(state, own_orders, whole_story=bool(_story_query(request)))
    return render(request, "games/match.html", context | extra, status=code)


def _story_query(request: HttpRequest) -> str:
    return "&story=all" if request.GET.get("story") == "all" else ""


def _other_tables(request: HttpRequest, state: MatchState) -> dict[str, Any]:
    """The reader goes on by a link, and never by a redirect, which would leave no time to give orders."""
    if request.user.pk is None or state.legal:
        return {}
    elsewhere = match_state.awaited_seats().filter(player_id=request.user.pk).exclude(match_id=state.id)
    waiting = list(match_state.most_urgent_first(elsewhere).values_list("match_id", flat=True))
    if waiting:
        return {"next_table": waiting[0], "tables_waiting": len(waiting)}
    is_seated = state.seat is not None and not status.move_is_pending(state)
    return {"all_done": is_seated and not state.ending and state.origin != Origin.PRACTICE}
