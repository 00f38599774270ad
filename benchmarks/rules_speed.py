"""Simulated moves a second, on one core, at four seats: python -m benchmarks.rules_speed [--profile]"""

import cProfile
import pstats
import sys
from collections.abc import Callable
from itertools import count, cycle
from random import Random
from time import process_time

import numpy as np

from games.bots.arrays import dice_from
from games.bots.kaeng import expert as kaeng
from games.bots.pets import expert as pets
from games.bots.sight import Sight
from games.bots.wriggle import expert as wriggle
from games.bots.wriggle.belief import habits
from games.catalogue import OFFERINGS
from games.rules.chance import SeededChance
from games.rules.position import Position, witnessed

SEATS, SECONDS = 4, 1.5
RANDOM = Random(0)
DICE = dice_from(RANDOM)

ANY_COUNT = np.full((SEATS, 5), 0.2)

# Each includes building the belief and drawing worlds from it.
SEARCHES: dict[str, Callable[[Sight], int]] = {
    "pets": lambda sight: pets.simulate(sight, pets.PLAYOUTS, DICE)[1].moves,
    "wriggle": lambda sight: wriggle.simulate(sight, habits(sight), ANY_COUNT, wriggle.PLAYOUTS // 5, DICE)[1].moves,
    "kaeng": lambda sight: kaeng.simulate(sight, sight.legal[:2], kaeng.PLAYOUTS // 2, DICE).moves,
}


def rate(work: Callable[[], int]) -> float:
    work()  # builds tables that a worker keeps
    began, moves = process_time(), 0
    while process_time() - began < SECONDS:
        moves += work()
    return moves / (process_time() - began)


def random_match(game: str, number: int) -> int:
    """Listing the legal actions and applying one, with events and the published shuffle."""
    table, _ = Position.deal(OFFERINGS[game].rules, SEATS, {}, SeededChance(f"{number:064x}"))
    moves = 0
    while seats := table.to_move:
        table, _ = table.play_legal(seats[0], RANDOM.choice(table.legal(seats[0])))
        moves += 1
    return moves


def positions(game: str) -> list[Sight]:
    table, events = Position.deal(OFFERINGS[game].rules, SEATS, {}, SeededChance("0" * 64))
    seen, sights = [witnessed(events, seat, 0) for seat in range(SEATS)], []
    while seats := table.to_move:
        sights.append(Sight(seats[0], SEATS, {}, table.view(seats[0]), table.legal(seats[0])).knowing(seen[seats[0]]))
        table, events = table.play_legal(seats[0], OFFERINGS[game].bots["normal"](sights[-1], RANDOM))
        seen = [earlier + witnessed(events, seat, table.turn) for seat, earlier in enumerate(seen)]
    return sights


def report(game: str) -> None:
    numbers, sights = count(), cycle(positions(game))
    full, lean = rate(lambda: random_match(game, next(numbers))), rate(lambda: SEARCHES[game](next(sights)))
    print(f"{game}: full rules {full:,.0f} moves/s; the expert's simulator {lean:,.0f} moves/s")
    if "--profile" in sys.argv:
        with cProfile.Profile() as profile:
            rate(lambda: random_match(game, next(numbers)))
        pstats.Stats(profile).strip_dirs().sort_stats("tottime").print_stats(10)


if __name__ == "__main__":
    for key in SEARCHES:
        report(key)
