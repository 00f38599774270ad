"""Running totals that say how well the ratings have predicted, and whether some seats do better than others."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from ratings.engine.calibration import POINTS_PER_LOG_ODDS
from ratings.engine.update import Effect

BANDS = 10  # of the favourite's chance, from a half to one
COIN_LOSS = math.log(2)
SMALLEST_CHANCE = 1e-16


@dataclass
class Band:
    pairs: int = 0
    predicted: float = 0.0
    came_true: int = 0


@dataclass
class Accuracy:
    """Over every pair of different rank, each predicted before its match was learned."""

    pairs: int = 0
    loss: float = 0.0
    bands: list[Band] = field(default_factory=lambda: [Band() for _ in range(BANDS)])

    def add(self, winners_chance: float) -> None:
        self.pairs += 1
        self.loss -= math.log(winners_chance or SMALLEST_CHANCE)
        if winners_chance == 0.5:  # nobody was the favourite
            return
        favourite = winners_chance if winners_chance > 0.5 else 1 - winners_chance
        band = self.bands[int((favourite - 0.5) * 2 * BANDS) if favourite < 1 else -1]
        band.pairs += 1
        band.predicted += favourite
        band.came_true += winners_chance > 0.5

    def add_match(self, ranks: Sequence[int], effects: Sequence[Effect]) -> None:
        for mine, effect in zip(ranks, effects, strict=True):
            for theirs, chance in zip(ranks, effect.expected, strict=True):
                if mine < theirs:
                    self.add(chance)

    @property
    def log_loss(self) -> float:
        return self.loss / self.pairs if self.pairs else COIN_LOSS

    @property
    def calibration_error(self) -> float:
        """The mean gap between the favourite's chance and how often the favourite finished ahead."""
        return sum(abs(band.predicted - band.came_true) for band in self.bands) / max(self.pairs, 1)


@dataclass
class SeatRecord:
    """One seat at one size of table. A surplus is the share of opponents beaten, less the share expected."""

    matches: int = 0
    firsts: int = 0
    surplus: float = 0.0
    surplus_squared: float = 0.0

    def add(self, surplus: float, *, first: bool) -> None:
        self.matches += 1
        self.firsts += first
        self.surplus += surplus
        self.surplus_squared += surplus**2

    @property
    def advantage(self) -> float:
        """What the seat is worth, in rating points."""
        return in_points(self.surplus / self.matches)

    @property
    def margin(self) -> float:
        """Half the width of the advantage's 95% interval. One made-up extreme result widens it for a short record."""
        variance = (self.surplus_squared + 0.25) / self.matches - (self.surplus / self.matches) ** 2
        return in_points(1.96 * math.sqrt(variance / self.matches))


def in_points(surplus: float) -> float:
    # Near even odds, a chance moves a quarter as fast as its log-odds.
    return surplus * 4 * POINTS_PER_LOG_ODDS


@dataclass
class Tally:
    accuracy: Accuracy = field(default_factory=Accuracy)
    seats: dict[int, list[SeatRecord]] = field(default_factory=dict)  # by size of table

    def add_seats(self, ranks: Sequence[int], effects: Sequence[Effect]) -> None:
        size, ordered = len(ranks), sorted(ranks)
        if size not in self.seats:
            self.seats[size] = [SeatRecord() for _ in range(size)]
        for record, rank, effect in zip(self.seats[size], ranks, effects, strict=True):
            score = size - ordered.index(rank) - ordered.count(rank) / 2  # like `expected`, a half against oneself
            record.add((score - sum(effect.expected)) / (size - 1), first=rank == ordered[0])
