"""The tournaments' jobs: the director, seasons, regulars, the forecasts and par."""

from datetime import datetime

from foundation.jobs.registry import job
from tournaments.director import forecasts, par, regulars, seasons, sweep
from tournaments.locking import DIRECTOR, SEASONS


@job(DIRECTOR, queue="chores", every=1)
def direct(now: datetime) -> bool:
    return sweep.direct_due(now)


@job(SEASONS, queue="chores", every=5)
def review_seasons(now: datetime) -> bool:
    return seasons.review_due(now)


@job("tournaments.review_regulars", queue="chores", every=30)
def review_regulars(now: datetime) -> bool:
    return regulars.review_due(now)


@job("tournaments.forecast", queue="rebuilds", every=1)
def forecast(now: datetime) -> bool:
    return forecasts.work(now)


@job(par.JOB, queue="rebuilds", every=5)
def play_par(now: datetime) -> bool:
    return par.work(now)
