"""Two-seat pairing by maximum-weight matching."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import rustworkx

from tournaments.formats.local_search import fill_from_top
from tournaments.formats.seats import APART, Clashes
from tournaments.formats.table_results import POINT
from tournaments.formats.values import Player

# Matching takes cubic time, so a larger field is matched in blocks of neighbours in the standings.
WHOLE_FIELD = 256
BLOCK = 64
# Each priority outweighs the sum of all below it. The library's weights have 127 bits.
SEATS, LEADERS, POINTS, CLASH, CEILING = 2**24, 2**46, 2**54, 2**86, 2**120


def match(
    order: Sequence[Player], clashes: Clashes, points: Mapping[Player, float], owed: Mapping[Player, int]
) -> list[list[Player]]:
    """The cheapest pairs of an even number of players, given best first."""
    size = WHOLE_FIELD if len(order) <= WHOLE_FIELD else BLOCK
    blocks = (order[start : start + size] for start in range(0, len(order), size))
    return [pair for block in blocks for pair in _match_block(block, clashes, points, owed)]


def _match_block(
    order: Sequence[Player], clashes: Clashes, points: Mapping[Player, float], owed: Mapping[Player, int]
) -> list[list[Player]]:
    most = max(points[player] for player in order)

    def cost(high: int, low: int) -> int:
        a, b = order[high], order[low]
        gap = min(round(abs(points[a] - points[b]) * 20), 4_000)
        parts_leaders = (points[a] == most) != (points[b] == most)
        same_claim = min(max(0, (2 * owed[a] // POINT) * (2 * owed[b] // POINT)), 10_000)
        closeness = gap**2 * POINTS + parts_leaders * LEADERS
        return _clash_cost(a, b, clashes) + closeness + same_claim * SEATS + (low - high) ** 2

    costs = {pair: cost(*pair) for pair in combinations(range(len(order)), 2)}
    return [[order[high], order[low]] for high, low in _cheapest(len(order), costs)]


def best_to_leave_out(order: Sequence[Player], candidates: Sequence[Player], clashes: Clashes) -> Player:
    """Of an odd field, the first of the candidates without whom the rest can be paired with the fewest clashes."""
    others = [player for player in order if player != candidates[0]]
    if len(candidates) == 1 or not any(map(clashes.within, fill_from_top(others, [2] * (len(others) // 2), clashes))):
        return candidates[0]
    costs = {(a, b): _clash_cost(order[a], order[b], clashes) for a, b in combinations(range(len(order)), 2)}
    bye = len(order)  # one more opponent, whom only the candidates may meet
    for claim, player in enumerate(candidates):
        costs[order.index(player), bye] = claim
    return next(order[high] for high, low in _cheapest(bye + 1, costs) if low == bye)


def _clash_cost(a: Player, b: Player, clashes: Clashes) -> int:
    apart, repeats = divmod(clashes.against(a, (b,)), APART)
    return (apart * 2**24 + repeats) * CLASH


def _cheapest(count: int, costs: Mapping[tuple[int, int], int]) -> list[list[int]]:
    """Pair the numbers below `count`, each pair and the list in rising order."""
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(count))
    graph.add_edges_from([(high, low, CEILING - cost) for (high, low), cost in costs.items()])
    return sorted(map(sorted, rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)))
