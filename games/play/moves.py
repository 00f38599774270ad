"""Taking moves. A move is checked against the seat's stored legal list and stored; the referee applies it."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

import msgspec
from django.db import connection, transaction
from django.utils.translation import gettext as _

from foundation.db import sql
from foundation.jobs.hints import hint
from foundation.refusals import Refusal
from games.catalogue import rules_of
from games.models import Archive, LiveSeat, LiveStep, Match, Seat, Status
from games.queries.match_state import match_with_id
from games.referee import history
from games.referee.history import Step
from games.rules.contract import Action, find_action

STORED, REPEATED = 201, 200

_AWAITED = """
    SELECT seat.match_id, seat.player_id, seat.turn, seat.id, seat.legal, terms.game, terms.rules
    FROM games_liveseat seat JOIN games_match terms ON terms.id = seat.match_id
    WHERE seat.match_id = ANY(%s) AND seat.turn IS NOT NULL AND seat.action IS NULL AND seat.player_id = ANY(%s)
"""
# The conditions are checked again under the row's lock: that is what lets only one of a move and its timeout win.
_STORE_ONE = """
    UPDATE games_liveseat SET action = %s, due_since = %s
    WHERE id = %s AND turn = %s AND action IS NULL AND left_at IS NULL RETURNING id
"""
_STORE_MANY = """
    UPDATE games_liveseat SET action = %s::jsonb -> id::text ->> 'action', due_since = %s
    WHERE id = ANY(ARRAY(SELECT id FROM games_liveseat WHERE id = ANY(%s) ORDER BY id FOR UPDATE))
        AND turn = (%s::jsonb -> id::text ->> 'turn')::integer AND action IS NULL AND left_at IS NULL
    RETURNING id
"""


class SubmittedMove(NamedTuple):
    player_id: int
    match_id: str
    turn: int
    action: Action


def submit_move(player_id: int, match_id: str, turn: int, action: Action, now: datetime) -> int:
    """STORED or REPEATED. Repeating the call changes nothing."""
    [outcome] = submit_moves([SubmittedMove(player_id, match_id, turn, action)], now)
    if isinstance(outcome, Refusal):
        raise outcome
    return outcome


def submit_moves(offers: Sequence[SubmittedMove], now: datetime) -> list[int | Refusal]:
    """An outcome for each offer, in order."""
    rows = sql.fetch(_AWAITED, [[o.match_id for o in offers], list({o.player_id for o in offers})])
    awaited = {(match_id, player_id, turn): rest for match_id, player_id, turn, *rest in rows}
    outcomes: dict[int, int | Refusal] = {}
    chosen: dict[int, sql.Row] = {}
    for index, offer in enumerate(offers):
        key = (offer.match_id, offer.player_id, offer.turn)
        if key not in awaited:
            continue
        seat_id, stored_legal, game, rules = awaited[key]
        legal = msgspec.json.decode(stored_legal)
        if action := find_action(rules_of(game, rules).canonical(offer.action), legal):
            chosen[index] = {"id": seat_id, "turn": offer.turn, "action": sql.to_json(action)}
            del awaited[key]
        else:
            detail = _("That action is not open to you in turn %(turn)d.") % {"turn": offer.turn}
            outcomes[index] = Refusal(422, "illegal_action", detail, legal=legal)
    if chosen:
        stored = _store(list(chosen.values()), now.timestamp())
        outcomes |= {index: STORED for index, move in chosen.items() if move["id"] in stored}
        hint("games.resolve_turns")
    return [outcomes.get(index) or _explain(offer) for index, offer in enumerate(offers)]


def _store(moves: list[sql.Row], now: float) -> set[int]:
    if len(moves) == 1:
        rows = _store_one(moves[0], now)
    elif connection.vendor == "postgresql":
        by_seat = sql.to_json({move["id"]: move for move in moves})
        rows = sql.fetch(_STORE_MANY, [by_seat, now, [move["id"] for move in moves], by_seat])
    else:
        with transaction.atomic():
            rows = [row for move in moves for row in _store_one(move, now)]
    return {seat_id for (seat_id,) in rows}


def _store_one(move: sql.Row, now: float) -> list[Any]:
    return sql.fetch(_STORE_ONE, [move["action"], now, move["id"], move["turn"]])


def _explain(offer: SubmittedMove) -> int | Refusal:
    """Why a move was not stored. It may be there already, even if the match has moved on or ended."""
    try:
        match = match_with_id(offer.match_id)
    except Refusal as refusal:
        return refusal
    seat = match.seats.filter(player_id=offer.player_id).first()
    if seat is None:
        return Refusal(403, "not_seated", _("You have no seat in this match."))
    earlier = _earlier_move(seat, offer.turn)
    if earlier is None or earlier.action is None or not earlier.is_own_move:
        return Refusal(409, "not_your_turn", _why_not_awaited(match, seat, offer.turn, earlier))
    if find_action(rules_of(match.game, match.rules).canonical(offer.action), [earlier.action]):
        return REPEATED
    return Refusal(
        409, "already_moved", _("You have already made another move in turn %(turn)d.") % {"turn": offer.turn}
    )


def _earlier_move(seat: Seat, turn: int) -> Step | None:
    """Check the seat, the steps, then the archive: the referee moves it in that order."""
    if stored := LiveSeat.objects.filter(pk=seat.pk, turn=turn).values_list("action", flat=True).first():
        return Step(turn, seat.number, msgspec.json.decode(stored))
    applied = LiveStep.objects.filter(match_id=seat.match_id, turn=turn).exclude(step="").values_list("step", flat=True)
    steps = [msgspec.json.decode(step, type=Step) for step in applied]
    if not steps and (archive := Archive.objects.filter(pk=seat.match_id).first()):
        steps = history.unpack(archive.steps)
    return next((step for step in steps if (step.turn, step.seat) == (turn, seat.number) and step.action), None)


def _why_not_awaited(match: Match, seat: Seat, turn: int, stand_in: Step | None) -> str:
    if stand_in:
        return _("A stand-in has already played turn %(turn)d for you.") % {"turn": turn}
    if match.status == Status.WAITING:
        return _("This match has not started yet.")
    if match.is_over:
        return _("This match is over.")
    if seat.forfeit:
        return _("You have left this match.")
    return _("Turn %(turn)d does not await your move.") % {"turn": turn}
