from typing import Annotated, Any

from django.http import HttpResponse
from django.utils import timezone
from drf_spectacular.utils import OpenApiParameter, extend_schema
from msgspec import Meta, Struct, field
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts import names
from accounts.auth.bearer import caller
from foundation.http import json_api
from games.clocks.deadlines import Clock
from games.models import Match, Status
from games.play import forfeits
from games.queries import archives, match_state
from games.queries.schemas import MatchState, MatchStatus
from games.setup import friendlies, hosting
from games.setup.start import Terms

KEY_HEADER = "Idempotency-Key"
KEY_MEANING = "Any text of yours. The same key and body again get the same match, with 200."


class NewMatch(Struct):
    """A seat is a player's name, `house:LEVEL`, or null for whoever accepts first."""

    game: str
    seats: list[str | None]
    options: dict[str, Any] = {}
    clock: Clock = field(default_factory=Clock)
    rated: bool = False
    listed: bool = True


class MatchesQuery(Struct):
    player: str | None = None
    status: MatchStatus | None = None
    game: str | None = None


class EventsQuery(Struct):
    after: Annotated[int, Meta(ge=-1, le=10**9)] = -1


class MatchEvents(Struct):
    """All of them at once: `next` is always null."""

    results: list[dict[str, Any]]
    next: str | None = None


def _state(request: Request, match_id: str, status: int = 200) -> HttpResponse:
    return json_api.json_response(match_state.state_of(match_id, request.user.pk), status)


class MatchesView(APIView):
    @extend_schema(
        summary="Matches, newest first",
        operation_id="matches_list",
        parameters=[
            OpenApiParameter("player", str),
            OpenApiParameter("status", str, enum=Status.values),
            OpenApiParameter("game", str),
            json_api.PAGE_PARAMETER,
        ],
        responses=json_api.page_of(MatchState),
    )
    def get(self, request: Request) -> HttpResponse:
        query = json_api.read_query(request, MatchesQuery)
        player = query.player and names.fold(query.player)
        wanted = {"seats__player__folded_name": player, "status": query.status, "game": query.game}
        matches = Match.objects.listed_for(request.user.pk).filter(
            **{name: value for name, value in wanted.items() if value is not None}
        )
        ids = matches.order_by("-created_at", "pk").values_list("pk", flat=True)
        return json_api.paged(request, ids, lambda page: match_state.states_of(page, request.user.pk))

    @extend_schema(
        summary="Start a match, or invite players to one",
        parameters=[OpenApiParameter(KEY_HEADER, str, OpenApiParameter.HEADER, description=KEY_MEANING)],
        request=NewMatch,
        responses={201: MatchState, 200: MatchState},
    )
    def post(self, request: Request) -> HttpResponse:
        wanted, key = json_api.read_body(request, NewMatch), request.headers.get(KEY_HEADER, "")
        terms = Terms(wanted.game, wanted.options, wanted.clock.per_turn, wanted.rated, listed=wanted.listed)
        match, is_new = hosting.open_for(caller(request), terms, wanted.seats, key, timezone.now())
        return _state(request, match.pk, 201 if is_new else 200)


class MatchView(APIView):
    @extend_schema(summary="A match as I may see it", responses=MatchState)
    def get(self, request: Request, id: str) -> HttpResponse:
        return _state(request, id)


class EventsView(APIView):
    @extend_schema(
        summary="The events that I witnessed",
        parameters=[OpenApiParameter("after", int, description="Only those of later turns. The deal is turn 0.")],
        responses=MatchEvents,
    )
    def get(self, request: Request, id: str) -> HttpResponse:
        after, seat = json_api.read_query(request, EventsQuery).after, match_state.state_of(id, request.user.pk).seat
        return json_api.json_response(MatchEvents(match_state.events_of(id, seat, after)))


class RecordView(APIView):
    @extend_schema(summary="The record of a match that is over", responses=archives.MatchRecord)
    def get(self, request: Request, id: str) -> HttpResponse:
        return json_api.json_response(archives.record_of(match_state.match_with_id(id)))


class AcceptView(APIView):
    @extend_schema(summary="Accept an invitation, or take an open seat", request=None, responses=MatchState)
    def post(self, request: Request, id: str) -> HttpResponse:
        friendlies.accept(id, caller(request), timezone.now())
        return _state(request, id)


class DeclineView(APIView):
    @extend_schema(summary="Decline an invitation, which calls the table off", request=None, responses=MatchState)
    def post(self, request: Request, id: str) -> HttpResponse:
        friendlies.decline(id, caller(request), timezone.now())
        return _state(request, id)


class ResignView(APIView):
    @extend_schema(summary="Leave; a stand-in finishes the seat", request=None, responses=MatchState)
    def post(self, request: Request, id: str) -> HttpResponse:
        forfeits.resign(id, caller(request), timezone.now())
        return _state(request, id)
