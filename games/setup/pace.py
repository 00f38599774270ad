"""How long a friendly match is likely to take."""

from dataclasses import dataclass
from typing import Any

from games.rules.chance import SeededChance
from games.rules.contract import Game, Options
from games.rules.position import Position

USUAL_SHARE = 0.25  # of the clock that a wait lasts: an assumption, which the page states


@dataclass(frozen=True)
class Pace:
    visits: int  # how often each player is needed
    likely: float  # seconds
    slowest: float  # if everyone uses their whole clock


def pace_of(game: Game[Any], seats: int, people: int, options: Options, per_turn: int) -> Pace:
    """`people` are the seats that keep a table waiting; house bots answer at once."""
    settled = game.settle(seats, options)
    sample, _events = Position.deal(game, seats, settled, SeededChance("0" * 64))
    visits = game.visits(seats, settled)
    waits = visits if len(sample.to_move) > 1 else visits * people  # those who move together wait together
    return Pace(max(1, round(visits)), waits * per_turn * USUAL_SHARE, waits * per_turn)
