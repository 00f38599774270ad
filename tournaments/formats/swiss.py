"""Swiss rounds. In order of priority: keep-apart rules, no repeated opponents, close points, an even share of seats."""

from collections import Counter
from collections.abc import Mapping, Sequence
from random import Random
from statistics import fmean

from tournaments.formats import local_search, pairs
from tournaments.formats.look_ahead import without_dead_end
from tournaments.formats.seats import Clashes, SeatHistory, keep_apart, snake, table_sizes
from tournaments.formats.values import Bye, Draw, Event, Pairing, Player, Reason, Round, Slot


def draw(event: Event, stage: int, points: Mapping[Player, float], random: Random, quick: bool) -> Draw:
    """Seat the players of `points`, which is in the order of the standings."""
    settings, rounds = event.stages[stage], event.rounds_of(stage)
    sizes = table_sizes(len(points), settings.table_size, event.min_seats)
    clashes, seats = Clashes(event.entrants, rounds), SeatHistory(event.rounds)
    resting = choose_byes(list(points), sizes, rounds, None if quick else clashes)
    order = [player for player in points if player not in resting]
    seeded = not rounds and len(set(points.values())) == 1
    if seeded:
        seating = _by_seed(order, len(sizes), clashes, points, seats, random)
    elif quick:
        seating = local_search.fill_from_top(order, sizes, clashes)
    else:
        seating = seat(order, sizes, clashes, points, seats, random)
        rested = {bye.player for played in rounds for bye in played.byes}.union(resting)
        seating = without_dead_end(seating, points, clashes, rested, (settings.rounds or 0) - len(rounds) - 1)
    drawn = []
    for number, players in enumerate(_top_table_first(seating, points), 1):
        level = len({points[player] for player in players}) == 1
        reasons = Reason("seeded" if seeded else "same_points" if level else "close_points"), *clashes.reasons(players)
        slot = str(Slot("swiss", 1, number))
        drawn.append(Pairing(seats.order(players, settings.matches_per_table), slot, reasons=reasons))
    return Draw(drawn, [Bye(player, str(Slot("swiss", 1, 0))) for player in resting])


def _top_table_first(seating: list[list[Player]], points: Mapping[Player, float]) -> list[list[Player]]:
    place = {player: at for at, player in enumerate(points)}
    ordered = [sorted(table, key=place.__getitem__) for table in seating]
    return sorted(ordered, key=lambda table: (-round(fmean(points[player] for player in table), 9), place[table[0]]))


def choose_byes(
    order: Sequence[Player], sizes: Sequence[int], rounds: Sequence[Round], clashes: Clashes | None
) -> list[Player]:
    """The lowest-placed of those with the fewest byes, unless choosing another of them avoids a clash."""
    had = Counter(bye.player for played in rounds for bye in played.byes)
    lowest_first = order[::-1]
    by_claim = sorted(lowest_first, key=had.__getitem__)
    count = len(order) - sum(sizes)
    if clashes is None or count != 1 or max(sizes) > 2 or len(order) > pairs.WHOLE_FIELD:
        return by_claim[:count]
    candidates = [player for player in by_claim if had[player] == had[by_claim[0]]]
    return [pairs.best_to_leave_out(order, candidates, clashes)]


def seat(
    order: Sequence[Player],
    sizes: Sequence[int],
    clashes: Clashes,
    points: Mapping[Player, float],
    seats: SeatHistory,
    random: Random,
) -> list[list[Player]]:
    if max(sizes) > 2:
        found = local_search.improve(local_search.fill_from_top(order, sizes, clashes), clashes, points, random)
        firsts = {player: seats.taken[player, 0] for player in order}
        found = local_search.spread_claims(found, clashes, points, firsts)
        return local_search.gather_leaders(found, clashes, points)
    matched = pairs.match(order, clashes, points, seats.owed)
    if len(order) > pairs.WHOLE_FIELD and any(map(clashes.within, matched)):
        return local_search.improve(matched, clashes, points, random)
    return matched


def _by_seed(
    order: Sequence[Player],
    count: int,
    clashes: Clashes,
    points: Mapping[Player, float],
    seats: SeatHistory,
    random: Random,
) -> list[list[Player]]:
    """Spread the top seeds over the tables, as far as the keep-apart rules let."""
    seating = snake(order, count)
    keep_apart(seating, clashes)
    if not any(map(clashes.within, seating)):
        return seating
    if len(order) == 2 * count <= pairs.WHOLE_FIELD:
        return pairs.match(order, clashes, points, seats.owed)
    return local_search.improve(seating, clashes, points, random)
