"""The long run of the stateful tournament test: random events, with every invariant checked after every step.

python -m benchmarks.random_events [--count 10000] [--first-seed 0]

Every fifth event is in person, and every seventh is drawn and dealt as a large one is.

It uses the tests' throw-away PostgreSQL, or SQLite with SLOWPLAY_TEST_DB=sqlite. Runs over different seeds may go on
side by side. Each failure is printed with its steps, and the exit status is 1 if there was any.
"""

import argparse
import gc
import sys
import time
import traceback
from collections import Counter

from django.db import connection

from benchmarks.in_process import site_in_this_process

PROGRESS_EVERY = 50


def run(seeds: range) -> list[int]:
    """Gives the seeds that failed."""
    from tests.tournaments.stateful.running import Broken, run_event, settings_in_long_run
    from tests.tournaments.stateful.world import Cast

    cast, failed, began = Cast(), [], time.process_time()
    endings: Counter[str] = Counter()
    steps = 0
    for done, seed in enumerate(seeds, start=1):
        try:
            world = run_event(cast, seed, **settings_in_long_run(seed))
        except Broken as failure:
            failed.append(seed)
            print(*traceback.format_exception(failure.__cause__, limit=-3), failure, "\n", flush=True)
        else:
            endings[world.view.tournament["ending"] or "reopened"] += 1
            steps += len(world.story)
        if done % PROGRESS_EVERY == 0 or done == len(seeds):
            each = (time.process_time() - began) / done
            print(f"Seeds {seeds[0]} to {seed}: {len(failed)} failed, {each:.2f} CPU-seconds an event.", flush=True)
    print(f"{len(seeds)} events, {len(failed)} failed {failed}. The rest took {steps} steps and ended {dict(endings)}.")
    return failed


def spare_needless_work() -> None:
    gc.freeze()
    gc.set_threshold(100_000, 20, 100)
    if connection.vendor == "sqlite":
        connection.close()
        connection.settings_dict["OPTIONS"]["cached_statements"] = 5_000
        connection.cursor().execute("PRAGMA temp_store = MEMORY")  # where savepoints keep their pages


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--first-seed", type=int, default=0)
    wanted = parser.parse_args()
    with site_in_this_process():
        spare_needless_work()
        failed = run(range(wanted.first_seed, wanted.first_seed + wanted.count))
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
