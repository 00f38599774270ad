"""How long a results file of four-seat matches takes to read: python -m benchmarks.results_file [MATCHES]"""

import random
import resource
import sys
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from ratings.files import COMMAND_LIMITS, PastMatch, read_results, write_results


def invented_matches(count: int) -> Iterator[PastMatch]:
    """Each has a time of its own, which is the slow case."""
    chance = random.Random(1)
    start = datetime(2020, 1, 1, tzinfo=UTC)
    for number in range(count):
        players = tuple(f"player{each}" for each in chance.sample(range(10_000), 4))
        yield PastMatch(str(number), start + timedelta(minutes=number), players, (1, 2, 3, 4))


def main(count: int) -> None:
    data = write_results(invented_matches(count))
    started = time.process_time()
    results = read_results(data, limits=COMMAND_LIMITS)
    seconds = time.process_time() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{len(results.matches):,} matches, {len(data) / 2**20:.0f} MB: {seconds:.1f} s of CPU, peak {peak} MB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
