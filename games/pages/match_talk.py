"""The match page's talk: what it shows, and its form."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from accounts.pages.viewer import player_of
from games.play import talk
from games.queries import match_state
from games.queries.schemas import MatchState

SHOWN = 6


def context_of(request: HttpRequest, state: MatchState) -> dict[str, Any]:
    if not talk.is_offered(state):
        return {}
    found = talk.talk_at(state, player_of(request), timezone.now())
    return {"talk": found, "latest_remarks": found.remarks[-SHOWN:]}


def news_for(request: HttpRequest, state: MatchState) -> HttpResponse | None:
    """The talk alone, if the open board has another number of remarks. Redrawing the board would look like a move."""
    context = context_of(request, state)
    if not context or request.GET["heard"] == str(len(context["talk"].remarks)):
        return None
    return render(request, "games/match/talk_alone.html", context | {"state": state})


@login_required
@require_POST
def talk_form(request: HttpRequest, match_id: str) -> HttpResponse:
    player = player_of(request)
    state = match_state.state_of(match_id, player.pk)
    talk.check_offered(state)
    match request.POST.get("intent"):
        case "mute":
            talk.mute(player)
        case "unmute":
            talk.unmute(player)
        case _:
            talk.say(state, player, request.POST.get("phrase", ""), timezone.now())
    return redirect(reverse("match", args=[match_id]) + "#talk")
