"""Spreads a contest's matches over worker processes."""

import os
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from multiprocessing import get_context

from games.arena.matches import Bout, Contest, play
from games.arena.players import check_player
from games.catalogue import rules_of
from games.rules.contract import BadSetup

MAX_MATCHES = 1_000_000


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check(contest: Contest) -> None:
    rules_of(contest.game).settle(len(contest.bots), contest.options)
    for name in contest.bots:
        check_player(contest.game, name)
    if not 1 <= contest.matches <= MAX_MATCHES:
        raise BadSetup(f"The number of matches must be from 1 to {MAX_MATCHES:,}.")
    if not 0 <= contest.patience <= 86_400:
        raise BadSetup("The patience must be from 0 to 86,400 seconds.")


def bouts_of(contest: Contest, jobs: int) -> Iterator[Bout]:
    """The matches in order. They come out the same for any number of jobs."""
    # Spawned, since a fork would copy the locks of the caller's threads, such as the progress bar's.
    with ProcessPoolExecutor(min(jobs, contest.matches), get_context("spawn"), _prepare_worker) as workers:
        try:
            batch = min(1 + contest.matches // (200 * jobs), 50)
            yield from workers.map(partial(play, contest), range(contest.matches), chunksize=batch)
        except BrokenProcessPool:
            raise BadSetup("A worker process died: a bot ended it, or it ran out of memory.") from None
        finally:
            workers.shutdown(cancel_futures=True)


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker at once, with no traceback
    sys.stdout = sys.stderr  # what a bot prints must not spoil the report
