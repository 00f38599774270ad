"""The organiser's acts: one route each, all alike."""

from collections.abc import Callable
from typing import Annotated, TypeVar

from django.http import HttpResponse
from django.urls import URLPattern, path
from drf_spectacular.utils import extend_schema
from msgspec import Meta, Struct
from rest_framework.request import Request
from rest_framework.views import APIView

from foundation.http import json_api
from tournaments.actions import acts
from tournaments.api.requests import KEY, Reasoned, intent_of, managed
from tournaments.log import Intent
from tournaments.models import Act, Tournament
from tournaments.queries import schemas

Body = TypeVar("Body", bound=Reasoned)
Id = Annotated[int, Meta(ge=1, le=2**53)]


class ActDone(Struct):
    """`act` is its line of the log: the earlier one for a repeat, and null if there was nothing to change."""

    act: schemas.ActState | None


class OnPlayer(Reasoned, kw_only=True):
    player: str


class OnTable(Reasoned, kw_only=True):
    """Any match of the table; with none, the whole tournament."""

    match: str = ""


class SeatSwap(Reasoned, kw_only=True):
    players: tuple[str, str]


class Publication(Reasoned, kw_only=True):
    """`round` is the id of the draft that was reviewed."""

    round: Id | None = None


class TopSeeds(Reasoned, kw_only=True):
    players: list[str]


class TeamKeptApart(Reasoned, kw_only=True):
    players: list[str]
    team: str


class Substitution(OnPlayer, kw_only=True):
    substitute: str


class PointsAdjustment(OnPlayer, kw_only=True):
    points: float


class Reminder(Reasoned, kw_only=True):
    player: str = ""


class Announcement(Reasoned, kw_only=True):
    text: str


class RoundExtension(Reasoned, kw_only=True):
    seconds: int


class Undoing(Reasoned, kw_only=True):
    act: Id


class Cancellation(Reasoned, kw_only=True):
    end_series: bool = False


def route(
    name: str, summary: str, shape: type[Body], do: Callable[[Tournament, Intent, Body], Act | None]
) -> URLPattern:
    class ActView(APIView):
        @extend_schema(summary=summary, parameters=[KEY], request=shape, responses=ActDone)
        def post(self, request: Request, id: str) -> HttpResponse:
            tournament, body = managed(request, id), json_api.read_body(request, shape)
            act = do(tournament, intent_of(request, body.reason), body)
            return json_api.json_response(ActDone(schemas.act_state(act) if act else None))

    return path(f"tournaments/<str:id>/{name}/", ActView.as_view(), name=f"api-tournament-{name}")


urlpatterns = [
    route("swap", "Swap two seats in the draft", SeatSwap, lambda t, i, body: acts.swap(t, i, *body.players)),
    route("publish", "Start the draft round", Publication, lambda t, i, body: acts.publish(t, i, body.round)),
    route("reseed", "Name the top seeds", TopSeeds, lambda t, i, body: acts.reseed(t, i, body.players)),
    route(
        "keep-apart",
        "Seat a team's players apart",
        TeamKeptApart,
        lambda t, i, body: acts.keep_apart(t, i, body.players, body.team),
    ),
    route(
        "substitute",
        "Hand a place to another player",
        Substitution,
        lambda t, i, body: acts.substitute(t, i, body.player, body.substitute),
    ),
    route("disqualify", "Disqualify a player", OnPlayer, lambda t, i, body: acts.disqualify(t, i, body.player)),
    route("reinstate", "Lift a disqualification", OnPlayer, lambda t, i, body: acts.reinstate(t, i, body.player)),
    route(
        "adjust",
        "Give or take points",
        PointsAdjustment,
        lambda t, i, body: acts.adjust(t, i, body.player, body.points),
    ),
    route("remind", "Remind those who are awaited", Reminder, lambda t, i, body: acts.remind(t, i, body.player)),
    route("announce", "Tell every entrant", Announcement, lambda t, i, body: acts.announce(t, i, body.text)),
    route("extend", "Extend the running round", RoundExtension, lambda t, i, body: acts.extend(t, i, body.seconds)),
    route("undo", "Take back an extension or an adjustment", Undoing, lambda t, i, body: acts.undo(t, i, body.act)),
    route("pause", "Stop the clocks", OnTable, lambda t, i, body: acts.pause(t, i, body.match)),
    route("resume", "Restart the clocks", OnTable, lambda t, i, body: acts.resume(t, i, body.match)),
    route(
        "cancel",
        "Call the tournament off",
        Cancellation,
        lambda t, i, body: acts.cancel(t, i, end_series=body.end_series),
    ),
]
