"""The cut that follows a league of several groups: evenly from each, with group mates drawn apart in a bracket."""

from collections import Counter
from collections.abc import Mapping, Sequence

from tournaments.formats.shapes import Node, plan
from tournaments.formats.values import Player, Source, Stage

REACH = 8  # seeds on either side with which a swap is tried
ROUNDS_AHEAD = 4  # a rematch that can only come later than this is not avoided


def seeds(stage: Stage, groups: Sequence[Sequence[Player]], by_merit: Sequence[Player]) -> list[Player]:
    """Who plays `stage`, top seed first. Each group is given best first; `by_merit` compares across the groups."""
    group_of, place_of = {}, {}
    for group, members in enumerate(groups):
        for place, player in enumerate(members):
            group_of[player], place_of[player] = group, place
    field = sorted(by_merit, key=place_of.__getitem__)[: stage.cut]
    if stage.is_bracket and len(field) > stage.table_size:
        _draw_apart(field, _routes(stage, len(field)), group_of, place_of)
    return field


def _routes(stage: Stage, players: int) -> list[list[Node]]:
    """For each seed, the first tables at which they sit if they keep winning."""
    leads_to = {source: node for node in plan(stage, players) for source in node.sources}
    routes = []
    for seed in range(1, players + 1):
        route = [leads_to[Source(None, seed)]]
        while len(route) < ROUNDS_AHEAD and (following := leads_to.get(Source(route[-1].slot, 1))):
            route.append(following)
        routes.append(route)
    return routes


def _draw_apart(
    field: list[Player], routes: list[list[Node]], group_of: Mapping[Player, int], place_of: Mapping[Player, int]
) -> None:
    """Swap the seeds of players with the same place in their groups, so that group mates meet as late as they can.

    Group winners keep their seeds, and nobody loses a bye.
    """
    passing: Counter[tuple[str, int]] = Counter()  # by table and group

    def count(at: int, change: int) -> None:
        for node in routes[at]:
            passing[node.slot, group_of[field[at]]] += change

    def cost(at: int, player: Player) -> float:
        return sum(passing[node.slot, group_of[player]] / 64**node.step for node in routes[at])

    def has_bye(at: int) -> bool:
        return len(routes[at][0].sources) == 1

    for at in range(len(field)):
        count(at, 1)
    for at in [*range(len(field))] * 2:  # a swap can make room for one that was passed over
        for to in range(max(0, at - REACH), min(len(field), at + REACH + 1)):
            one, other = field[at], field[to]
            if at == to or place_of[one] == 0 or place_of[one] != place_of[other] or has_bye(at) != has_bye(to):
                continue
            count(at, -1)
            count(to, -1)
            if cost(at, other) + cost(to, one) < cost(at, one) + cost(to, other):
                field[at], field[to] = other, one
            count(at, 1)
            count(to, 1)
