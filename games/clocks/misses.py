"""How many missed turns a seat can still afford."""

from math import ceil

MISSES_TO_FORFEIT = 3  # in a row


def left(misses: int, per_turn: int, bank: float | None, running_turn: float | None) -> int:
    """How many more missed turns in a row forfeit the seat: fewer than the rule allows, if they empty its bank first.

    `running_turn` is the whole length of the turn whose clock is running, if one is.
    """
    allowed = MISSES_TO_FORFEIT - misses
    if bank is None:
        return allowed
    bank_after_the_next = bank - (running_turn or per_turn) - 1e-3
    return min(allowed, 1 + max(0, ceil(bank_after_the_next / per_turn)))
