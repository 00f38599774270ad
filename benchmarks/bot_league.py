"""How long a class's league takes: python -m benchmarks.bot_league GAME --bots 30 --each 1000 --seats 4

It runs `slowplay arena` on copies of the starter bot, which plays at random, with short matches and saved records.
"""

import argparse
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from games.catalogue import rules_of

STARTER_BOT = Path(__file__).parents[1] / "examples" / "starter_bot.py"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("--bots", type=int, default=30)
    parser.add_argument("--each", type=int, default=1000, help="matches for each bot")
    parser.add_argument("--seats", type=int, default=4)
    parser.add_argument("--jobs", type=int, default=2)
    flags = parser.parse_args()

    matches = flags.bots * flags.each // flags.seats
    with TemporaryDirectory() as folder:
        bots = [shutil.copy(STARTER_BOT, f"{folder}/bot{number}.py") for number in range(flags.bots)]
        command = [sys.executable, "-m", "slowplay", "arena", flags.game, *bots, f"--save={folder}/league.jsonl"]
        command += [f"--seats={flags.seats}", f"--matches={matches}", f"--jobs={flags.jobs}"]
        command += [f"--option={name}={value}" for name, value in rules_of(flags.game).short_options.items()]
        began = time.monotonic()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        seconds = time.monotonic() - began
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    processor = used.ru_utime + used.ru_stime
    print(f"{flags.game}, {flags.bots} bots, {matches:,} matches: {seconds:.1f} s, {processor:.1f} s of processor time")


if __name__ == "__main__":
    main()
