"""Who plays whom, in which seats and on which deal."""

from functools import lru_cache
from hashlib import sha256
from math import gcd
from random import Random

from msgspec import Struct

from games.rules.contract import Options, Seat


class Contest(Struct, frozen=True):
    """Each deal is played as many times as there are bots, so that every bot plays it once from every seat."""

    game: str
    bots: tuple[str, ...]  # an entrant is an index into these
    matches: int
    options: Options = {}
    seed: int = 0
    patience: float = 10  # seconds that an author's bot may take over a move; 0 for ever
    seats: int | None = None  # makes it a league; without it, all the bots share one table
    all_events: bool = False  # an author's bot gets the whole match's events, and not only the round's

    @property
    def is_league(self) -> bool:
        return self.seats is not None

    @property
    def table_size(self) -> int:
        return len(self.bots) if self.seats is None else self.seats

    def deal_of(self, number: int) -> int:
        return number // len(self.bots)

    def seed_of(self, number: int) -> str:
        return sha256(f"arena:{self.seed}:{self.deal_of(number)}".encode()).hexdigest()

    def entrant_at(self, number: int, seat: Seat) -> int:
        """The bots stand in a ring, and each match of a deal seats a different run of neighbours."""
        field = len(self.bots)
        if not self.is_league:
            return (seat + number) % field
        # Runs follow each other end to end, so that a deal that is cut short still treats the bots evenly.
        nth = number % field
        start = nth * self.table_size + nth * gcd(field, self.table_size) // field
        return _ring(field, self.seed_of(number))[(start + seat) % field]

    def entrants_of(self, number: int) -> list[int]:
        return [self.entrant_at(number, seat) for seat in range(self.table_size)]

    def names_of(self, number: int) -> list[str]:
        return [self.bots[entrant] for entrant in self.entrants_of(number)]


@lru_cache(maxsize=4)
def _ring(field: int, seed: str) -> list[int]:
    return Random(f"{seed}:ring").sample(range(field), field)
