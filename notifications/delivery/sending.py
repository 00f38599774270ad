"""Emptying the outbox, one message to a reader.

A worker leases a batch in a short transaction and talks to servers outside any. If it dies, the lease runs out and
the batch is sent again: a notice may come twice, but is not lost.
"""

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, Q

from foundation import failures
from foundation.db.locks import take_lock
from notifications import notice_text, outbox
from notifications.categories import Category, Channel
from notifications.delivery.messages import (
    Message,
    NoticeLine,
    ServerDown,
    TryLater,
    Undeliverable,
    back_off,
    speaking_to,
)
from notifications.delivery.recipients import Reader, Recipient, readers_of, recipient_of
from notifications.models import Preferences, QueuedNotice

logger = logging.getLogger(__name__)

BATCH = 100
BATCH_SECONDS = 60  # well within the lease
LEASE = timedelta(minutes=5)
GATHERS = {Channel.MAIL: outbox.MAIL_GATHERS, Channel.PUSH: outbox.PUSH_GATHERS}  # each shorter than the lease
SPACING = {Channel.MAIL: timedelta(minutes=30), Channel.PUSH: timedelta(minutes=2)}
TIME_TO_ACT = timedelta(minutes=30)
KEPT = timedelta(days=7)
PRUNED_AT_ONCE = 5000

Send = Callable[[Message, datetime], None]
Notices = list[QueuedNotice]


def deliver(channel: Channel, send: Send, now: datetime) -> bool:
    """Send a batch of what is due; says whether more may be."""
    lane = _Lane(channel, now)
    leased, is_full = lane.lease()
    if not leased:
        return False
    readers = readers_of(leased, channel)
    waiting = list(_by_recipient(_worth_sending(leased, readers, lane)).items())
    stop_at = time.monotonic() + BATCH_SECONDS
    while waiting and time.monotonic() < stop_at:
        recipient, notices = waiting.pop(0)
        try:
            _serve(readers[recipient], notices, send, lane)
        except ServerDown as error:
            logger.warning("Notices wait for the %s server: %s", channel, error)
            lane.retry([*notices, *(notice for _, others in waiting for notice in others)])
            return False
    lane.put_off([notice for _, others in waiting for notice in others], now)
    return is_full or bool(waiting)


def prune(now: datetime) -> bool:
    """Forget old notices, sent or not; says whether more are left."""
    old = list(QueuedNotice.objects.filter(created_at__lt=now - KEPT).values_list("pk", flat=True)[:PRUNED_AT_ONCE])
    QueuedNotice.objects.filter(pk__in=old).delete()
    return len(old) == PRUNED_AT_ONCE


def send_time(reader: Reader, notices: Notices, spacing: timedelta, now: datetime) -> datetime:
    """After the pause between messages and after quiet hours, unless that would leave no time to meet a deadline."""
    rested = max(now, reader.last_reached + spacing) if reader.last_reached else now
    last_call = min((notice.deadline - TIME_TO_ACT for notice in notices if notice.deadline), default=None)
    polite = reader.rest.quiet_ends(rested)
    return polite if last_call is None or polite <= last_call else now


