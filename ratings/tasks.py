"""The jobs that rate new results and rebuild amended ledgers."""

from datetime import datetime

from foundation.jobs.registry import job
from ratings.ledger import intake, rebuilding, writing


@job(intake.RECORD, queue="chores", every=1)
def record(now: datetime) -> bool:
    return intake.record_due(now)


@job(writing.REBUILD, queue="rebuilds", every=5)
def rebuild(now: datetime) -> bool:
    return rebuilding.rebuild_stale()
