"""`expert` beside `normal`: python -m benchmarks.bot_pairs GAME RIVAL --seats K --deals N [--short]

Each of the two plays every deal from the same seat, with the rival in all the other seats and its chance fixed, as in a
duplicate stage. The rival is a house level, `stand-in` or a strategy of bot_strangers.py.
"""

import argparse
from math import ceil, sqrt
from statistics import fmean, quantiles, variance
from time import process_time

from benchmarks.bot_strangers import admit_strangers
from games.arena.contests import Contest
from games.arena.matches import play
from games.arena.tally import Z, head_to_head
from games.catalogue import rules_of

REPORT_EVERY = 100  # deals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("rival")
    parser.add_argument("--seats", type=int, default=4)
    parser.add_argument("--deals", type=int, default=400)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--short", action="store_true", help="the game's short match, and not its default one")
    flags = parser.parse_args()

    admit_strangers(flags.game)
    expert: list[float] = []
    normal: list[float] = []
    thoughts: list[float] = []
    for deal in range(flags.deals):
        share, seconds = play_as("expert", deal, flags)
        expert.append(share)
        thoughts += seconds
        share, _ = play_as("normal", deal, flags)
        normal.append(share)
        if len(expert) % REPORT_EVERY == 0 or len(expert) == flags.deals:
            title = f"{flags.game}{' (short)' * flags.short}, {flags.rival}, {flags.seats} seats, {len(expert)} deals"
            print(f"{title}: {verdict(expert, normal)} [{process_time():.0f} s]", flush=True)
    mean, slow = 1000 * fmean(thoughts), 1000 * quantiles(thoughts, n=20)[-1]
    print(f"The expert took {mean:.1f} ms of processor time a move, and {slow:.1f} at the 95th percentile.")


def play_as(level: str, deal: int, flags: argparse.Namespace) -> tuple[float, list[float]]:
    """Its head-to-head share on this deal, and the processor seconds of each of its moves."""
    bots = (level, *[flags.rival] * (flags.seats - 1))
    options = rules_of(flags.game).short_options if flags.short else {}
    contest = Contest(flags.game, bots, flags.deals * flags.seats, options, flags.seed, seats=flags.seats)
    bout = play(contest, deal * flags.seats)  # the first match of the deal, in which the seat is drawn by lot
    seat = bout.entrants.index(0)
    return head_to_head(bout.result.ranks, seat), bout.thinking[seat]


def verdict(expert: list[float], normal: list[float]) -> str:
    gaps = [first - second for first, second in zip(expert, normal, strict=True)]
    gap, paired, apart = fmean(gaps), variance(gaps), variance(expert) + variance(normal)
    margin = Z * sqrt(paired / len(gaps))
    text = f"expert {fmean(expert):.1%}, normal {fmean(normal):.1%}, gap {100 * gap:+.1f} ± {100 * margin:.1f}"
    if gap <= margin:
        return text
    # The number of deals at which the gap is as large as its 95% margin.
    with_duplicate, without = (ceil(spread * (Z / gap) ** 2) for spread in (paired, apart))
    return f"{text}; {with_duplicate} deals separate them, or {without} without duplicate ({apart / paired:.2f} times)"


if __name__ == "__main__":
    main()
