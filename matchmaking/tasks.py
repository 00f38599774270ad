from datetime import datetime

from foundation.jobs.registry import job
from matchmaking import seating, upkeep


@job("matchmaking.run_queue", queue="chores", every=1)
def run_queue(now: datetime) -> bool:
    upkeep.end_lapsed(now)
    if upkeep.release_seats(now):
        return True  # seat nobody yet: one of those still to be looked at may have been absent
    return seating.seat_waiting_players(now)
