"""A local search that seats one round: first without clashes, then with points as close as they can be."""

from bisect import bisect
from collections import Counter
from collections.abc import Mapping, Sequence
from random import Random

from tournaments.formats.seats import Clashes
from tournaments.formats.values import Player

NEAR = 8  # tables on either side in which a swap is looked for first


class Seating:
    """Tables in order of points. Their cost is the clashes, and then the squared distances from each table's mean."""

    def __init__(self, tables: Sequence[Sequence[Player]], clashes: Clashes, points: Mapping[Player, float]) -> None:
        self.clashes, self.points = clashes, points
        self.work = 0  # swaps weighed; limits are set in these, not in seconds, so that the answer never varies
        self.load(tables)

    def load(self, tables: Sequence[Sequence[Player]]) -> None:
        self.tables = [list(table) for table in tables]
        self.at = {player: at for at, table in enumerate(tables) for player in table}
        self.sums = [sum(self.points[player] for player in table) for table in tables]
        self.clash = {player: self.clashes.against(player, table) for table in tables for player in table}
        self.clashing = {player: None for player, cost in self.clash.items() if cost}
        self.total = sum(self.clash.values()) // 2
        self.spread = sum(self.points[player] ** 2 for player in self.at) - sum(
            total**2 / len(table) for total, table in zip(self.sums, tables, strict=True)
        )

    @property
    def cost(self) -> tuple[int, float]:
        return self.total, round(self.spread, 7)

    def clash_change(self, a: Player, b: Player) -> int:
        against, tables, at = self.clashes.against, self.tables, self.at
        return against(a, tables[at[b]], b) + against(b, tables[at[a]], a) - self.clash[a] - self.clash[b]

    def spread_change(self, a: Player, b: Player) -> float:
        here, there, gain = self.at[a], self.at[b], self.points[b] - self.points[a]
        return gain * (
            (2 * self.sums[there] - gain) / len(self.tables[there])
            - (2 * self.sums[here] + gain) / len(self.tables[here])
        )

    def swap(self, a: Player, b: Player) -> None:
        self.total += self.clash_change(a, b)
        self.spread += self.spread_change(a, b)
        self.at[a], self.at[b] = self.at[b], self.at[a]
        for comes, goes in ((a, b), (b, a)):
            table = self.tables[self.at[comes]]
            table[table.index(goes)] = comes
            self.sums[self.at[comes]] += self.points[comes] - self.points[goes]
            for player in table:
                self.clash[player] = self.clashes.against(player, table)
                if self.clash[player]:
                    self.clashing[player] = None
                else:
                    self.clashing.pop(player, None)

    def near(self, player: Player, reach: int) -> list[Player]:
        at = self.at[player]
        tables = self.tables[max(0, at - reach) : at] + self.tables[at + 1 : at + 1 + reach]
        others = [other for table in tables for other in table]
        self.work += len(others)
        return others

    def improve(self, player: Player, reach: int) -> bool:
        """Make the best swap for this player, if any lowers the cost."""
        best, partner, clash = (0, -1e-9), None, self.clash
        for other in self.near(player, reach):
            spread = self.spread_change(player, other)
            if (-clash[player] - clash[other], spread) < best:
                change = (self.clash_change(player, other), spread)
                if change < best:
                    best, partner = change, other
        if partner is not None:
            self.swap(player, partner)
        return partner is not None

    def descend(self, players: Sequence[Player]) -> None:
        """Swap until nobody at a table that changed can do better nearby."""
        waiting = dict.fromkeys(reversed(players))
        while waiting:
            player, _ = waiting.popitem()
            left = self.at[player]
            if self.improve(player, NEAR):
                waiting.update(dict.fromkeys(self.tables[left] + self.tables[self.at[player]]))

    def thin_out(self, label: str) -> None:
        """Move those who share a label from crowded tables to the nearest with room, however far away that is."""
        bearers = {player for player in self.at if label in self.clashes.labels.get(player, ())}
        held = Counter(self.at[player] for player in bearers)
        for most in range(1, max(held.values())):
            roomy = [at for at in range(len(self.tables)) if held[at] < most]
            for player in sorted(bearers, key=self.at.__getitem__, reverse=True):
                here = self.at[player]
                middle = bisect(roomy, here)
                nearest = roomy[max(0, middle - 2) : middle + 2] if held[here] > most else []
                others = [other for at in nearest for other in self.tables[at] if other not in bearers]
                moves = [
                    (self.clash_change(player, other), self.spread_change(player, other), other) for other in others
                ]
                if moves and min(moves)[0] < 0:
                    self.swap(player, min(moves)[2])
                    held[here] -= 1
                    held[self.at[player]] += 1
                    if held[self.at[player]] == most:
                        roomy.remove(self.at[player])

    def reach_further(self, limit: int) -> None:
        """Look ever further up and down the order for a way out of each clash."""
        reach = NEAR
        while self.clashing and reach < len(self.tables):
            reach *= 4
            for player in list(self.clashing):
                if self.clash[player] and self.work < limit:
                    self.improve(player, reach)

    def escape(self, random: Random, limit: int) -> None:
        """Tabu search on the clashes alone, which may pass through worse seatings. Ends on the best one seen."""
        best, kept, step = self.total, [list(table) for table in self.tables], 0
        resting: dict[Player, int] = {}
        while self.clashing and self.work < limit:
            step += 1
            movers = random.sample(list(self.clashing), min(4, len(self.clashing)))
            moves = [(self.clash_change(a, b), random.random(), a, b) for a in movers for b in self.near(a, 2 * NEAR)]
            free = [m for m in moves if self.total + m[0] < best or max(resting.get(p, 0) for p in m[2:]) < step]
            _, _, a, b = min(free or moves)
            self.swap(a, b)
            resting[a], resting[b] = step + random.randint(0, 3), step + random.randint(0, 3)
            if self.total < best:
                best, kept = self.total, [list(table) for table in self.tables]
        self.load(kept)

    def shake(self, random: Random, limit: int) -> None:
        """Upset the seating a little and settle it again, keeping what is no worse."""
        best, kept, players = self.cost, [list(table) for table in self.tables], list(self.at)
        while best > (0, 0) and self.work < limit:
            moved = []
            for player in random.sample(players, 3):
                other = random.choice(self.near(player, 2))
                self.swap(player, other)
                moved += self.tables[self.at[player]] + self.tables[self.at[other]]
            random.shuffle(moved)
            self.descend(moved)
            if self.cost <= best:
                best, kept = self.cost, [list(table) for table in self.tables]
            else:
                self.load(kept)


