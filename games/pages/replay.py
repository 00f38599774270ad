"""The step-through replay of a match that is over."""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from foundation.http import rate_limits
from foundation.text.wording import is_you, say
from games.boards import presenter_of, story
from games.boards.presenter import Names, Scene
from games.boards.table import SeatedPlayer, names_of, players_of, table_context
from games.models import Ending, Match, Status
from games.pages import link_previews
from games.queries import archives, match_state, replays
from games.queries.replays import Frame
from games.queries.schemas import MatchState
from games.rules.contract import Seat


@require_safe
def replay_page(request: HttpRequest, match_id: str) -> HttpResponse:
    state = match_state.state_of(match_id, request.user.pk)
    if state.ending in (None, Ending.CALLED_OFF):
        return redirect("match", match_id)
    archive = archives.archive_with_id(match_id)
    match = archive.match
    presenter, frames = presenter_of(match.game), replays.frames_of(archive)
    step, seat = _number(request.GET.get("step", ""), len(frames)) or 0, _viewpoint(request, state)
    shown, last = frames[: step + 1], len(frames) - 1
    players = _players(state, shown, seat, ended=step == last)
    scene = _scene(shown, seat, names_of(players))
    context = table_context(presenter, scene, players)
    context |= {
        "state": state,
        "link_preview": link_previews.of_match(state),
        "story_title": _("What just happened"),
        "story": story.story_of(presenter, scene),
        "seed": archive.seed,
        "fault": replays.fault_in(archive),
        "step": step,
        "last": last,
        "steps": {"previous": max(step - 1, 0), "next": min(step + 1, last)},
        "viewpoint": "all" if seat is None else seat,
        "over": step == last,
        "shows_hand": seat is not None and step < last,
        "hand_title": _hand_title(scene),
        "advises": match.status == Status.FINISHED,
        "decisions": _decisions(request, match, frames[: step + 2], scene),
    }
    return render(request, "games/replay.html", context)


def _number(text: str, limit: int) -> int | None:
    """A whole number, brought below the limit."""
    return min(int(text), limit - 1) if text.isdecimal() and len(text) < 10 else None


def _viewpoint(request: HttpRequest, state: MatchState) -> Seat | None:
    """The seat to show the replay from, or None to show all the cards."""
    return _number(request.GET["seat"], len(state.seats)) if "seat" in request.GET else state.seat


def _players(state: MatchState, shown: list[Frame], viewpoint: Seat | None, *, ended: bool) -> list[SeatedPlayer]:
    gone = {fact["seat"] for fact in replays.seen_from(shown, None) if fact["type"] == "forfeit"}
    me = state.seat if viewpoint == state.seat else None  # from another seat, "you" would be ambiguous
    players = players_of(state, me, () if ended else shown[-1].position.to_move)
    return [replace(player, forfeited=number in gone) for number, player in enumerate(players)]


def _scene(shown: list[Frame], seat: Seat | None, names: Names) -> Scene:
    position, since = shown[-1].position, len(shown) - 1
    if seat is not None:
        return Scene(names, seat, position.view(seat), replays.seen_from(shown, seat), since=since)
    views = [position.view(number) for number in range(len(names))]
    return Scene(names, None, position.view(None), replays.seen_by_anyone(shown), since=since, open_views=views)


def _hand_title(scene: Scene) -> str:
    if scene.seat is None:
        return ""
    name = scene.names[scene.seat]
    return _("Your hand") if is_you(name) else say(_("The hand of %(player)s"), player=name)


def _decisions(request: HttpRequest, match: Match, frames: list[Frame], scene: Scene) -> list[dict[str, Any]]:
    """The moves that come next, of those that this viewpoint may know, and what the expert makes of them."""
    presenter, shown, decisions = presenter_of(match.game), frames[: scene.since + 1], []
    advised = match.status == Status.FINISHED and "advice" in request.GET
    for move in frames[-1].moves if len(frames) > len(shown) else ():
        if move.action and scene.view_from(move.seat):
            advice = None
            if advised:
                rate_limits.spend("advice", request.user, request)
                advice = replays.expert_choice(match, len(scene.names), shown, move.seat)
            decisions.append(
                {
                    "name": scene.names[move.seat],
                    "played": presenter.describe(move.action, scene.names),
                    "by_stand_in": not move.is_own_move,
                    "advice": advice and presenter.describe(advice, scene.names),
                    "agrees": advice == move.action,
                }
            )
    return decisions
