from typing import Annotated, Any

from django.db.models import Q
from django.utils import timezone
from msgspec import Meta, Struct, field
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts.auth.bearer import caller
from foundation.http import json_api
from foundation.http.endpoints import Reply, endpoint
from foundation.http.json_api import Page
from games.clocks.deadlines import Clock
from games.play import forfeits
from games.queries import archives, bulk_records, match_state
from games.queries.schemas import MatchState, MatchStatus
from games.setup import friendlies, opening
from games.setup.start import Terms


class NewMatch(Struct):
    """A seat is a player's name, `house:LEVEL`, or null for whoever accepts first."""

    game: str
    seats: list[str | None]
    options: dict[str, Any] = {}
    clock: Clock = field(default_factory=Clock)
    rated: bool = False
    listed: bool = True
    matches_at_once: Annotated[int, Meta(ge=1, le=friendlies.MOST_AT_ONCE)] = 1


class MatchesQuery(Struct):
    player: str | None = None
    status: MatchStatus | None = None
    game: str | None = None
    tournament: str | None = None
    table: Annotated[str | None, Meta(description="The first of a friendly table's matches at once.")] = None


class EventsQuery(Struct):
    after: Annotated[int, Meta(description="Only those of later turns. The deal is turn 0.")] = -1

    def __post_init__(self) -> None:
        # Not in `Meta`, since the released schema gives no bounds and may not get tighter.
        if not -1 <= self.after <= 10**9:
            raise ValueError("`after` is a turn, from -1 to 1000000000")


class MatchEvents(Struct):
    """All of them at once: `next` is always null."""

    results: list[dict[str, Any]]
    next: str | None = None


def _state(request: Request, match_id: str) -> MatchState:
    return match_state.state_of(match_id, request.user.pk)


class MatchesView(APIView):
    @endpoint("Matches, newest first", operation_id="matches_list")
    def get(self, request: Request, query: MatchesQuery) -> Page[MatchState]:
        matches = bulk_records.matches_chosen(
            request.user, tournament=query.tournament, player=query.player, game=query.game
        )
        if query.status:
            matches = matches.filter(status=query.status)
        if query.table:
            matches = matches.filter(Q(pk=query.table) | Q(first_match=query.table))
        ids = matches.order_by("-created_at", "pk").values_list("pk", flat=True)
        return json_api.paged(request, ids, lambda page: match_state.states_of(page, request.user.pk))

    @endpoint("Start a match, or invite players to one", statuses=(201, 200), idempotency_key=True)
    def post(self, request: Request, body: NewMatch) -> Reply[MatchState]:
        key = request.headers.get("Idempotency-Key", "")
        terms = Terms(
            body.game,
            body.options,
            body.clock.per_turn,
            body.rated,
            listed=body.listed,
            matches_at_once=body.matches_at_once,
        )
        match, is_new = opening.open_for(caller(request), terms, body.seats, key, timezone.now())
        return Reply(_state(request, match.pk), 201 if is_new else 200)


class MatchView(APIView):
    @endpoint("A match as I may see it")
    def get(self, request: Request, id: str) -> MatchState:
        return _state(request, id)


class EventsView(APIView):
    @endpoint("The events that I witnessed")
    def get(self, request: Request, id: str, query: EventsQuery) -> MatchEvents:
        seat = _state(request, id).seat
        return MatchEvents(match_state.events_of(id, seat, query.after))


class RecordView(APIView):
    @endpoint("The record of a match that is over")
    def get(self, request: Request, id: str) -> archives.MatchRecord:
        return archives.record_of(match_state.match_with_id(id))


class AcceptView(APIView):
    @endpoint("Accept an invitation, or take an open seat")
    def post(self, request: Request, id: str) -> MatchState:
        friendlies.accept(id, caller(request), timezone.now())
        return _state(request, id)


class DeclineView(APIView):
    @endpoint("Decline an invitation, which calls the table off")
    def post(self, request: Request, id: str) -> MatchState:
        friendlies.decline(id, caller(request), timezone.now())
        return _state(request, id)


class ResignView(APIView):
    @endpoint("Leave; a stand-in finishes the seat")
    def post(self, request: Request, id: str) -> MatchState:
        forfeits.resign(id, caller(request), timezone.now())
        return _state(request, id)
