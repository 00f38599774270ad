"""The shape of a knockout or double elimination, which depends only on the head count and the settings."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from tournaments.formats.seats import snake, table_sizes
from tournaments.formats.values import Slot, Source, Stage


class Node(Struct, frozen=True):
    """A table of the bracket, or with a single source, a bye."""

    slot: str
    step: int  # the stage's round, unless withdrawals empty an earlier one
    sources: tuple[Source, ...]
    advance: int


class Hope(NamedTuple):
    """A seat to fill, and the seed who would fill it if the better seed always won."""

    seed: int
    source: Source


@lru_cache(maxsize=32)
def plan(stage: Stage, players: int) -> tuple[Node, ...]:
    """Every table, in the order played. A `reset` table is listed although it may not be needed."""
    if players < 2:
        return ()
    builder = Builder(stage)
    seeds = [Hope(seed, Source(None, seed)) for seed in range(1, players + 1)]
    if stage.table_size == 2:
        builder.two_seats(seeds)
    elif stage.format == "knockout":
        builder.knockout(seeds)
    else:
        builder.double_elimination(seeds)
    return _without_gaps(builder.nodes)


def bracket_order(size: int) -> list[int]:
    """Seeds from the top of the drawing down, for a power of two: 1, 8, 4, 5, 2, 7, 3, 6."""
    order = [1]
    while len(order) < size:
        order = [seed for high in order for seed in (high, 2 * len(order) + 1 - high)]
    return order


class Builder:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.nodes: list[Node] = []
        self.tables: Counter[tuple[str, int]] = Counter()

    def add(self, side: str, step: int, hopes: Sequence[Hope], advance: int) -> list[Hope]:
        """Add a table, and give its finishers in order."""
        self.tables[side, step] += 1
        slot, hopes = str(Slot(side, step, self.tables[side, step])), sorted(hopes)
        self.nodes.append(Node(slot, step, tuple(hope.source for hope in hopes), advance))
        return [Hope(hope.seed, Source(slot, place)) for place, hope in enumerate(hopes, 1)]

    def final(self, step: int, hopes: Sequence[Hope]) -> None:
        finishers = self.add("final", step, hopes, 1)
        if self.stage.format == "double_elimination" and self.stage.reset and len(hopes) == 2:
            self.add("reset", step + 1, finishers, 1)

    def two_seats(self, seeds: list[Hope]) -> None:
        double = self.stage.format == "double_elimination"
        size = 1 << (len(seeds) - 1).bit_length()
        upper: list[Hope | None] = [seeds[seed - 1] if seed <= len(seeds) else None for seed in bracket_order(size)]
        dropped: list[list[Hope | None]] = []
        while len(upper) > (1 if double else 2):
            upper, losers = self._duels("upper" if double else "main", len(dropped) + 1, upper)
            dropped.append(losers)
        step = len(dropped)
        if double:
            lower, step = self._lower_duels(dropped)
            upper += lower
        self.final(step + 1, [hope for hope in upper if hope])

    def _duels(self, side: str, step: int, line: list[Hope | None]) -> tuple[list[Hope | None], list[Hope | None]]:
        """Pair neighbours. A gap is a bye in the first round; in the lower bracket the other player just moves on."""
        winners, losers = [], []
        for at in range(0, len(line), 2):
            hopes = [hope for hope in line[at : at + 2] if hope]
            finishers = self.add(side, step, hopes, 1) if len(hopes) == 2 or side != "lower" else hopes
            winners.append(finishers[0] if finishers else None)
            losers.append(finishers[1] if len(finishers) == 2 else None)
        return winners, losers

    def _lower_duels(self, dropped: list[list[Hope | None]]) -> tuple[list[Hope | None], int]:
        lower, step = dropped[0], 1
        for wave, losers in enumerate(dropped[1:]):
            lower, _ = self._duels("lower", step + 1, lower)
            # Each wave comes in from another direction, which puts rematches off.
            half = len(losers) // 2
            turned = losers[half:] + losers[:half]
            crossed = (losers[::-1], turned[::-1], turned, losers)[wave % 4]
            lower, _ = self._duels("lower", step + 2, [h for pair in zip(lower, crossed, strict=True) for h in pair])
            step += 2
        return lower, step

    def knockout(self, hopes: list[Hope]) -> None:
        step = 1
        while len(hopes) > self.stage.table_size:
            hopes, _ = self._round("main", step, hopes, self.stage.going_on)
            step += 1
        self.final(step, hopes)

    def double_elimination(self, upper: list[Hope]) -> None:
        size, advance = self.stage.table_size, self.stage.going_on
        upper, lower = self._round("upper", 1, upper, min(advance, len(upper) - 1))
        step, lower_seats = 2, min(advance, size - advance)
        while len(upper) > advance or len(lower) > lower_seats:
            dropped: list[Hope] = []
            if len(upper) > advance:
                upper, dropped = self._round("upper", step, upper, advance)
            going_on = lower_seats if not dropped and len(lower) <= size else advance
            if len(lower) > going_on:
                lower, _ = self._round("lower", step, lower, going_on)
            lower += dropped
            step += 1
        self.final(step, upper + lower)

    def _round(self, side: str, step: int, hopes: list[Hope], advance: int) -> tuple[list[Hope], list[Hope]]:
        """Snake into as few tables as fit. If one would put nobody out, fill the tables and rest the top seeds."""
        hopes, size = sorted(hopes), self.stage.table_size
        sizes = table_sizes(len(hopes), size, advance + 1)
        byes = len(hopes) - sum(sizes)
        going_on = [self.add(side, step, [hope], 1)[0] for hope in hopes[:byes]]
        missed = []
        for table in _without_rematches(snake(hopes[byes:], len(sizes))):
            finishers = self.add(side, step, table, advance)
            going_on += finishers[:advance]
            missed += finishers[advance:]
        return going_on, missed


def _without_rematches(tables: list[list[Hope]]) -> list[list[Hope]]:
    """Separate players who come from the same table, by swaps within a seeding row between nearby tables."""

    def fellows(hope: Hope, table: list[Hope], row: int) -> int:
        slot = hope.source.slot
        return sum(slot is not None and other.source.slot == slot for at, other in enumerate(table) if at != row)

    for at, table in enumerate(tables):
        for row in range(len(table) - 1, 0, -1):
            for other in tables[at + 1 : at + 9] + tables[max(0, at - 8) : at]:
                if not (here := fellows(table[row], table, row)):
                    break
                if row < len(other):
                    after = fellows(table[row], other, row) + fellows(other[row], table, row)
                    if after < here + fellows(other[row], other, row):
                        table[row], other[row] = other[row], table[row]
    return tables


def _without_gaps(nodes: list[Node]) -> tuple[Node, ...]:
    """Number the steps, and each side's levels, from 1 with none missing."""
    steps = {step: at for at, step in enumerate(sorted({node.step for node in nodes}), 1)}
    levels: dict[str, dict[int, int]] = {}
    names: dict[str | None, str] = {}
    renamed = []
    for node in sorted(nodes, key=lambda node: node.step):
        side, step, number = Slot.read(node.slot)
        seen = levels.setdefault(side, {})
        names[node.slot] = str(Slot(side, seen.setdefault(step, len(seen) + 1), number))
        sources = tuple(Source(names.get(source.slot), source.place) for source in node.sources)
        renamed.append(replace(node, slot=names[node.slot], step=steps[step], sources=sources))
    return tuple(renamed)
