"""The loop that a bot lives in: ask for turns, send moves.

Only what comes to nothing counts towards a limit here, so a valid move or a full inbox is never throttled.
"""

from typing import Annotated, Any

from django.utils import timezone
from msgspec import UNSET, Meta, Struct, UnsetType
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.auth.bearer import caller
from accounts.models import User
from foundation.http import json_api, rate_limits
from foundation.http.endpoints import Reply, endpoint
from foundation.http.json_api import Page
from foundation.refusals import Refusal
from games import topics
from games.play import moves, refused_moves
from games.queries import match_state
from games.queries.schemas import MatchState
from games.rules.contract import Action

MAX_BATCH = 100

Turn = Annotated[int, Meta(ge=0, le=10**9)]


class TurnsQuery(Struct):
    wait: Annotated[float, Meta(ge=0, description="With none, wait this many seconds (at most 60).")] = 0
    events: Annotated[bool, Meta(description="Add each match's events of the current round.")] = False


class NewMove(Struct):
    turn: Turn
    action: Action


class BatchedMove(NewMove):
    match: str


class MoveBatch(Struct):
    moves: Annotated[list[BatchedMove], Meta(max_length=MAX_BATCH)]


class _UnreadBatch(Struct):
    """Items are read one by one, so that a bad one spoils no other."""

    moves: list[Any]


class MoveOutcome(Struct):
    """`status` is what the move would have got alone; an error's fields follow it."""

    status: int
    code: str | UnsetType = UNSET
    detail: str | UnsetType = UNSET
    legal: list[Action] | UnsetType = UNSET
    limit: str | UnsetType = UNSET


class MoveOutcomes(Struct):
    results: list[MoveOutcome]


class TurnsView(APIView):
    permission_classes = [IsAuthenticated]
    throttle_classes = []

    @endpoint("The matches that await my move, soonest deadline first")
    def get(self, request: Request, query: TurnsQuery) -> Page[MatchState]:
        player = caller(request)
        found = match_state.inbox(player.pk, json_api.page_start(request), json_api.PAGE_SIZE + 1)
        states = found[: json_api.PAGE_SIZE]
        if states:
            rate_limits.forgive("empty_polls", player)  # a bot with games to play may poll as eagerly as it likes
        else:
            rate_limits.spend("empty_polls", player, request)
            rate_limits.hold_within_limit(request, player, topics.of_inbox(player.pk), query.wait)
        if query.events:
            match_state.add_round_events(states)
        return json_api.page_of(request, states, has_more=len(found) > json_api.PAGE_SIZE)


class BaseMoveView(APIView):
    throttle_classes = []

    def handle_exception(self, exc: Exception) -> Response:
        """A request that cannot be read counts as a refused move."""
        if isinstance(exc, json_api.Unreadable):
            exc = _noted(caller(self.request), None, exc)
        return super().handle_exception(exc)


class MoveView(BaseMoveView):
    @endpoint("Make a move; 200 if the same one is already stored", statuses=(201, 200))
    def post(self, request: Request, id: str, body: NewMove) -> Reply[MoveOutcome]:
        player = caller(request)
        move = moves.SubmittedMove(player.pk, id, body.turn, body.action)
        try:
            status = moves.submit_move(*move, timezone.now())
        except Refusal as refusal:
            raise _noted(player, move, refusal) from None
        return Reply(MoveOutcome(status), status)


class MovesView(BaseMoveView):
    @endpoint("Make up to 100 moves", documented_body=MoveBatch)
    def post(self, request: Request, body: _UnreadBatch) -> Reply[MoveOutcomes]:
        player = caller(request)
        if not body.moves:
            rate_limits.spend("writes", player)
        outcomes = _submit_batch(player, body.moves)
        throttled = [outcome for outcome in outcomes if isinstance(outcome, Refusal) and outcome.status == 429]
        if throttled and len(throttled) == len(outcomes):
            raise throttled[0]
        reply = Reply(MoveOutcomes([_outcome(outcome) for outcome in outcomes]))
        if throttled:
            reply.headers["Retry-After"] = str(throttled[0].retry_after)
        return reply


def _submit_batch(player: User, items: list[Any]) -> list[int | Refusal]:
    """For each item, the status of its move or the reason why it was refused."""
    if len(items) > MAX_BATCH:
        detail = f"A batch holds at most {MAX_BATCH} moves, not {len(items)}."
        raise json_api.Unreadable(400, "too_many_moves", detail)
    readable: dict[int, moves.SubmittedMove] = {}
    outcomes: dict[int, int | Refusal] = {}
    for index, item in enumerate(items):
        try:
            move = json_api.read_value(item, BatchedMove)
            readable[index] = moves.SubmittedMove(player.pk, move.match, move.turn, move.action)
        except Refusal as refusal:
            outcomes[index] = refusal
    now = timezone.now()
    outcomes.update(zip(readable, moves.submit_moves(list(readable.values()), now), strict=True))

    refused = {}
    for index, outcome in sorted(outcomes.items()):
        if isinstance(outcome, Refusal):
            refused[index] = (readable.get(index), outcome)
    outcomes.update(zip(refused, refused_moves.note(player, refused.values(), now), strict=True))
    return [outcomes[index] for index in range(len(items))]


def _noted(player: User, move: moves.SubmittedMove | None, refusal: Refusal) -> Refusal:
    return refused_moves.note(player, [(move, refusal)], timezone.now())[0]


def _outcome(outcome: int | Refusal) -> MoveOutcome:
    if isinstance(outcome, Refusal):
        return MoveOutcome(outcome.status, **outcome.body())
    return MoveOutcome(outcome)
