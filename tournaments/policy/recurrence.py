"""When a recurring tournament is next held: at the same local time, whatever the clocks have done meanwhile."""

from datetime import UTC, datetime, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta, weekday

from tournaments.models import Repeat, Tournament

STEPS: dict[str, relativedelta] = {
    Repeat.DAILY: relativedelta(days=1),
    Repeat.WEEKLY: relativedelta(weeks=1),
    Repeat.FORTNIGHTLY: relativedelta(weeks=2),
    Repeat.MONTHLY: relativedelta(months=1),
}


def next_start(first: datetime, repeat: str, time_zone: str, after: datetime) -> datetime:
    """A time that the clocks skip falls as much later as they jumped; one that they repeat is its first occurrence.

    Each is counted from the first, so neither a skipped hour nor a short month shifts those that follow.
    """
    local = first.astimezone(ZoneInfo(time_zone))
    starts = (_stepped(local, repeat, steps).replace(fold=0).astimezone(UTC) for steps in count(1))
    return next(start for start in starts if start > after)


def _stepped(first: datetime, repeat: str, steps: int) -> datetime:
    if repeat != Repeat.MONTHLY_WEEKDAY:
        return first + STEPS[repeat] * steps
    week = week_of_month(first)
    if week == 5:  # not every month has a fifth Friday, so it becomes the last
        return first + relativedelta(months=steps, day=31, weekday=weekday(first.weekday(), -1))
    return first + relativedelta(months=steps, day=1, weekday=weekday(first.weekday(), week))


def week_of_month(local: datetime) -> int:
    """2 for a month's second Friday."""
    return (local.day - 1) // 7 + 1


def start_after(edition: Tournament, now: datetime) -> datetime | None:
    """When the edition that follows this one is to start. None if this is the last."""
    schedule = edition.recurrence
    if schedule is None or not schedule.repeat:
        return None
    after = max(now, edition.starts_at, schedule.latest_start)
    starts_at = next_start(schedule.first_start, schedule.repeat, edition.time_zone, after)
    if schedule.repeat_until and starts_at > schedule.repeat_until:
        return None
    return starts_at


def lead_of(time: datetime | None, start: datetime, time_zone: str) -> timedelta | None:
    """How long before the start a time is by the local clock, on which every day has 24 hours."""
    if time is None:
        return None
    zone = ZoneInfo(time_zone)
    return start.astimezone(zone).replace(tzinfo=None) - time.astimezone(zone).replace(tzinfo=None)


def entry_times(
    start: datetime, time_zone: str, opens_before: timedelta | None, closes_before: timedelta | None
) -> dict[str, datetime | None]:
    """`opens_at` and `closes_at` for another start, each at its usual local time."""
    local = start.astimezone(ZoneInfo(time_zone))
    opens_at = closes_at = None
    if closes_before is not None:
        closes_at = min(start, (local - closes_before).astimezone(UTC))
    if opens_before is not None:
        opens_at = (local - opens_before).astimezone(UTC)
        if opens_at >= (closes_at or start):  # it fell in an hour that the clocks skip
            opens_at -= timedelta(hours=1)
    return {"opens_at": opens_at, "closes_at": closes_at}
