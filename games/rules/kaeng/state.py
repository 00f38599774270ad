"""The full state of a Kaeng match, hidden cards included."""

from msgspec import Struct

from games.rules.contract import Result, Seat, ranks_of


class State(Struct, frozen=True, array_like=True):
    deals: int
    ante: int
    special_hands: bool
    scores: tuple[int, ...]
    pots_taken: tuple[int, ...]
    round: int = 0
    starter: Seat = 0
    mover: Seat | None = None  # None: no deal is being played
    discard_due: bool = False
    hands: tuple[tuple[str, ...], ...] = ()  # in canonical order, so that old and drawn cards look alike
    stock: tuple[str, ...] = ()  # top first
    discards: tuple[tuple[Seat, tuple[str, ...]], ...] = ()

    @property
    def pot(self) -> int:
        return self.ante * len(self.scores)

    def standing(self) -> Result:
        return Result(ranks_of(list(self.scores)), self.scores, self.pots_taken)
