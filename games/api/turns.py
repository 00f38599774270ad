"""The loop that a bot lives in: ask for turns, send moves.

Only what comes to nothing counts towards a limit here, so a valid move or a full inbox is never throttled.
"""

from typing import Annotated, Any

from django.http import HttpResponse
from django.utils import timezone
from drf_spectacular.utils import OpenApiParameter, extend_schema
from msgspec import UNSET, Meta, Struct, UnsetType
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts.auth.bearer import caller
from accounts.models import User
from foundation.http import json_api, rate_limits
from foundation.refusals import Refusal
from games import topics
from games.play import moves, refused_moves
from games.queries import match_state
from games.queries.schemas import MatchState
from games.rules.contract import Action

MAX_BATCH = 100

Turn = Annotated[int, Meta(ge=0, le=10**9)]


class TurnsQuery(Struct):
    wait: Annotated[float, Meta(ge=0)] = 0
    events: bool = False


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

    @extend_schema(
        summary="The matches that await my move, soonest deadline first",
        parameters=[
            OpenApiParameter(
                "wait", {"type": "number", "minimum": 0}, description="With none, wait this many seconds (at most 60)."
            ),
            OpenApiParameter("events", bool, description="Add each match's events of the current round."),
            json_api.PAGE_PARAMETER,
        ],
        responses=json_api.page_of(MatchState),
    )
    def get(self, request: Request) -> HttpResponse:
        query, player = json_api.read_query(request, TurnsQuery), caller(request)
        found = match_state.inbox(player.pk, json_api.page_start(request), json_api.PAGE_SIZE + 1)
        states = found[: json_api.PAGE_SIZE]
        if states:
            rate_limits.forgive("empty_polls", player)  # a bot with games to play may poll as eagerly as it likes
        else:
            rate_limits.spend("empty_polls", player, request)
            rate_limits.hold_within_limit(request, player, topics.of_inbox(player.pk), query.wait)
        if query.events:
            match_state.add_round_events(states)
        return json_api.page_response(request, states, has_more=len(found) > json_api.PAGE_SIZE)


class MoveView(APIView):
    throttle_classes = []

    @extend_schema(
        summary="Make a move; 200 if the same one is already stored",
        request=NewMove,
        responses={201: MoveOutcome, 200: MoveOutcome},
    )
    def post(self, request: Request, id: str) -> HttpResponse:
        player, offer = caller(request), None
        try:
            move = json_api.read_body(request, NewMove)
            offer = moves.SubmittedMove(player.pk, id, move.turn, move.action)
            status = moves.submit_move(*offer, timezone.now())
        except Refusal as refusal:
            raise _noted(player, offer, refusal) from None
        return json_api.json_response(MoveOutcome(status), status)


class MovesView(APIView):
    throttle_classes = []

    @extend_schema(summary="Make up to 100 moves", request=MoveBatch, responses=MoveOutcomes)
    def post(self, request: Request) -> HttpResponse:
        player = caller(request)
        try:
            read = [_offer(player.pk, item) for item in _items(request)]
        except Refusal as refusal:
            raise _noted(player, None, refusal) from None
        if not read:
            rate_limits.spend("writes", player)
        submitted = iter(
            moves.submit_moves([one for one in read if isinstance(one, moves.SubmittedMove)], timezone.now())
        )
        outcomes = [one if isinstance(one, Refusal) else next(submitted) for one in read]
        refused = {
            index: (offer if isinstance(offer := read[index], moves.SubmittedMove) else None, outcome)
            for index, outcome in enumerate(outcomes)
            if isinstance(outcome, Refusal)
        }
        for index, answer in zip(refused, refused_moves.note(player, refused.values(), timezone.now()), strict=True):
            outcomes[index] = answer
        return _batch_response(outcomes)


def _items(request: Request) -> list[Any]:
    items = json_api.read_body(request, _UnreadBatch).moves
    if len(items) > MAX_BATCH:
        raise Refusal(400, "too_many_moves", f"A batch holds at most {MAX_BATCH} moves, not {len(items)}.")
    return items


def _offer(player_id: int, item: object) -> moves.SubmittedMove | Refusal:
    try:
        move = json_api.read_value(item, BatchedMove)
    except Refusal as refusal:
        return refusal
    return moves.SubmittedMove(player_id, move.match, move.turn, move.action)


def _noted(player: User, offer: moves.SubmittedMove | None, refusal: Refusal) -> Refusal:
    return refused_moves.note(player, [(offer, refusal)], timezone.now())[0]


def _batch_response(outcomes: list[int | Refusal]) -> HttpResponse:
    throttled = [outcome for outcome in outcomes if isinstance(outcome, Refusal) and outcome.status == 429]
    if throttled and len(throttled) == len(outcomes):
        raise throttled[0]
    response = json_api.json_response(MoveOutcomes([_outcome(outcome) for outcome in outcomes]))
    if throttled:
        response["Retry-After"] = str(throttled[0].retry_after)
    return response


def _outcome(outcome: int | Refusal) -> MoveOutcome:
    return MoveOutcome(outcome.status, **outcome.body()) if isinstance(outcome, Refusal) else MoveOutcome(outcome)
