"""Staff tell every member something. The request stores one row, and a job queues its notices a batch at a time."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.models import Kind, User
from foundation import idempotency
from foundation.jobs.hints import hint
from foundation.refusals import Refusal
from foundation.text.controls import without_controls
from notifications import outbox
from notifications.categories import Category
from notifications.models import Announcement, Delivery, QueuedNotice

JOB = "notifications.queue_announcements"
CHECK = "notifications.announcement"
BATCH = 1000
CURRENT_FOR = timedelta(days=7)


def announce(text: str, now: datetime) -> Announcement:
    """The same text again within an hour is the same announcement."""
    text = without_controls(text).strip()
    if not text:
        raise Refusal(422, "invalid", _("Write the announcement first."))
    key = idempotency.Key(["announcement", text], timedelta(hours=1))
    announcements = Announcement.objects.all()
    announcement, _is_new = idempotency.once(
        key, announcements, lambda: announcements.create(text=text, made_at=now), now
    )
    hint(JOB)
    return announcement


def take_back(announcement: Announcement) -> None:
    """It leaves the home page, and the notices that have not yet left are dropped."""
    announcement.delete()


def current(now: datetime) -> QuerySet[Announcement]:
    return Announcement.objects.filter(made_at__gt=now - CURRENT_FOR).order_by("-pk")


def members() -> QuerySet[User]:
    return User.objects.filter(kind=Kind.PERSON, is_active=True)


def queue_next_batch(now: datetime) -> None:
    """Only when the last batch has left, so that a notice of a turn never waits behind a whole site's mail."""
    unfinished = Announcement.objects.filter(is_queued=False).order_by("pk")
    if not unfinished.exists() or _a_batch_is_waiting():
        return
    with transaction.atomic():
        announcement = unfinished.select_for_update(skip_locked=True).first()
        if announcement is None:
            return
        untold = members().filter(pk__gt=announcement.last_member_id, date_joined__lte=announcement.made_at)
        batch = list(untold.order_by("pk").values_list("pk", flat=True)[:BATCH])
        key = _key_of(announcement)
        outbox.queue(outbox.Notice(key, Category.SITE_NEWS, "%(text)s", checked_by=CHECK, about=key), batch, now)
        announcement.last_member_id = max(batch, default=announcement.last_member_id)
        announcement.is_queued = len(batch) < BATCH
        announcement.save()


def with_their_text(notices: Sequence[QueuedNotice], now: datetime) -> list[QueuedNotice]:
    """The outbox's check. The text is put in only now, so that it is not stored once for each member."""
    texts = {_key_of(announcement): announcement.text for announcement in current(now)}
    standing = [notice for notice in notices if notice.about in texts]
    for notice in standing:
        outbox.change_values(notice, text=texts[notice.about])
    return standing


def _key_of(announcement: Announcement) -> str:
    return f"announcement:{announcement.pk}"


def _a_batch_is_waiting() -> bool:
    """Notices that are held for one reader, or have failed, hold up nobody else."""
    new = QueuedNotice.objects.filter(is_new=True, category=Category.SITE_NEWS)
    unsent = Delivery.objects.filter(notice__category=Category.SITE_NEWS, is_held=False, failures=0)
    return new.exists() or unsent.exists()
