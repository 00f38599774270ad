"""The job that lifts bans when they end."""

from datetime import datetime

from accounts.lifecycle import moderation
from foundation.jobs.registry import job


@job("accounts.lift_bans", queue="chores", every=20)
def lift_bans(now: datetime) -> bool:
    return moderation.lift_ended_bans(now)