def spread_claims(
    tables: Sequence[Sequence[Player]], clashes: Clashes, points: Mapping[Player, float], firsts: Mapping[Player, int]
) -> list[list[Player]]:
    """Move players who have seldom had first seat to tables where they will get it, if that costs nothing."""
    seating = Seating(tables, clashes, points)
    for table in seating.tables:
        fewest = min(firsts[player] for player in table)
        passed_over = (
            other
            for other in sorted(seating.near(table[0], 2 * NEAR), key=firsts.__getitem__)
            if firsts[other] < fewest and sum(firsts[p] <= firsts[other] for p in seating.tables[seating.at[other]]) > 1
        )
        for a, b in ((player, other) for other in passed_over for player in table):
            if seating.spread_change(a, b) < 1e-9 and seating.clash_change(a, b) <= 0:
                seating.swap(a, b)
                break
    return seating.tables


def gather_leaders(
    tables: Sequence[Sequence[Player]], clashes: Clashes, points: Mapping[Player, float]
) -> list[list[Player]]:
    """Where it costs nothing, seat those on the most points at one table."""
    seating = Seating(tables, clashes, points)
    most = max(points[player] for player in seating.at)
    leaders = [player for player in seating.at if points[player] == most]
    top_table = seating.tables[seating.at[leaders[0]]]
    if len(leaders) > len(top_table):
        return seating.tables
    for leader in leaders:
        for other in top_table:
            if leader in top_table or other in leaders:
                continue
            if seating.spread_change(leader, other) < 1e-9 and seating.clash_change(leader, other) <= 0:
                seating.swap(leader, other)
    return seating.tables


def fill_from_top(order: Sequence[Player], sizes: Sequence[int], clashes: Clashes) -> list[list[Player]]:
    """Give each table in turn the best-placed players who clash least with those already at it."""
    waiting, tables = list(order), []
    for size in sizes:
        table = [waiting.pop(0)]
        while len(table) < size:
            costs = []
            for player in waiting[: NEAR * size]:
                costs.append(clashes.against(player, table))
                if not costs[-1]:
                    break
            table.append(waiting.pop(costs.index(min(costs))))
        tables.append(table)
    return tables


def improve(
    tables: Sequence[Sequence[Player]], clashes: Clashes, points: Mapping[Player, float], random: Random
) -> list[list[Player]]:
    seating = Seating(tables, clashes, points)
    players = list(seating.at)
    if len(tables) > 1:
        crowded = Counter(label for p in seating.clashing for label in clashes.labels.get(p, ()))
        for label in sorted(label for label, count in crowded.items() if count > NEAR):
            seating.thin_out(label)
        seating.descend(players)
        seating.reach_further(seating.work + 20_000 + 100 * len(players))
        if seating.clashing:
            hopeless = len(tables) < max(map(len, tables))
            seating.escape(random, seating.work + min(3_000 if hopeless else 30_000, 40 * len(players) ** 2))
            seating.descend(players)
        if len(players) <= 128:
            seating.shake(random, seating.work + min(12_000, 20 * len(players) ** 2))
    return seating.tables
