"""An expert's move is held back, so that the time of its reply says nothing of its hand.

How long it thinks depends on its cards. So its move is stored unseen, and played after a wait that follows only the
server's recent speed. The worker is free meanwhile.
"""

from collections import deque
from collections.abc import Sequence
from datetime import datetime

import msgspec
from msgspec import Struct

from foundation.db import sql
from foundation.db.sqlite.writers import ahead_of_other_writers
from games.play.moves import SubmittedMove
from games.rules.contract import Action

WAITS = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6)  # seconds; coarse steps, so that a change of wait is rare and says little
MARGIN = 3  # the wait is at least so many times the length of a slow run
REMEMBERED = 50  # runs

_HOLD = "UPDATE games_liveseat SET held_move = %s WHERE match_id = %s AND player_id = %s AND turn = %s"


class HeldMove(Struct, frozen=True):
    turn: int
    action: Action
    until: float

    def is_due(self, now: datetime) -> bool:
        # If it is further off than any wait, the system clock was set back.
        return not 0 < self.until - now.timestamp() <= 2 * WAITS[-1]


class Pace:
    """How long this process's runs of thought have lately taken."""

    def __init__(self) -> None:
        self._runs: deque[float] = deque(maxlen=REMEMBERED)

    def wait_for(self, seconds: float) -> float:
        """The wait from the start of a run. The run's own `seconds` count only if they overran the usual wait."""
        # The slowest tenth is left out: a process's first thoughts also build the experts' tables.
        slow = sorted(self._runs)[(len(self._runs) - 1) * 9 // 10] if self._runs else 0
        self._runs.append(seconds)
        needed = max(MARGIN * slow, seconds)
        return next((wait for wait in WAITS if wait >= needed), WAITS[-1])


@ahead_of_other_writers()  # every table's house bots wait for it
def hold(moves: Sequence[SubmittedMove], until: float) -> None:
    for move in moves:
        held = msgspec.json.encode(HeldMove(move.turn, move.action, until)).decode()
        sql.fetch(_HOLD, [held, move.match_id, move.player_id, move.turn])


def held_for(turn: int, stored: str | None) -> HeldMove | None:
    """The seat's held move for this turn. The one from its last turn is never cleared."""
    if stored is None:
        return None
    held = msgspec.json.decode(stored, type=HeldMove)
    return held if held.turn == turn else None
