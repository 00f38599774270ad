"""The long run of the stateful tournament test: random events, with every invariant checked after every step.

python -m benchmarks.random_events [--count 10000] [--first-seed 0]

Every fifth event is in person.

It uses the tests' throw-away PostgreSQL, or SQLite with SLOWPLAY_TEST_DB=sqlite. Runs over different seeds may go on
side by side. Each failure is printed with its steps, and the exit status is 1 if there was any.
"""

import argparse
import sys
import time
import traceback
from collections import Counter

from benchmarks.in_process import site_in_this_process


def run(seeds: range) -> list[int]:
    """Gives the seeds that failed."""
    from tests.tournaments.stateful.in_person import settings_in_long_run
    from tests.tournaments.stateful.running import Broken, run_event
    from tests.tournaments.stateful.world import Cast

    cast, failed, began = Cast(), [], time.process_time()
    endings: Counter[str] = Counter()
    steps = 0
    for seed in seeds:
        try:
            world = run_event(cast, seed, **settings_in_long_run(seed))
        except Broken as failure:
            failed.append(seed)
            print(*traceback.format_exception(failure.__cause__, limit=-3), failure, "\n", flush=True)
        else:
            endings[world.view.tournament["ending"] or "reopened"] += 1
            steps += len(world.story)
    each = (time.process_time() - began) / len(seeds)
    print(f"{len(seeds)} events, {len(failed)} failed {failed}. The rest took {steps} steps and ended {dict(endings)}.")
    print(f"{each:.2f} CPU-seconds an event in this process.")
    return failed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--first-seed", type=int, default=0)
    wanted = parser.parse_args()
    with site_in_this_process():
        failed = run(range(wanted.first_seed, wanted.first_seed + wanted.count))
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
