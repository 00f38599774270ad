"""Watches for slow work inside a transaction, where it would hold locks, and on SQLite stop every other writer.

Work is known by what it is, not by how long it takes. `tests/conftest.py` has every test watched. Servers that a test
starts are other processes, and are not watched.
"""

import socket
import sys
import traceback
from dataclasses import dataclass, field
from functools import wraps
from pathlib import Path

from django.core.mail.backends.locmem import EmailBackend
from django.db import connection, transaction

from games import records
from games.catalogue import OFFERINGS
from games.referee import history
from ratings.ledger import replay
from tournaments.formats import forecast

ROOT = str(Path(__file__).parents[2])

# A stand-in is not here: it looks at one view, and the referee bounds its steps in a transaction.
SLOW_FUNCTIONS = [
    (history.retrace, "a replay"),
    (records.replay, "a replay"),
    (replay.whole_ledger, "a replay of a ledger"),
    (forecast.play_out, "a play-out"),
]
SLOW_METHODS = [
    (socket.socket, "connect", "a network call"),
    (socket.socket, "sendall", "a network call"),
    (EmailBackend, "send_messages", "sending mail"),
]


@dataclass
class SlowWork:
    done: list[str] = field(default_factory=list)
    in_transactions: list[str] = field(default_factory=list)  # each with the calls that led to it

    def clear(self):
        self.done.clear()
        self.in_transactions.clear()

    def note(self, work):
        self.done.append(work)
        # Django's test case wraps the whole test in a transaction, which does not count.
        if any(not block._from_testcase for block in connection.atomic_blocks):
            self.in_transactions.append(f"{work} in {_our_calls()}")

    def check(self):
        assert not self.in_transactions, f"Slow work in a transaction: {self.in_transactions[0]}"


def transaction_of_the_test():
    """For a test that undoes what it did. Slow work is allowed directly inside it."""
    block = transaction.atomic()
    block._from_testcase = True
    return block


def watch(patch):
    seen = SlowWork()

    def watched(function, work):
        @wraps(function)
        def noting(*arguments, **keywords):
            seen.note(work)
            return function(*arguments, **keywords)

        return noting

    for function, work in SLOW_FUNCTIONS:
        for module in _importers_of(function):
            patch.setattr(module, function.__name__, watched(function, work))
    for owner, name, work in SLOW_METHODS:
        patch.setattr(owner, name, watched(getattr(owner, name), work))
    for offering in OFFERINGS.values():
        for level, bot in offering.bots.items():
            patch.setitem(offering.bots, level, watched(bot, "a bot's thinking"))
    return seen


def _importers_of(function):
    modules = list(sys.modules.values())
    return [module for module in modules if getattr(module, "__dict__", {}).get(function.__name__) is function]


def _our_calls():
    frames = traceback.extract_stack()[:-3]
    ours = [frame for frame in frames if frame.filename.startswith(ROOT) and "site-packages" not in frame.filename]
    return " > ".join(f"{Path(frame.filename).stem}.{frame.name}" for frame in ours)
