"""The delivery rows: one for each notice and channel, until the notice has left by that channel.

A worker makes them, so that whoever queues a notice inserts one row however many channels there are. It then leases a
batch in a short transaction. If it dies, the lease runs out and the batch is sent again: a notice may come twice, but
is not lost.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet

from foundation.db.locks import take_lock
from foundation.jobs import retries
from notifications.categories import Channel
from notifications.delivery import timing
from notifications.delivery.messages import TryLater
from notifications.models import Delivery, Letter, QueuedNotice

BATCH = 100
BATCH_SECONDS = 60  # well within the lease
LEASE = timedelta(minutes=5)  # longer than any channel's gathering, so that a leased row is not gathered again
DISPATCHED_AT_ONCE = 1000
KEPT = timedelta(days=7)
PRUNED_AT_ONCE = 2000


def dispatch() -> bool:
    """Make the deliveries of new notices; says whether more may be left."""
    new = QueuedNotice.objects.filter(is_new=True).order_by("created_at")
    if not new.exists():
        return False
    with transaction.atomic():
        notices = list(new.select_for_update(skip_locked=True)[:DISPATCHED_AT_ONCE])
        deliveries = []
        for notice in notices:
            channels = list(Channel) if notice.user_id else [Channel.MAIL]
            for channel in channels:
                deliveries.append(Delivery(notice=notice, channel=channel, send_at=timing.first_due(notice, channel)))
        Delivery.objects.bulk_create(deliveries)
        QueuedNotice.objects.filter(pk__in=[notice.pk for notice in notices]).update(is_new=False)
    return len(notices) == DISPATCHED_AT_ONCE


def prune(now: datetime) -> bool:
    """Forget old notices, sent or not; says whether more are left."""
    old = list(QueuedNotice.objects.filter(created_at__lt=now - KEPT).values_list("pk", flat=True)[:PRUNED_AT_ONCE])
    QueuedNotice.objects.filter(pk__in=old).delete()
    return len(old) == PRUNED_AT_ONCE


def note_failure(rows: QuerySet[Delivery] | QuerySet[Letter], error: TryLater, now: datetime) -> None:
    rows.update(problem=error.for_staff)
    retries.try_later(rows, now, retries.OUTSIDE_SERVER, column="send_at", at_least=error.wait)


@dataclass(frozen=True)
class ChannelQueue:
    """One channel's deliveries, named by their notices."""

    channel: Channel
    now: datetime

    def lease(self) -> tuple[list[QueuedNotice], bool]:
        """Take the notices that are due, and those soon due for the same recipients. Also says if the batch is full."""
        waiting = Delivery.objects.filter(channel=self.channel)
        due = waiting.filter(send_at__lte=self.now).order_by("send_at")
        if not due.exists():
            return [], False
        with transaction.atomic():
            take_lock(f"notifications.{self.channel}")
            first = list(due.values_list("notice__user_id", "notice__address")[:BATCH])
            theirs = Q(notice__user_id__in={user for user, _ in first if user})
            theirs |= Q(notice__user=None, notice__address__in={address for _, address in first if address})
            soon = self.now + timing.PACES[self.channel].gathering
            gathered = waiting.filter(theirs, send_at__lte=soon).select_related("notice").order_by("notice")
            notices = [delivery.notice for delivery in gathered]
            self._rows(notices).update(send_at=self.now + LEASE, is_held=False)
        return notices, len(first) == BATCH

    def give_back(self, notices: Iterable[QueuedNotice]) -> None:
        self._rows(notices).update(send_at=self.now)

    def hold(self, notices: Iterable[QueuedNotice], until: datetime) -> None:
        self._rows(notices).update(send_at=until, is_held=True, failures=0, problem="")

    def retry(self, notices: Iterable[QueuedNotice], error: TryLater) -> None:
        """A notice with a time to act by is tried sooner than others, but never before its server asks."""
        notices = list(notices)
        note_failure(self._rows(notices), error, self.now)
        for notice in notices:
            wait = timing.longest_retry_wait(notice, self.now)
            if wait and wait < retries.OUTSIDE_SERVER.set_aside_wait:
                latest = self.now + max(wait, error.wait)
                self._rows([notice]).filter(send_at__gt=latest).update(send_at=latest)

    def finish(self, notices: Iterable[QueuedNotice]) -> None:
        self._rows(notices).delete()

    def _rows(self, notices: Iterable[QueuedNotice]) -> QuerySet[Delivery]:
        return Delivery.objects.filter(channel=self.channel, notice__in=[notice.pk for notice in notices])
