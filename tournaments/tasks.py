"""The tournaments' chores: the director, and the forecasts."""

from datetime import datetime

from foundation.jobs.registry import chore
from tournaments.director import forecasts, sweep
from tournaments.locking import DIRECTOR


@chore(DIRECTOR, queue="chores", every=1)
def direct(now: datetime) -> bool:
    return sweep.direct_due(now)


@chore("tournaments.forecast", queue="bots", every=1)
def forecast(now: datetime) -> bool:
    return forecasts.work(now)
