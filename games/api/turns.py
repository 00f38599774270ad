"""The loop that a bot lives in: ask for turns, send moves, or do both in one request.

Only refused moves and empty polls count towards a limit here. A valid move or a full inbox is never throttled.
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
from foundation.http import json_api, long_poll, rate_limits
from foundation.http.endpoints import Reply, endpoint
from foundation.http.json_api import Page
from foundation.refusals import Refusal
from games import topics
from games.play import moves, refused_moves
from games.queries import all_events, match_state
from games.queries.schemas import MatchState
from games.rules.contract import Action

MAX_BATCH = 100

Turn = Annotated[int, Meta(ge=0, le=10**9)]


class TurnsQuery(Struct):
    wait: Annotated[float, Meta(ge=0, description="With none, wait this many seconds (at most 60).")] = 0
    events: Annotated[bool, Meta(description="Add each match's events of the current round.")] = False
    all_events: Annotated[bool, Meta(description="Add each match's events of every round so far.")] = False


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


class TurnsAfterMoves(Struct):
    """`moves` has an outcome for each move sent. `results` is the first 100 matches of the inbox."""

    moves: list[MoveOutcome]
    results: list[MatchState]


class BaseMoveView(APIView):
    throttle_classes = []

    def handle_exception(self, exc: Exception) -> Response:
        """A move that cannot be read counts as refused."""
        if isinstance(exc, json_api.Unreadable) and self.request.method == "POST":
            exc = _noted(caller(self.request), None, exc)
        return super().handle_exception(exc)


class TurnsView(BaseMoveView):
    permission_classes = [IsAuthenticated]

    @endpoint("The matches that await my move, soonest deadline first")
    def get(self, request: Request, query: TurnsQuery) -> Page[MatchState]:
        found = _inbox(request, query, json_api.page_start(request), json_api.PAGE_SIZE + 1)
        if not found:
            _wait_for_a_turn(request, query.wait)
        return json_api.page_of(request, found[: json_api.PAGE_SIZE], has_more=len(found) > json_api.PAGE_SIZE)

    @endpoint("Make up to 100 moves, then wait for my next turns", documented_body=MoveBatch)
    def post(self, request: Request, query: TurnsQuery, body: _UnreadBatch) -> Reply[TurnsAfterMoves]:
        player = caller(request)
        if long_poll.is_asked_again(request) and body.moves:
            outcomes = long_poll.memo_of(request)
        else:
            outcomes = _submit_batch(player, body.moves)
        states = _inbox(request, query, 0, json_api.PAGE_SIZE)
        if not states and not outcomes:
            _wait_for_a_turn(request, query.wait)
        elif not states and not any(isinstance(outcome, Refusal) for outcome in outcomes):
            # The moves are stored, so one request too many is answered at once and not refused.
            topic, most = topics.of_inbox(player.pk), rate_limits.allowance("open_waits", player)
            crowd = long_poll.Crowd(topic, most, refusal=None) if most else None
            long_poll.hold(request, [topic], query.wait, crowd, memo=outcomes)
        reply = TurnsAfterMoves([_outcome(outcome) for outcome in outcomes], states)
        return Reply(reply, headers=_retry_after(outcomes))


def _inbox(request: Request, query: TurnsQuery, start: int, limit: int) -> list[MatchState]:
    player = caller(request)
    states = match_state.inbox(player.pk, start, limit)
    if states:
        rate_limits.forgive("empty_polls", player)  # a bot with games to play may poll as eagerly as it likes
    if query.all_events:
        all_events.add_to_inbox(states)
    elif query.events:
        match_state.add_round_events(states)
    return states


def _wait_for_a_turn(request: Request, seconds: float) -> None:
    player = caller(request)
    rate_limits.spend("empty_polls", player, request)
    rate_limits.hold_within_limit(request, player, topics.of_inbox(player.pk), seconds)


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
        return Reply(MoveOutcomes([_outcome(outcome) for outcome in outcomes]), headers=_retry_after(outcomes))


def _submit_batch(player: User, items: list[Any]) -> list[int | Refusal]:
    """For each item, the status of its move or why it was refused. If all are over the limit, so is the request."""
    if not items:
        return []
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
    in_order = [outcomes[index] for index in range(len(items))]
    throttled = _throttled(in_order)
    if len(throttled) == len(items):
        raise throttled[0]
    return in_order


def _throttled(outcomes: list[int | Refusal]) -> list[Refusal]:
    return [outcome for outcome in outcomes if isinstance(outcome, Refusal) and outcome.status == 429]


def _retry_after(outcomes: list[int | Refusal]) -> dict[str, str]:
    throttled = _throttled(outcomes)
    return {"Retry-After": str(throttled[0].retry_after)} if throttled else {}


def _noted(player: User, move: moves.SubmittedMove | None, refusal: Refusal) -> Refusal:
    return refused_moves.note(player, [(move, refusal)], timezone.now())[0]


def _outcome(outcome: int | Refusal) -> MoveOutcome:
    if isinstance(outcome, Refusal):
        return MoveOutcome(outcome.status, **outcome.body())
    return MoveOutcome(outcome)
