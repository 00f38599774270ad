"""How a slow match goes for people who look in once or twice a day: a quick, seeded simulation of one table.

It counts turns and plays no cards. Everyone lives in one time zone, and nobody sets quiet hours or leaves standing
orders. `benchmarks/pace.py` sends the same visitors through the real site, and prints this estimate beside the result.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from math import inf
from random import Random

from games.clocks.misses import MISSES_TO_FORFEIT

HOUR, DAY = 3_600, 86_400

Habit = tuple[tuple[int, int], ...]  # for each visit of the day, the hours between which it falls
TWICE_A_DAY: Habit = ((7, 9), (18, 23))
ONCE_A_DAY: Habit = ((18, 23),)
SKIPPED = 0.1  # of the visits

# A pace suits people if it stays under all of these.
MOST_MISSED, MOST_FORFEITED, MOST_STOPPED = 0.10, 0.02, 0.05

MOST_TABLES, FEWEST_TABLES, MOST_TURNS = 500, 20, 12_000  # for one estimate
STEADINESS = 2  # of a match's length; fitted to the three games


@dataclass(frozen=True)
class TableTerms:
    """Times are in seconds. Without a limit, `limit` and `bank` are infinite."""

    seats: int
    turns: float  # for each seat, on average
    together: bool  # all seats choose at once
    per_turn: int
    limit: float
    bank: float


@dataclass(frozen=True)
class Pace:
    missed: float  # share of turns that ran out on the turn clock
    absent: float  # share of seats forfeited by missing turns
    out_of_time: float  # share of seats forfeited by emptying the bank
    stopped: float  # share of matches stopped by the limit
    lengths: tuple[float, ...]  # of the simulated matches, shortest first

    @property
    def forfeited(self) -> float:
        return self.absent + self.out_of_time

    @property
    def clock_is_too_short(self) -> bool:
        return self.missed >= MOST_MISSED or (self.forfeited >= MOST_FORFEITED and self.absent > self.out_of_time)

    @property
    def limit_is_too_short(self) -> bool:
        return self.stopped >= MOST_STOPPED or (self.forfeited >= MOST_FORFEITED and self.absent <= self.out_of_time)

    @property
    def suits(self) -> bool:
        return not (self.clock_is_too_short or self.limit_is_too_short)

    def slowest_of(self, matches: int) -> float:
        """The median length of a round that waits for this many matches."""
        quantile: float = 0.5 ** (1 / matches)
        return self.lengths[round(quantile * (len(self.lengths) - 1))]


def visit_times(habit: Habit, random: Random) -> Iterator[float]:
    """One person's visits, in seconds since a midnight of theirs."""
    for day in count():
        for earliest, latest in habit:
            if random.random() >= SKIPPED:
                yield day * DAY + random.uniform(earliest, latest) * HOUR


@lru_cache(maxsize=256)
def estimate(terms: TableTerms, habit: Habit) -> Pace:
    random = Random(0)
    tables = max(FEWEST_TABLES, min(MOST_TABLES, int(MOST_TURNS / (terms.turns * terms.seats))))
    seats, lengths = [], []
    for _ in range(tables):
        table = [_Seat(terms, visit_times(habit, random)) for _ in range(terms.seats)]
        lengths.append(_play(terms, table, random))
        seats += table
    return Pace(
        missed=sum(seat.missed for seat in seats) / sum(seat.turns for seat in seats),
        absent=sum(seat.is_absent for seat in seats) / len(seats),
        out_of_time=sum(seat.is_out_of_time for seat in seats) / len(seats),
        stopped=sum(length >= terms.limit for length in lengths) / tables,
        lengths=tuple(sorted(lengths)),
    )


class _Seat:
    def __init__(self, terms: TableTerms, visits: Iterator[float]) -> None:
        self.per_turn, self.bank = terms.per_turn, terms.bank
        self.visits, self.next_visit = visits, -inf
        self.turns = self.missed = self.missed_in_a_row = 0
        self.is_out_of_time = False

    @property
    def is_absent(self) -> bool:
        return self.missed_in_a_row >= MISSES_TO_FORFEIT

    @property
    def is_playing(self) -> bool:
        return not (self.is_absent or self.is_out_of_time)

    def take_turn(self, opened: float) -> float:
        """Says when it is over. Whoever is at the table as it opens moves at once."""
        while self.next_visit < opened:
            self.next_visit = next(self.visits)
        self.turns += 1
        allowed = min(self.per_turn, self.bank)
        if self.next_visit <= opened + allowed:
            self.bank -= self.next_visit - opened
            self.missed_in_a_row = 0
            return self.next_visit
        if self.bank <= self.per_turn:
            self.is_out_of_time = True
        else:
            self.missed += 1
            self.missed_in_a_row += 1
        self.bank -= allowed
        return opened + allowed


def _play(terms: TableTerms, table: list[_Seat], random: Random) -> float:
    """Says how long the match took."""
    started = now = random.uniform(0, DAY)
    turns_each = random.gammavariate(terms.turns * STEADINESS, 1 / STEADINESS)
    turns = turns_each if terms.together else turns_each * terms.seats
    for turn in range(max(1, round(turns))):
        if now - started >= terms.limit or sum(seat.is_playing for seat in table) < 2:
            break
        movers = table if terms.together else [table[turn % terms.seats]]
        now = max((seat.take_turn(now) for seat in movers if seat.is_playing), default=now)
    return min(now - started, terms.limit)
