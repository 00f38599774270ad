"""A league's whole schedule, for players numbered from 0. The same arguments always give the same schedule."""

from collections import Counter
from functools import lru_cache
from itertools import combinations
from random import Random

from tournaments.formats import golfer
from tournaments.formats.designs import Tables, repeat_free, round_robin
from tournaments.formats.local_search import fill_from_top
from tournaments.formats.seat_shares import share_seats
from tournaments.formats.seats import Clashes, table_counts, table_sizes

Schedule = tuple[tuple[tuple[int, ...], ...], ...]

MOST_SEATS = 250_000  # players times rounds
MOST_SEARCHED = 20_000  # beyond this many seats, or 400 players, the rounds that no construction gives are greedy
STEPS = 1_500


@lru_cache(maxsize=16)  # the largest take about 10 MB each
def schedule(players: int, table_size: int, rounds: int, matches_per_table: int = 1) -> Schedule:
    """Rounds of tables in seat order. Only at tables of two, with an odd count, is anyone left out of a round."""
    drawn = round_robin(players, rounds) if table_size == 2 else _larger_tables(players, table_size, rounds)
    ordered = iter(share_seats([table for played in drawn for table in played], players, matches_per_table))
    return tuple(tuple(next(ordered) for _ in played) for played in drawn)


def full_length(players: int, table_size: int) -> int:
    """As many rounds as there are pairs to fill: with two seats, a round robin."""
    per_round = sum(count * size * (size - 1) for size, count in table_counts(players, table_size).items())
    return players * (players - 1) // per_round if per_round else 0


def repeats(rounds: Schedule) -> int:
    """Meetings of pairs who have met before."""
    met = Counter(pair for played in rounds for table in played for pair in combinations(sorted(table), 2))
    return met.total() - len(met)


def _larger_tables(players: int, table_size: int, rounds: int) -> list[Tables]:
    sizes = table_sizes(players, table_size)
    if len(sizes) == 1:
        return [[list(range(players))]] * rounds
    built = repeat_free(players, len(sizes), rounds)
    if len(built) * sum(size * (size - 1) for size in sizes) == players * (players - 1) or len(built) == rounds:
        return [built[at % len(built)] for at in range(rounds)]
    random = Random(f"{players}/{table_size}/{rounds}")
    extended = _extended(built, sizes, rounds, random)
    if players > 400 or players * rounds > MOST_SEARCHED:
        return extended
    steps = min(STEPS, STEPS * 500 // (players * rounds), 3 * players * players)
    excess, best = golfer.search(extended, players, random, steps)
    if excess and len(built) > 1:
        # A construction can leave no room for one more round, where a fresh start would.
        other_excess, other = golfer.search(_extended([], sizes, rounds, random), players, random, steps // 3)
        return other if other_excess < excess else best
    return best


def _extended(built: list[Tables], sizes: list[int], rounds: int, random: Random) -> list[Tables]:
    clashes, drawn, players = Clashes(), [], sum(sizes)
    for at in range(rounds):
        drawn.append(
            built[at] if at < len(built) else fill_from_top(random.sample(range(players), players), sizes, clashes)
        )
        for table in drawn[-1]:
            clashes.meet(table)
    return drawn
