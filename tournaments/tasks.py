"""The tournaments' jobs: the director, the forecasts and par."""

from datetime import datetime

from foundation.jobs.registry import job
from tournaments.director import forecasts, par, sweep
from tournaments.locking import DIRECTOR


@job(DIRECTOR, queue="chores", every=1)
def direct(now: datetime) -> bool:
    return sweep.direct_due(now)


@job("tournaments.forecast", queue="rebuilds", every=1)
def forecast(now: datetime) -> bool:
    return forecasts.work(now)


@job(par.JOB, queue="rebuilds", every=5)
def play_par(now: datetime) -> bool:
    return par.work(now)
