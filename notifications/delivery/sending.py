"""Emptying the outbox, one message to a reader. Servers are talked to outside any transaction."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable
from datetime import datetime
from itertools import chain

from foundation import failures
from notifications import outbox, preferences
from notifications.categories import Channel
from notifications.delivery import timing
from notifications.delivery.messages import Message, ServerDown, TryLater, Undeliverable, lines_of, speaking_to
from notifications.delivery.queue import BATCH_SECONDS, ChannelQueue, dispatch
from notifications.delivery.recipients import Reader, Recipient, readers_of, recipient_of
from notifications.models import QueuedNotice

logger = logging.getLogger(__name__)

Send = Callable[[Message, datetime], None]
Notices = list[QueuedNotice]


def deliver(channel: Channel, send: Send, now: datetime) -> bool:
    """Send a batch of what is due; says whether more may be."""
    more_are_new = dispatch()
    queue = ChannelQueue(channel, now)
    leased, is_full = queue.lease()
    if not leased:
        return more_are_new
    readers = readers_of(leased, channel)
    unsent = _by_recipient(_worth_sending(leased, readers, queue))
    stop_at = time.monotonic() + BATCH_SECONDS
    for recipient in list(unsent):
        if time.monotonic() > stop_at:
            queue.give_back(chain(*unsent.values()))
            return True
        try:
            _serve(readers[recipient], unsent[recipient], send, queue)
        except ServerDown as error:
            logger.warning("Notices wait for the %s server: %s", channel, error)
            queue.retry(chain(*unsent.values()), error)
            return False
        del unsent[recipient]
    return is_full or more_are_new


def _worth_sending(leased: Notices, readers: dict[Recipient, Reader], queue: ChannelQueue) -> Notices:
    """The notices to send. The others are dropped, or retried if their check raised an error."""
    by_check = defaultdict(list)
    for notice in leased:
        reader = readers.get(recipient_of(notice))
        if reader and notice.category not in reader.turned_off:
            by_check[notice.checked_by].append(notice)
    passed = by_check.pop("", [])
    unchecked: Notices = []
    for name, notices in by_check.items():
        try:
            passed += list(outbox.CHECKS[name](notices, queue.now))
        except Exception as error:
            if failures.is_database_down(error):
                raise
            logger.error("The check %s failed: %s", name, failures.describe(error))
            queue.retry(notices, _our_fault(error))
            unchecked += notices
    timely = [notice for notice in passed if notice.deadline is None or notice.deadline > queue.now]
    queue.finish(set(leased) - {*timely, *unchecked})
    return timely


def _by_recipient(notices: Notices) -> dict[Recipient, Notices]:
    grouped = defaultdict(list)
    for notice in notices:
        grouped[recipient_of(notice)].append(notice)
    return grouped


def _serve(reader: Reader, notices: Notices, send: Send, queue: ChannelQueue) -> None:
    try:
        later = timing.send_time(reader, notices, queue.channel, queue.now)
        if later > queue.now:
            queue.hold(notices, later)
            return
        with speaking_to(reader):
            if lines := lines_of(notices):
                send(Message(reader, lines), queue.now)
    except ServerDown:
        raise
    except Undeliverable as error:
        logger.warning("Notice %s was refused by %s: %s", notices[0].pk, queue.channel, error)
        queue.finish(notices)
    except TryLater as error:
        logger.warning("Notice %s waits for %s: %s", notices[0].pk, queue.channel, error)
        queue.retry(notices, error)
    except Exception as error:
        if failures.is_database_down(error):
            raise
        logger.error("Notice %s could not be sent: %s", notices[0].pk, failures.describe(error))
        queue.retry(notices, _our_fault(error))
    else:
        queue.finish(notices)
        if reader.user_id:
            preferences.note_sent(reader.user_id, queue.channel, queue.now)


def _our_fault(error: Exception) -> TryLater:
    return TryLater(f"{type(error).__name__} in Slowplay; see the log")
