"""Made-up results, from players whose true strengths are known."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from random import Random

from ratings.engine.chances import sample_ranks
from ratings.engine.population import Played

FIRST_DAY = datetime(2020, 1, 1, tzinfo=UTC)


def true_strengths(players: int, spread: float, random: Random) -> list[float]:
    return [random.gauss(1500, spread) for _ in range(players)]


def simulated_matches(
    count: int,
    *,
    players: int,
    spread: float,
    sizes: Sequence[int] = range(2, 9),
    walk: float = 0,
    seed: int = 1,
    lengths: Sequence[float] = (1.0,),
    power: float = 0.5,
) -> Iterator[Played[str]]:
    """Random tables, twenty minutes apart. Each match moves its players' strengths by a deviation of `walk` points.

    The matches take the `lengths` in turn, and every lead is multiplied by `length ** power`.
    """
    random = Random(seed)
    strengths = true_strengths(players, spread, random)
    for number in range(count):
        table = random.sample(range(players), random.choice(sizes))
        for player in table:
            strengths[player] += random.gauss(0, walk)
        length = lengths[number % len(lengths)]
        ranks = sample_ranks([strengths[player] * length**power for player in table], random)
        yield Played([f"p{player}" for player in table], ranks, FIRST_DAY + number * timedelta(minutes=20), length)
