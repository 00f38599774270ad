"""One bot's strength, in one process: python -m benchmarks.bot_strength GAME BOT RIVAL... --matches N

It plays the matches that `slowplay arena` would, but also seats `stand-in` and the strategies of bot_strangers.py,
and `--playouts` sets how much the expert thinks.
"""

import argparse
from dataclasses import replace
from functools import partial

from benchmarks.bot_strangers import admit_strangers
from games.arena.contests import Contest
from games.arena.matches import play
from games.arena.tally import tally
from games.catalogue import offering_of, register


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("bots", nargs="+")
    parser.add_argument("--matches", type=int, default=400)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--playouts", type=int)
    flags = parser.parse_args()

    admit_strangers(flags.game)
    if flags.playouts:
        offering = offering_of(flags.game)
        expert = partial(offering.bots["expert"], playouts=flags.playouts)
        register(replace(offering, bots={**offering.bots, "expert": expert}))

    contest, bouts = Contest(flags.game, tuple(flags.bots), flags.matches, seed=flags.seed), []
    for number in range(flags.matches):
        bouts.append(play(contest, number))
        if len(bouts) % 200 == 0 or len(bouts) == flags.matches:
            line = tally(contest, bouts)[0]
            print(
                f"{flags.game} {' '.join(flags.bots)}, playouts {flags.playouts or 'as usual'}, {len(bouts)} matches: "
                f"{line.share.mean:.1%} ({line.share.low or 0:.1%} to {line.share.high or 1:.1%}), "
                f"score {line.score.mean:.1f}, {line.mean_ms:.1f} ms a move, {line.p95_ms:.1f} at the 95th percentile",
                flush=True,
            )


if __name__ == "__main__":
    main()
