"""The jobs that rate new results, rebuild amended ledgers and preview changes to long ones."""

from datetime import datetime

from foundation.jobs.registry import job
from ratings.ledger import intake, preview, rebuilding, writing


@job(intake.RECORD, queue="chores", every=1)
def record(now: datetime) -> bool:
    return intake.record_due(now)


@job(writing.REBUILD, queue="rebuilds", every=5)
def rebuild(now: datetime) -> bool:
    return rebuilding.rebuild_stale()


@job(preview.WORK, queue="rebuilds", every=5)
def work_out_previews(now: datetime) -> bool:
    return preview.work_due(now)
