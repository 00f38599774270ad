"""Background work. A job takes no message: it asks the database what is due, so running it again is harmless."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

QUEUES = (
    "referee",  # moves and clocks
    "bots",  # slow thinking
    "chores",  # the director, the ledger and matchmaking
    "mail",  # work that waits for other people's servers
    "rebuilds",  # work that may take minutes
    "chat",  # chat services, which must not hold up mail
)

# Given the time, does a bounded share of what is due and says whether more may be left.
Work = Callable[[datetime], bool]


@dataclass(frozen=True)
class Job:
    name: str
    queue: str
    every: float
    work: Work


JOBS: dict[str, Job] = {}


def job(name: str, *, queue: str, every: float) -> Callable[[Work], Work]:
    """Make a Celery task that runs on `hint(name)`, and from beat `every` so many seconds in case a hint was lost."""

    def register(work: Work) -> Work:
        JOBS[name] = Job(name, queue, every, work)
        return work

    return register
