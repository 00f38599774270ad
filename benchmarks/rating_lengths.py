"""Whether a rating depends on the length that its owner plays: python -m benchmarks.rating_lengths [GAME...]

Real bots play real two-seat matches. Two players are both the `normal` bot, but one plays only short matches and the
other only long ones. They meet a field of `random`, `easy` and `normal` bots, which play every length.
The same results are rated twice: with their lengths, and as if all were alike.
"""

import argparse
from collections.abc import Iterator
from datetime import timedelta
from random import Random
from statistics import mean, stdev

from benchmarks.rating_worlds import FIRST_DAY
from games.arena.contests import Contest
from games.arena.matches import play
from ratings.engine.population import Played, Population
from ratings.engine.tally import Accuracy
from ratings.ledger.lengths import length_of

LENGTHS = {"pets": ("tokens", 1, 3), "kaeng": ("deals", 1, 5), "wriggle": ("target", 5, 20)}  # option, short, long
FIELD = ("random", "easy", "normal")
SHORT, LONG = "plays short", "plays long"


def world(game: str, count: int, seed: int) -> Iterator[Played[str]]:
    random = Random(seed)
    option, short, long = LENGTHS[game]
    for number in range(count):
        first = random.choice([SHORT, LONG, random.choice(FIELD)])
        rivals = [name for name in FIELD if name != first]
        players = first, random.choice(rivals)
        options = {option: {SHORT: short, LONG: long}.get(first) or random.choice([short, long])}
        bots = tuple(name if name in FIELD else "normal" for name in players)
        contest = Contest(game, bots, count, options, seed)
        bout = play(contest, 2 * number + random.randrange(2))  # a deal of its own, from either seat
        ranks = [bout.result.ranks[bout.entrants.index(entrant)] for entrant in range(2)]
        yield Played(players, ranks, FIRST_DAY + timedelta(minutes=number), length_of(game, 2, options))


def scored(matches: list[Played[str]]) -> tuple[float, float, float]:
    """The log-loss; how far the long player is ahead of the short one over the second half; the power learned."""
    population, accuracy = Population[str](), Accuracy()
    late: dict[str, list[float]] = {SHORT: [], LONG: []}
    for number, (match, outcome) in enumerate(zip(matches, population.play(matches), strict=True)):
        accuracy.add_match(match.ranks, outcome.effects)
        if match.players[0] in late and number >= len(matches) / 2:
            late[match.players[0]].append(outcome.effects[0].after)
    power = population.calibration.power[population.calibration.published.column]
    return accuracy.log_loss, mean(late[LONG]) - mean(late[SHORT]), power


def with_error(values: list[float], digits: int = 0) -> str:
    return f"{mean(values):.{digits}f} ± {stdev(values) / len(values) ** 0.5:.{digits}f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(LENGTHS))
    parser.add_argument("--matches", type=int, default=3000, help="in each world")
    parser.add_argument("--worlds", type=int, default=10, help="at least 2")
    flags = parser.parse_args()
    print("| Game | Gap, lengths ignored | Gap, weighed | Log-loss, ignored | Log-loss, weighed | Fall | Power |")
    for game in flags.games:
        worlds = [list(world(game, flags.matches, seed)) for seed in range(flags.worlds)]
        alike = [[match._replace(length=1.0) for match in matches] for matches in worlds]
        old_losses, old_gaps, _ = map(list, zip(*map(scored, alike), strict=True))
        losses, gaps, powers = map(list, zip(*map(scored, worlds), strict=True))
        falls = [old - new for old, new in zip(old_losses, losses, strict=True)]
        cells = [game, with_error(old_gaps), with_error(gaps), f"{mean(old_losses):.4f}", f"{mean(losses):.4f}"]
        print(f"| {' | '.join(cells)} | {with_error(falls, 4)} | {mean(powers):.2f} |", flush=True)


if __name__ == "__main__":
    main()
