"""How many tables, who has met whom, and who sits where."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import TypeVar

from tournaments.formats.table_results import POINT, rotations
from tournaments.formats.values import Entrant, Player, Reason, Round

Item = TypeVar("Item")

# One pair that should be apart outweighs any number of repeats.
APART = 10**9


def table_counts(players: int, most: int, least: int = 2) -> Counter[int]:
    """How many tables of each size: as few as fit, differing by at most one. Whoever is left over has a bye."""
    tables = -(-players // most)
    if not tables or tables * least > players:
        return +Counter({most: players // most})
    size, larger = divmod(players, tables)
    return +Counter({size + 1: larger, size: tables - larger})


def table_sizes(players: int, most: int, least: int = 2) -> list[int]:
    """The same as a list, largest first."""
    return list(table_counts(players, most, least).elements())


def fewest_shared_pairs(sizes: Sequence[int], byes: int = 0) -> int:
    """Pairs that any two rounds must have in common, because a table has more players than there are tables."""
    places = len(sizes) + byes
    spreads = (divmod(size, places) for size in sizes)
    return sum(extra * each + places * each * (each - 1) // 2 for each, extra in spreads)


def snake(seeded: Sequence[Item], tables: int) -> list[list[Item]]:
    """Spread the seeds over the tables in snake order: 1, 8, 9, 16 / 2, 7, 10, 15 / …"""
    dealt: list[list[Item]] = [[] for _ in range(tables)]
    for at, item in enumerate(seeded):
        row, column = divmod(at, tables)
        dealt[tables - 1 - column if row % 2 else column].append(item)
    return dealt


class Clashes:
    """What it costs to seat two players together: `APART` if they share a label, plus their meetings squared."""

    def __init__(self, entrants: Iterable[Entrant] = (), rounds: Iterable[Round] = ()) -> None:
        self.labels = {entrant.id: frozenset(entrant.apart) for entrant in entrants if entrant.apart}
        self.met: defaultdict[Player, dict[Player, int]] = defaultdict(dict)
        for played in rounds:
            for table in played.tables:
                if not (table.matches and all(match.void for match in table.matches)):
                    self.meet(table.players)

    def meet(self, players: Sequence[Player]) -> None:
        for a, b in combinations(players, 2):
            self.met[a][b] = self.met[b][a] = self.met[a].get(b, 0) + 1

    def against(self, player: Player, others: Iterable[Player], but: Player | None = None) -> int:
        met, mine, cost = self.met[player], self.labels.get(player), 0
        for other in others:
            if other != but and other != player:
                if other in met:
                    cost += met[other] ** 2
                if mine and not mine.isdisjoint(self.labels.get(other, ())):
                    cost += APART
        return cost

    def within(self, players: Sequence[Player]) -> int:
        return sum(self.against(player, players[:at]) for at, player in enumerate(players))

    def reasons(self, players: Sequence[Player]) -> list[Reason]:
        costs = {(a, b): self.against(a, (b,)) for a, b in combinations(players, 2)}
        apart = [Reason("not_kept_apart", pair) for pair, cost in costs.items() if cost >= APART]
        return apart + [Reason("repeat", pair) for pair, cost in costs.items() if cost % APART]


class SeatHistory:
    """Who has sat in which seat. A player is owed first seat for 1/n of each match at a table of n."""

    def __init__(self, rounds: Iterable[Round] = ()) -> None:
        self.owed: Counter[Player] = Counter()
        self.taken: Counter[tuple[Player, int]] = Counter()
        for played in rounds:
            for table in played.tables:
                for order in [match.players for match in table.matches] or rotations(table.players, 1):
                    self.sit(order)

    def sit(self, order: Sequence[Player]) -> None:
        self.owed[order[0]] -= POINT
        for seat, player in enumerate(order):
            self.owed[player] += POINT // len(order)
            self.taken[player, seat] += 1

    def order(self, players: Sequence[Player], matches: int = 1) -> tuple[Player, ...]:
        """The seats that start an extra match go to those most owed; each other seat to whoever has had it least."""
        waiting = sorted(players, key=lambda player: (self.taken[player, 0], -self.owed[player]))
        starters = matches % len(players)
        order, waiting = waiting[:starters], waiting[starters:]
        while waiting:
            order.append(min(waiting, key=lambda player: self.taken[player, len(order)]))
            waiting.remove(order[-1])
        return tuple(order)


def keep_apart(tables: list[list[Player]], clashes: Clashes, reach: int = 32) -> None:
    """Separate players who share a label, by swaps within a seeding row, nearest table first. Top seeds stay."""
    if not clashes.labels:
        return
    for at, table in enumerate(tables):
        nearest = sorted(range(max(0, at - reach), min(len(tables), at + reach + 1)), key=lambda to: abs(to - at))
        for row in range(1, len(table)):
            for other in (tables[to] for to in nearest if to != at and row < len(tables[to])):
                a, b = table[row], other[row]
                if not (here := clashes.against(a, table)):
                    break
                if clashes.against(a, other, b) + clashes.against(b, table, a) < here + clashes.against(b, other):
                    table[row], other[row] = b, a
