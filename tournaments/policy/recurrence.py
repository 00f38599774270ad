"""When a recurring tournament is next held: at the same local time, whatever the clocks have done meanwhile."""

from datetime import UTC, datetime
from itertools import count
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

STEPS = {
    "daily": relativedelta(days=1),
    "weekly": relativedelta(weeks=1),
    "fortnightly": relativedelta(weeks=2),
    "monthly": relativedelta(months=1),
}


def next_start(first: datetime, repeat: str, time_zone: str, after: datetime) -> datetime:
    """A time that the clocks skip falls as much later as they jumped; one that they repeat is its first occurrence.

    Each is counted from the first, so neither a skipped hour nor a short month shifts those that follow.
    """
    local = first.astimezone(ZoneInfo(time_zone))
    starts = ((local + STEPS[repeat] * steps).replace(fold=0).astimezone(UTC) for steps in count(1))
    return next(start for start in starts if start > after)
