"""Swiss and league seating beside random and greedy seating: python -m benchmarks.seating [swiss|league|speed]"""

import argparse
import resource
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from random import Random
from statistics import fmean

from msgspec.structs import replace

from tournaments.formats import Entrant, Event, Match, Pairing, Round, Stage, next_round, standings
from tournaments.formats.local_search import fill_from_top
from tournaments.formats.schedules import Schedule, repeats, schedule
from tournaments.formats.seats import Clashes, table_sizes

Seater = Callable[[Event, Random], Round]

# Players, table size and rounds.
SWISS = [(16, 4, 4), (24, 4, 5), (32, 2, 6), (50, 6, 5), (64, 4, 6), (200, 4, 8)]
LEAGUES = [(15, 3, 7), (16, 4, 5), (32, 4, 10), (49, 7, 8), (12, 4, 5), (30, 5, 6), (44, 4, 12), (70, 4, 20)]
# Players, table size, and the target in seconds if there is one.
SPEED = [(1_000, 4, 1), (1_000, 2, None), (10_000, 4, 15), (10_000, 2, None)]
SPEED_ROUNDS, MOST_MEGABYTES = 6, 500


def as_round(event: Event, tables: Sequence[Sequence[int]]) -> Round:
    return Round(0, len(event.rounds) + 1, tuple(Pairing(tuple(table), "swiss-1-1") for table in tables))


def at_random(event: Event, random: Random) -> Round:
    order = [one.id for one in random.sample(event.entrants, len(event.entrants))]
    sizes = table_sizes(len(order), event.stages[0].table_size)
    return as_round(event, [[order.pop() for _ in range(size)] for size in sizes])


def greedy(event: Event, random: Random) -> Round:
    """Down the standings, each seat to the next player who repeats least; first seat to whoever has had it least."""
    order = [row.player for row in standings(event)]
    firsts = Counter(table.players[0] for played in event.rounds for table in played.tables)
    tables = fill_from_top(order, table_sizes(len(order), event.stages[0].table_size), Clashes((), event.rounds))
    return as_round(event, [sorted(table, key=firsts.__getitem__) for table in tables])


def slowplay(event: Event, random: Random) -> Round:
    drawn = next_round(event)
    assert isinstance(drawn, Round)
    return drawn


def with_results(event: Event, drawn: Round, random: Random) -> Event:
    """Skill falls evenly from the top seed to the last, by twice the luck of one match."""

    def finished(table: Pairing) -> Pairing:
        scores = [random.gauss(-2 * player / len(event.entrants), 1) for player in table.players]
        ranks = tuple(1 + sum(other > score for other in scores) for score in scores)
        return replace(table, matches=(Match(table.players, ranks),))

    return replace(event, rounds=(*event.rounds, replace(drawn, tables=tuple(map(finished, drawn.tables)))))


def new_event(players: int, size: int, rounds: int, seed: int = 0) -> Event:
    return Event((Stage("swiss", size, rounds),), tuple(map(Entrant, range(players))), seed=seed)


def seats_of(event: Event) -> Schedule:
    return tuple(tuple(table.players for table in played.tables) for played in event.rounds)


def first_seat_gap(rounds: Schedule, players: int) -> int:
    firsts = Counter(table[0] for tables in rounds for table in tables)
    return max(firsts.values()) - min(firsts[player] for player in range(players))


def one_swiss(seater: Seater, players: int, size: int, rounds: int, seed: int) -> tuple[float, float, float]:
    event, random, spreads = new_event(players, size, rounds, seed), Random(seed), []
    for _ in range(rounds):
        drawn, points = seater(event, random), {row.player: row.points for row in standings(event)}
        if event.rounds:
            at_tables = ([points[player] for player in table.players] for table in drawn.tables)
            spreads += [max(table) - min(table) for table in at_tables]
        event = with_results(event, drawn, random)
    return repeats(seats_of(event)), fmean(spreads), first_seat_gap(seats_of(event), players)


def swiss(events: int) -> bool:
    print("| Players / seats / rounds | Seating | Repeats | Points spread | First-seat gap |\n|---|---|---|---|---|")
    for shape in SWISS:
        for name, seater in (("random", at_random), ("greedy", greedy), ("Slowplay", slowplay)):
            again, spread, gap = map(fmean, zip(*(one_swiss(seater, *shape, at) for at in range(events)), strict=True))
            print(f"| {' / '.join(map(str, shape))} | {name} | {again:.1f} | {spread:.2f} | {gap:.1f} |")
    return True


def league(events: int) -> bool:
    print("| Players / seats / rounds | Random | Greedy | Slowplay | Seconds |\n|---|---|---|---|---|")
    for players, size, rounds in LEAGUES:
        started = time.perf_counter()
        ours = schedule(players, size, rounds)
        took = time.perf_counter() - started
        cells = []
        for seater in (at_random, greedy):
            drawn = [plain_league(seater, players, size, rounds, seed) for seed in range(events)]
            gaps = [first_seat_gap(one, players) for one in drawn]
            cells.append(f"{fmean(map(repeats, drawn)):.1f} ({fmean(gaps):.1f})")
        cells.append(f"{repeats(ours)} ({first_seat_gap(ours, players)})")
        print(f"| {players} / {size} / {rounds} | {' | '.join(cells)} | {took:.2f} |")
    return True


def plain_league(seater: Seater, players: int, size: int, rounds: int, seed: int) -> Schedule:
    event, random = new_event(players, size, rounds), Random(seed)
    for _ in range(rounds):
        event = replace(event, rounds=(*event.rounds, seater(event, random)))
    return seats_of(event)


def speed(events: int) -> bool:
    print("| Players / seats | Slowest round, s | Target, s | Repeats | Peak memory, MB |\n|---|---|---|---|---|")
    met = True
    for players, size, target in SPEED:
        event, random, slowest = new_event(players, size, SPEED_ROUNDS), Random(0), 0.0
        for _ in range(SPEED_ROUNDS):
            started = time.perf_counter()
            drawn = slowplay(event, random)
            slowest = max(slowest, time.perf_counter() - started)
            event = with_results(event, drawn, random)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        met &= target is None or (slowest < target and peak < MOST_MEGABYTES)
        print(f"| {players:,} / {size} | {slowest:.2f} | {target or ''} | {repeats(seats_of(event))} | {peak:.0f} |")
    return met


def main() -> None:
    parts = {"swiss": swiss, "league": league, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts, help="all of them if left out")
    parser.add_argument("--events", type=int, default=10, help="how many simulated events each mean is over")
    arguments = parser.parse_args()
    for name in [arguments.part] if arguments.part else parts:
        if not parts[name](arguments.events):
            sys.exit("A target was missed.")
        print()


if __name__ == "__main__":
    main()
