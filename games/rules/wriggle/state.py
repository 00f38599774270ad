"""The full state of a Wriggle match, secret choices included."""

from math import inf

from msgspec import Struct

from games.rules.contract import Result, Seat, ranks_of

EELS, SNAKES = 51, 17
LAST_ROUND = 30
LIMITS = {2: 6, 3: 7, 4: 9, 5: 11, 6: 13, 7: 15, 8: 17}


class State(Struct, frozen=True, array_like=True):
    target: int
    limit: int
    scores: tuple[int, ...]
    busts: tuple[int, ...]
    round: int = 0
    over: bool = False
    grab: int = 0  # from 0 in each round
    leader: Seat = 0
    snakes: int = 0  # in the centre
    eels: tuple[int, ...] = ()  # in front of each seat
    gained: tuple[int, ...] = ()  # scored in this round
    withdrew_in: tuple[int | None, ...] = ()  # the grab of this round
    chosen: tuple[int | None, ...] = ()

    def is_in(self, seat: Seat) -> bool:
        return not self.over and self.withdrew_in[seat] is None

    def bag(self) -> tuple[int, int]:
        return EELS - sum(self.eels), SNAKES - self.snakes

    def standing(self) -> Result:
        stayed = [grab if self.over and grab is not None else inf for grab in self.withdrew_in]
        ranks = ranks_of(list(zip(self.scores, stayed, strict=True)))
        return Result(ranks, self.scores, tuple(-count for count in self.busts))


def largest_grab(seats: int) -> int:
    return 6 if seats == 2 else 4
