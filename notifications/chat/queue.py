"""A chat channel's part of the outbox: a `Delivery` for each piece of news that it has yet to hear.

The rows say only when to send. The words come from `news.unheard_by`, just before they leave.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import NAMESPACE_URL, UUID, uuid5

from django.conf import settings
from django.db.models import QuerySet

from foundation.db.locks import take_lock
from notifications.categories import CHAT, Category
from notifications.chat.news import News
from notifications.delivery.queue import LEASE
from notifications.models import Chat, Delivery, QueuedNotice

GATHERING = timedelta(seconds=30)  # it is also the least time between two messages, well within every service's limit
UNANSWERED = "No answer yet"  # a delivery's problem while it is being sent, or if its worker died


@dataclass(frozen=True)
class ChatQueue:
    chat: Chat
    now: datetime

    def lock(self) -> None:
        take_lock(f"chat:{self.chat.pk}")

    def rows(self) -> QuerySet[Delivery]:
        return Delivery.objects.filter(channel=CHAT, notice__chat=self.chat)

    def key_of(self, news: News) -> str:
        return f"chat:{self.chat.pk}:{news.subject}:{news.state}:{news.kind}"

    def rows_of(self, news: Iterable[News]) -> QuerySet[Delivery]:
        return self.rows().filter(notice__key__in=[self.key_of(one) for one in news])

    def add(self, keys: Iterable[str], send_at: datetime) -> None:
        common = {"chat": self.chat, "category": Category.EVENT_NEWS, "created_at": self.now, "is_new": False}
        notices = QueuedNotice.objects.bulk_create([QueuedNotice(key=key, **common) for key in keys])
        Delivery.objects.bulk_create([Delivery(notice=notice, channel=CHAT, send_at=send_at) for notice in notices])

    def remove(self, rows: QuerySet[Delivery]) -> None:
        QueuedNotice.objects.filter(pk__in=list(rows.values_list("notice", flat=True))).delete()

    def hold_only(self, keys: Collection[str]) -> None:
        """Queue the keys that are new, and drop the news that is no longer true."""
        queued = set(self.rows().values_list("notice__key", flat=True))
        if outdated := queued - set(keys):
            self.remove(self.rows().filter(notice__key__in=outdated))
        self.add([key for key in keys if key not in queued], self.now + GATHERING)

    def due_keys(self) -> set[str]:
        """All that waits, once any of it is due. A message that was tried goes again first, with nothing added."""
        rows = list(self.rows().select_related("notice"))
        rows = [row for row in rows if row.problem] or rows
        if not any(row.send_at <= self.now for row in rows):
            return set()
        return {row.notice.key for row in rows}

    def lease(self, news: list[News]) -> UUID:
        """Returns the message's id, by which a service can tell a second try from a new message."""
        rows = self.rows_of(news)
        rows.update(send_at=self.now + LEASE, problem=UNANSWERED)
        notices = rows.order_by("notice").values_list("notice", "notice__created_at")
        parts = [f"{notice_id}@{created_at.timestamp()}" for notice_id, created_at in notices]
        return uuid5(NAMESPACE_URL, f"{settings.SITE_URL} {parts}")

    def pause(self) -> None:
        """After a message, whatever did not fit in it waits."""
        self.rows().filter(send_at__lt=self.now + GATHERING).update(send_at=self.now + GATHERING)
