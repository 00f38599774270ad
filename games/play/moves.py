"""Taking moves. A move is checked against the seat's stored legal list and stored; the referee applies it."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

import msgspec
from django.db import connection, transaction
from django.utils.translation import gettext as _

from foundation.db import sql
from foundation.db.sqlite.writers import ahead_of_other_writers
from foundation.jobs.hints import hint
from foundation.refusals import Refusal
from games.catalogue import rules_of
from games.models import Match, Seat, Status
from games.play import earlier_moves
from games.play.earlier_moves import SeatTurn
from games.queries.match_state import no_such_match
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
# An action is a flat JSON object, so if its text is part of the legal list's, it is one of the list's items.
_STORE_IF_LISTED = """
    UPDATE games_liveseat SET action = %s, due_since = %s
    WHERE match_id = %s AND player_id = %s AND turn = %s AND action IS NULL AND left_at IS NULL
        AND replace(legal, %s, '') <> legal
    RETURNING id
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


class _AwaitedSeat(NamedTuple):
    match_id: str
    player_id: int
    turn: int
    id: int
    legal: str
    game: str
    rules: int


def submit_move(player_id: int, match_id: str, turn: int, action: Action, now: datetime) -> int:
    """STORED or REPEATED. Repeating the call changes nothing."""
    [outcome] = submit_moves([SubmittedMove(player_id, match_id, turn, action)], now)
    if isinstance(outcome, Refusal):
        raise outcome
    return outcome


def submit_moves(moves: Sequence[SubmittedMove], now: datetime) -> list[int | Refusal]:
    """An outcome for each move, in order."""
    if len(moves) == 1 and _store_if_listed(moves[0], now):
        hint("games.resolve_turns")
        return [STORED]
    awaited = _awaited_seats(moves)
    outcomes: dict[int, int | Refusal] = {}
    chosen: dict[int, sql.Row] = {}
    for index, move in enumerate(moves):
        key = (move.match_id, move.player_id, move.turn)
        if (seat := awaited.get(key)) is None:
            continue
        legal = msgspec.json.decode(seat.legal)
        if action := find_action(rules_of(seat.game, seat.rules).canonical(move.action), legal):
            chosen[index] = {"id": seat.id, "turn": move.turn, "action": sql.to_json(action)}
            del awaited[key]
        else:
            detail = _("That action is not open to you in turn %(turn)d.") % {"turn": move.turn}
            outcomes[index] = Refusal(422, "illegal_action", detail, legal=legal)
    if chosen:
        stored = _store(list(chosen.values()), now.timestamp())
        outcomes |= {index: STORED for index, row in chosen.items() if row["id"] in stored}
        hint("games.resolve_turns")
    if unstored := {index: move for index, move in enumerate(moves) if index not in outcomes}:
        outcomes.update(zip(unstored, _explain_all(list(unstored.values())), strict=True))
    return [outcomes[index] for index in range(len(moves))]


@ahead_of_other_writers()
def _store_if_listed(move: SubmittedMove, now: datetime) -> bool:
    """Most moves come alone and are copied from the legal list. One query checks and stores such a move."""
    if not isinstance(move.action, dict):
        return False
    action = sql.to_json(move.action)
    values = [action, now.timestamp(), move.match_id, move.player_id, move.turn, action]
    return bool(sql.fetch(_STORE_IF_LISTED, values))


def _awaited_seats(moves: Sequence[SubmittedMove]) -> dict[tuple[str, int, int], _AwaitedSeat]:
    """By match, player and turn."""
    match_ids = [move.match_id for move in moves]
    player_ids = list({move.player_id for move in moves})
    seats = [_AwaitedSeat(*columns) for columns in sql.fetch(_AWAITED, [match_ids, player_ids])]
    return {(seat.match_id, seat.player_id, seat.turn): seat for seat in seats}


@ahead_of_other_writers()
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


def _explain_all(moves: list[SubmittedMove]) -> list[int | Refusal]:
    """Why each move was not stored, in the same few queries however many there are."""
    matches = Match.objects.in_bulk({move.match_id for move in moves})
    own_seats = Seat.objects.filter(match__in=matches, player__in={move.player_id for move in moves})
    seats = {(seat.match_id, seat.player_id): seat for seat in own_seats}
    turns = {}
    for index, move in enumerate(moves):
        if seat := seats.get((move.match_id, move.player_id)):
            turns[index] = SeatTurn(move.match_id, seat.number, move.turn)
    earlier = earlier_moves.find(turns.values())

    outcomes: list[int | Refusal] = []
    for index, move in enumerate(moves):
        if move.match_id not in matches:
            outcomes.append(no_such_match(move.match_id))
        elif index not in turns:
            outcomes.append(Refusal(403, "not_seated", _("You have no seat in this match.")))
        else:
            seat = seats[move.match_id, move.player_id]
            outcomes.append(_explain(move, matches[move.match_id], seat, earlier.get(turns[index])))
    return outcomes


def _explain(move: SubmittedMove, match: Match, seat: Seat, earlier: Step | None) -> int | Refusal:
    """The move may be there already, even if the match has moved on or ended."""
    if earlier is None or earlier.action is None or not earlier.is_own_move:
        return Refusal(409, "not_your_turn", _why_not_awaited(match, seat, move.turn, earlier))
    if find_action(rules_of(match.game, match.rules).canonical(move.action), [earlier.action]):
        return REPEATED
    detail = _("You have already made another move in turn %(turn)d.") % {"turn": move.turn}
    return Refusal(409, "already_moved", detail)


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
