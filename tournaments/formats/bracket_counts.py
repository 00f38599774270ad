"""How many tables each round of a bracket has, by arithmetic alone.

`shapes.plan` gives the same, but builds every table, which takes seconds for a large field. A test holds the two equal.
"""

from collections import Counter

from tournaments.formats.seats import table_counts
from tournaments.formats.values import Stage

# How many tables of each size. A bye is a table of one.
Counts = Counter[int]


def rounds_of(stage: Stage, players: int) -> list[Counts]:
    """For two players or more, ending with the final. A second final is not listed."""
    if stage.table_size == 2:
        return _two_seats(players, double=stage.format == "double_elimination")
    if stage.format == "knockout":
        return _knockout(stage, players)
    return _double_elimination(stage, players)


def may_reset(stage: Stage, final: Counts) -> bool:
    return stage.format == "double_elimination" and stage.reset and 2 in final


def _two_seats(players: int, double: bool) -> list[Counts]:
    depth = (players - 1).bit_length()
    half = 2 ** (depth - 1)
    matches = [players - half] + [half >> level for level in range(1, depth)]
    if double:
        matches += [0] * (depth - 1) + [1]
    if double and depth > 1:
        # The first round's losers play each other, unless a bye has left one without an opponent.
        lower = [max(0, matches[0] - half // 2), min(matches[0], half // 2)]
        for level in range(2, depth):
            lower += [half >> level] * 2
        for step, count in enumerate(lower, 1):
            matches[step] += count
    rounds = [Counter({2: count}) for count in matches]
    rounds[0] += Counter({1: 2 * half - players})
    return rounds


def _knockout(stage: Stage, players: int) -> list[Counts]:
    rounds = []
    while players > stage.table_size:
        tables, players = _round(stage, players, stage.going_on)
        rounds.append(tables)
    return [*rounds, Counter([players])]


def _double_elimination(stage: Stage, players: int) -> list[Counts]:
    size, advance = stage.table_size, stage.going_on
    first, upper = _round(stage, players, min(advance, players - 1))
    rounds, lower, lower_seats = [first], players - upper, min(advance, size - advance)
    while upper > advance or lower > lower_seats:
        upper_tables: Counts = Counter()
        lower_tables: Counts = Counter()
        staying_up = upper
        if upper > advance:
            upper_tables, staying_up = _round(stage, upper, advance)
        going_on = lower_seats if staying_up == upper and lower <= size else advance
        if lower > going_on:
            lower_tables, lower = _round(stage, lower, going_on)
        upper, lower = staying_up, lower + upper - staying_up
        rounds.append(upper_tables + lower_tables)
    return [*rounds, Counter([upper + lower])]


def _round(stage: Stage, players: int, advance: int) -> tuple[Counts, int]:
    """The tables, and how many players go on."""
    tables = table_counts(players, stage.table_size, advance + 1)
    byes = players - sum(size * count for size, count in tables.items())
    return tables + Counter({1: byes}), byes + advance * tables.total()