@dataclass(frozen=True)
class _Lane:
    """One channel's columns of the outbox."""

    channel: Channel
    now: datetime

    def lease(self) -> tuple[Notices, bool]:
        """What is due, with whatever else is about to be for the same recipients; and whether the batch is full."""
        due_at = f"{self.channel}_at"
        due = QueuedNotice.objects.filter(**{f"{due_at}__lte": self.now}).order_by(due_at)
        if not due.exists():
            return [], False
        with transaction.atomic():
            take_lock(f"notifications.{self.channel}")
            first = list(due.values_list("user_id", "address")[:BATCH])
            theirs = Q(user_id__in={user for user, _ in first if user})
            theirs |= Q(user=None, address__in={address for _, address in first if address})
            soon = {f"{due_at}__lte": self.now + GATHERS[self.channel]}
            leased = list(QueuedNotice.objects.filter(theirs, **soon).order_by("pk"))
            self.put_off(leased, self.now + LEASE)
        return leased, len(first) == BATCH

    def put_off(self, notices: Iterable[QueuedNotice], until: datetime | None, **changes: object) -> None:
        if keys := [notice.pk for notice in notices]:
            # One that was withdrawn meanwhile stays so.
            pending = QueuedNotice.objects.filter(pk__in=keys).exclude(**{f"{self.channel}_at": None})
            pending.update(**{f"{self.channel}_at": until}, **changes)

    def finish(self, notices: Iterable[QueuedNotice]) -> None:
        self.put_off(notices, None)

    def retry(self, notices: Notices) -> None:
        column = f"{self.channel}_tries"
        for tries in {getattr(notice, column) for notice in notices}:
            alike = [notice for notice in notices if getattr(notice, column) == tries]
            self.put_off(alike, self.now + back_off(tries), **{column: F(column) + 1})

    def note_reached(self, user_id: int) -> None:
        column = f"{self.channel}_sent_at"
        row = Preferences(user_id=user_id, **{column: self.now})
        Preferences.objects.bulk_create([row], update_conflicts=True, unique_fields=["user"], update_fields=[column])


def _worth_sending(leased: Notices, readers: dict[Recipient, Reader], lane: _Lane) -> Notices:
    """The rest are finished with, but for those whose check fails to answer."""
    by_check = defaultdict(list)
    for notice in leased:
        if (reader := readers.get(recipient_of(notice))) and notice.category not in reader.turned_off:
            by_check[notice.checked_by].append(notice)
    passed: Notices = []
    unanswered: Notices = []
    for name, notices in by_check.items():
        try:
            passed += list(outbox.CHECKS[name](notices, lane.now)) if name else notices
        except Exception as error:
            if failures.is_database_down(error):
                raise
            logger.error("The check %s failed: %s", name, failures.describe(error))
            unanswered += notices
    timely = [notice for notice in passed if notice.deadline is None or notice.deadline > lane.now]
    lane.retry(unanswered)
    lane.finish(set(leased) - {*timely, *unanswered})
    return timely


def _by_recipient(notices: Notices) -> dict[Recipient, Notices]:
    grouped = defaultdict(list)
    for notice in notices:
        grouped[recipient_of(notice)].append(notice)
    return grouped


def _serve(reader: Reader, notices: Notices, send: Send, lane: _Lane) -> None:
    try:
        if (later := send_time(reader, notices, SPACING[lane.channel], lane.now)) > lane.now:
            lane.put_off(notices, later)
            return
        with speaking_to(reader):
            if lines := _lines(notices):
                send(Message(reader, lines), lane.now)
    except Undeliverable as error:
        logger.warning("Notice %s was refused by %s: %s", notices[0].pk, lane.channel, error)
        lane.finish(notices)
    except Exception as error:
        if isinstance(error, ServerDown) or failures.is_database_down(error):
            raise
        cause = error if isinstance(error, TryLater) else failures.describe(error)
        logger.warning("Notice %s waits for %s: %s", notices[0].pk, lane.channel, cause)
        lane.retry(notices)
    else:
        lane.finish(notices)
        if reader.user_id:
            lane.note_reached(reader.user_id)


def _lines(notices: Notices) -> list[NoticeLine]:
    warned_of = {notice.about for notice in notices if notice.category == Category.DEADLINE_NEAR and notice.about}
    lines = []
    for notice in sorted(notices, key=lambda n: (Category.values.index(n.category), n.deadline or n.created_at)):
        if notice.category == Category.YOUR_TURN and notice.about in warned_of:
            continue
        try:
            text = notice_text.worded(notice.template, notice.fillings)
        except (KeyError, TypeError, ValueError) as error:
            logger.error("Notice %s cannot be worded: %s", notice.pk, failures.describe(error))
        else:
            lines.append(NoticeLine(Category(notice.category), text, notice.path, notice.deadline))
    return lines
