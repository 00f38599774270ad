"""The arithmetic of a seat's clock. Times are Unix seconds."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

from msgspec import Meta, Struct

from accounts.availability.quiet_hours import Rest
from games.rules.contract import Game

NO_TURN_CLOCK = 0  # as `per_turn`: only the match's limit runs, and there are no time banks
SHORTEST_TURN = 5
LONGEST_TURN = 30 * 86_400
DEFAULT_TURN = 86_400
SHORTEST_TURN_WITH_REST = 3_600  # anyone playing to a faster clock is awake
BANK_WHEN_MOVING_TOGETHER = 0.75  # of the limit, so that whoever stalls forfeits while the others can still finish


class Clock(Struct):
    per_turn: Annotated[int, Meta(ge=SHORTEST_TURN, le=LONGEST_TURN)] = DEFAULT_TURN


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def stops_for_rest(per_turn: int, allows_rest: bool) -> bool:
    return allows_rest and per_turn >= SHORTEST_TURN_WITH_REST


def bank_share(game: Game[Any], seats: int) -> float:
    """Each seat's time bank, as a share of the match's limit. Seats that move in turn divide the limit between them."""
    return BANK_WHEN_MOVING_TOGETHER if game.seats_move_together else 1 / seats


def deadline(started: float, per_turn: int, bank: float | None, rest: Rest | None) -> float:
    """Quiet hours and vacations stop the turn clock. The bank runs on, so that a round keeps to its limit."""
    turn_ends = started + per_turn
    if rest:
        turn_ends = rest.deadline(moment(started), timedelta(seconds=per_turn)).timestamp()
    return turn_ends if bank is None else min(turn_ends, started + bank)


def earliest(*times: float | None) -> float | None:
    return min((time for time in times if time is not None), default=None)
