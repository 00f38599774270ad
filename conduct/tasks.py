"""The job that looks for patterns."""

from datetime import datetime

from conduct import scanning
from foundation.jobs.registry import job


@job("conduct.find_patterns", queue="rebuilds", every=60)
def find_patterns(now: datetime) -> bool:
    return scanning.scan(now)
