"""Spreads a contest's matches over worker processes, and carries on if a bot kills or hangs one."""

import os
import signal
import sys
import time
from collections import Counter, deque
from collections.abc import Generator
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection, wait
from multiprocessing.sharedctypes import RawValue

from games.arena import watch
from games.arena.contests import Contest
from games.arena.matches import BotFailed, Bout, Failure, play
from games.arena.players import check_player
from games.catalogue import rules_of
from games.rules.contract import BadSetup

MAX_MATCHES = 1_000_000
MAX_BOTS = 1_000
MOST_TIMEOUTS = 3  # then a bot is withdrawn from a league, since each costs everyone the wait
GRACE = 2  # seconds past the patience, before a worker that ignores its alarm is killed
LOADING = 30  # seconds more than the patience, for a file to load


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check(contest: Contest) -> None:
    field, seats = len(contest.bots), contest.table_size
    rules_of(contest.game).settle(seats, contest.options)
    if not seats <= field <= MAX_BOTS:
        raise BadSetup(f"With {seats} seats, name from {seats} to {MAX_BOTS:,} bots, not {field:,}.")
    for name in contest.bots:
        check_player(contest.game, name)
    if not 1 <= contest.matches <= MAX_MATCHES:
        raise BadSetup(f"The number of matches must be from 1 to {MAX_MATCHES:,}.")
    if contest.matches * seats < field:
        raise BadSetup(f"The number of matches is the total, and some of the {field} bots would not get to play one.")
    if not 0 <= contest.patience <= 86_400:
        raise BadSetup("The patience must be from 0 to 86,400 seconds.")


class Workers:
    def __init__(self, contest: Contest, jobs: int, *, recorded: bool = False) -> None:
        self.contest, self.jobs, self.recorded = contest, min(jobs, contest.matches), recorded
        self.withdrawn: dict[int, Failure] = {}  # by entrant; it forfeits its remaining matches
        self._timeouts: Counter[int] = Counter()
        self._unplayed = deque(range(contest.matches))
        self._outcomes: dict[int, Bout | Exception] = {}
        self._workers: list[_Worker] = []

    def bouts(self) -> Generator[Bout, None, None]:
        """The matches in order. Unless a bot is withdrawn in mid-course, they are the same for any number of jobs."""
        try:
            for number in range(self.contest.matches):
                while number not in self._outcomes:
                    self._hand_out()
                    self._collect()
                outcome = self._outcomes.pop(number)
                if isinstance(outcome, Exception):
                    raise outcome
                yield outcome
        finally:
            for worker in self._workers:
                worker.stop()

    def _hand_out(self) -> None:
        while len(self._workers) < self.jobs and self._unplayed:
            self._workers.append(_Worker(self.contest, self.recorded))
        for worker in self._workers:
            if worker.number is None and self._unplayed:
                worker.begin(self._unplayed.popleft(), frozenset(self.withdrawn))

    def _collect(self) -> None:
        busy = [(worker, worker.number) for worker in self._workers if worker.number is not None]
        ready = wait([worker.pipe for worker, _ in busy], timeout=0.5)
        for worker, number in busy:
            if worker.pipe in ready:
                try:
                    self._note(number, worker.outcome())
                except (EOFError, OSError):
                    self._replace(worker, number, "ended its process, or ran out of memory.")
            elif self.contest.is_league and worker.is_stuck(self.contest.patience):
                task = "to load" if worker.watch.is_loading else "over a move"
                self._replace(worker, number, f"took too long {task}, and had to be killed.")

    def _note(self, number: int, outcome: Bout | Exception) -> None:
        self._outcomes[number] = outcome
        if isinstance(outcome, Exception):
            return
        for failure in outcome.failures:
            self._timeouts[failure.entrant] += failure.timed_out
            if failure.fatal or self._timeouts[failure.entrant] >= MOST_TIMEOUTS:
                self.withdrawn.setdefault(failure.entrant, failure)

    def _replace(self, worker: "_Worker", number: int, problem: str) -> None:
        """The bot that was running is withdrawn, and a new worker plays the match again without it."""
        worker.stop()
        self._workers.remove(worker)
        if not (self.contest.is_league and worker.watch.is_running):
            raise BadSetup("A worker process died: a bot ended it, or it ran out of memory.")
        self.withdrawn.setdefault(worker.watch.entrant, Failure(worker.watch.entrant, problem, fatal=True))
        self._unplayed.appendleft(number)


class _Worker:
    def __init__(self, contest: Contest, recorded: bool) -> None:
        # Spawned, since a fork would copy the locks of the caller's threads, such as the progress bar's.
        context = get_context("spawn")
        self.number: int | None = None  # of the match that it is playing
        self.watch = RawValue(watch.Watch)
        self.pipe, far_end = context.Pipe()
        self._process = context.Process(target=_work, args=(contest, recorded, far_end, self.watch))
        self._process.start()
        far_end.close()

    def begin(self, number: int, withdrawn: frozenset[int]) -> None:
        self.number = number
        with suppress(OSError):  # if it has died, reading its outcome will tell
            self.pipe.send((number, withdrawn))

    def outcome(self) -> Bout | Exception:
        outcome: Bout | Exception = self.pipe.recv()
        self.number = None
        return outcome

    def is_stuck(self, patience: float) -> bool:
        if not patience or not self.watch.is_running:
            return False
        allowed = patience + (LOADING if self.watch.is_loading else GRACE)
        return bool(time.monotonic() - self.watch.since > allowed)

    def stop(self) -> None:
        self.pipe.close()
        if self.number is None:
            self._process.join(GRACE)  # it leaves by itself, so a bot's files are flushed
        self._process.kill()
        self._process.join()


def _work(contest: Contest, recorded: bool, pipe: Connection, shared: watch.Watch) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker at once, with no traceback
    os.dup2(2, 1)  # what a bot prints must not spoil the report
    sys.stdout = sys.stderr
    watch.report_to(shared)
    with suppress(EOFError, ConnectionError):  # the arena has closed its end
        while True:
            number, withdrawn = pipe.recv()
            try:
                pipe.send(play(contest, number, withdrawn, recorded=recorded))
            except (BadSetup, BotFailed) as error:
                pipe.send(error)
