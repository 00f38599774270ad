"""The jobs of matches: the referee, the clocks, house bots and warnings of deadlines."""

from datetime import datetime

from foundation.jobs.registry import job
from games import notices
from games.clocks import outages
from games.play import house_bots
from games.referee import resolving


@job("games.resolve_turns", queue="referee", every=1)
def resolve_turns(now: datetime) -> bool:
    return resolving.resolve_moves(now)


@job("games.run_clocks", queue="referee", every=1)
def run_clocks(now: datetime) -> bool:
    return resolving.resolve_timers(now, expired_by=outages.run_clocks_until(now))


@job("games.play_house_seats", queue="bots", every=1)
def play_house_seats(now: datetime) -> bool:
    return house_bots.play_due(now)


@job("games.warn_of_deadlines", queue="mail", every=60)
def warn_of_deadlines(now: datetime) -> bool:
    notices.warn_of_deadlines(now)
    return False
