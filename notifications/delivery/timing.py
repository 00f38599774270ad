"""When a notice is sent. It waits so that the reader gets fewer messages, but never until it is too late."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from notifications.categories import Channel
from notifications.delivery.recipients import Reader
from notifications.models import QueuedNotice

TIME_TO_ACT = timedelta(minutes=30)
SHORTEST_RETRY_WAIT = timedelta(seconds=10)


@dataclass(frozen=True)
class Pace:
    gathering: timedelta  # a notice waits for others to join it, and for its reader to deal with it unprompted
    spacing: timedelta  # between two messages to one reader


PACES = {
    Channel.MAIL: Pace(gathering=timedelta(minutes=2), spacing=timedelta(minutes=30)),
    Channel.PUSH: Pace(gathering=timedelta(seconds=20), spacing=timedelta(minutes=2)),
}


def first_due(notice: QueuedNotice, channel: Channel) -> datetime:
    """A notice waits for others to join it, for at most a tenth of the time that the reader has to act."""
    if notice.user_id is None:
        return notice.created_at
    gathering = PACES[channel].gathering
    if notice.needed_by:
        gathering = min(gathering, max(notice.needed_by - notice.created_at, timedelta()) / 10)
    return notice.created_at + gathering


def send_time(reader: Reader, notices: list[QueuedNotice], channel: Channel, now: datetime) -> datetime:
    """After the pause between messages and after quiet hours, unless that would leave too little time to act."""
    polite = now
    if reader.last_reached:
        polite = max(now, reader.last_reached + PACES[channel].spacing)
    polite = reader.rest.quiet_ends(polite)
    for notice in notices:
        if notice.needed_by and polite > notice.needed_by - TIME_TO_ACT:
            return now
    return polite


def longest_retry_wait(notice: QueuedNotice, now: datetime) -> timedelta | None:
    """After a failed try: a quarter of the time that the reader has left. None if there is no hurry."""
    if notice.needed_by is None or notice.needed_by <= now:
        return None
    return max((notice.needed_by - now) / 4, SHORTEST_RETRY_WAIT)
