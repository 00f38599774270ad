"""Taking moves. A move is checked against the seat's stored legal list and stored; the referee applies it."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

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

# A CASE, so that PostgreSQL finds the seat by its match, and does not read through the index of all awaited seats.
_OPEN_TURN = "CASE WHEN action IS NULL AND left_at IS NULL THEN turn END"

# The turn is checked under the row's lock: that is what lets only one of a move and its timeout win.
# An action is a flat JSON object, so if its text is part of the legal list's, it is one of the list's items.
_STORE_ONE = f"""
    UPDATE games_liveseat SET action = %s, due_since = %s
    WHERE match_id = %s AND player_id = %s AND {_OPEN_TURN} = %s AND replace(legal, %s, '') <> legal
    RETURNING match_id, player_id, turn
"""
_ACTION_SENT = f"%s::jsonb ->> (match_id || ' ' || player_id || ' ' || {_OPEN_TURN})"
_STORE_MANY = f"""
    UPDATE games_liveseat SET action = {_ACTION_SENT}, due_since = %s
    WHERE id = ANY(ARRAY(
        SELECT id FROM games_liveseat WHERE match_id = ANY(%s) AND strpos(legal, {_ACTION_SENT}) > 0
        ORDER BY id FOR UPDATE
    ))
    RETURNING match_id, player_id, turn
"""
_AWAITED = f"""
    SELECT seat.match_id, seat.player_id, seat.turn, seat.legal, terms.game, terms.rules
    FROM games_liveseat seat JOIN games_match terms ON terms.id = seat.match_id
    WHERE seat.match_id = ANY(%s) AND seat.player_id = ANY(%s) AND {_OPEN_TURN} IS NOT NULL
"""

_TurnKey = tuple[str, int, int]  # match, player and turn


class SubmittedMove(NamedTuple):
    player_id: int
    match_id: str
    turn: int
    action: Action

    @property
    def key(self) -> _TurnKey:
        return self.match_id, self.player_id, self.turn


class _AwaitedSeat(NamedTuple):
    match_id: str
    player_id: int
    turn: int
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
    outcomes: dict[int, int | Refusal] = {}

    def unanswered() -> dict[int, SubmittedMove]:
        return {index: move for index, move in enumerate(moves) if index not in outcomes}

    # Most moves are copied from the legal list, and need no query but the one that stores them.
    # On SQLite that query would make a refused move wait for the write lock, and reading first costs little.
    if connection.vendor == "postgresql":
        outcomes |= dict.fromkeys(_store_listed(unanswered(), now), STORED)
    if rest := unanswered():
        legal, illegal = _check(rest)
        outcomes |= illegal
        outcomes |= dict.fromkeys(_store_listed(legal, now), STORED)
    if rest := unanswered():
        outcomes.update(zip(rest, _explain_all(list(rest.values())), strict=True))
    return [outcomes[index] for index in range(len(moves))]


def _check(moves: dict[int, SubmittedMove]) -> tuple[dict[int, SubmittedMove], dict[int, Refusal]]:
    """Of the moves that are awaited: the legal ones, spelt as in the legal list, and refusals for the others."""
    match_ids = [move.match_id for move in moves.values()]
    player_ids = list({move.player_id for move in moves.values()})
    seats = [_AwaitedSeat(*columns) for columns in sql.fetch(_AWAITED, [match_ids, player_ids])]
    awaited = {(seat.match_id, seat.player_id, seat.turn): seat for seat in seats}
    legal, illegal = {}, {}
    for index, move in moves.items():
        if (seat := awaited.get(move.key)) is None:
            continue
        listed = msgspec.json.decode(seat.legal)
        if action := find_action(rules_of(seat.game, seat.rules).canonical(move.action), listed):
            legal[index] = move._replace(action=action)
            del awaited[move.key]
        else:
            detail = _("That action is not open to you in turn %(turn)d.") % {"turn": move.turn}
            illegal[index] = Refusal(422, "illegal_action", detail, legal=listed)
    return legal, illegal


@ahead_of_other_writers()
def _store_listed(moves: dict[int, SubmittedMove], now: datetime) -> list[int]:
    """Store the first move for each turn, if it is awaited and spelt as in the legal list. Gives their indexes."""
    first_index: dict[_TurnKey, int] = {}
    for index, move in moves.items():
        first_index.setdefault(move.key, index)
    to_store = [moves[index] for index in first_index.values() if isinstance(moves[index].action, dict)]
    if not to_store:
        return []
    if len(to_store) == 1:
        stored = _store_one(to_store[0], now)
    elif connection.vendor == "postgresql":
        stored = _store_many(to_store, now)
    else:
        with transaction.atomic():
            stored = [key for move in to_store for key in _store_one(move, now)]
    if stored:
        hint("games.resolve_turns")
    return [first_index[key] for key in stored]


def _store_one(move: SubmittedMove, now: datetime) -> list[_TurnKey]:
    action = sql.to_json(move.action)
    return sql.fetch(_STORE_ONE, [action, now.timestamp(), move.match_id, move.player_id, move.turn, action])


def _store_many(moves: list[SubmittedMove], now: datetime) -> list[_TurnKey]:
    actions = sql.to_json({f"{move.match_id} {move.player_id} {move.turn}": sql.to_json(move.action) for move in moves})
    return sql.fetch(_STORE_MANY, [actions, now.timestamp(), [move.match_id for move in moves], actions])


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
