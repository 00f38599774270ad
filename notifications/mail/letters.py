"""Mail that is already written, such as a password reset. It too waits in the database for the mail server."""

import logging
import time
from collections.abc import Sequence
from datetime import datetime, timedelta
from email import message_from_bytes
from email.message import Message
from typing import Any

from django.core.mail import EmailMessage
from django.core.mail.backends.base import BaseEmailBackend
from django.core.mail.message import MIMEMixin
from django.utils import timezone

from foundation.jobs.hints import hint
from foundation.text.controls import without_controls
from notifications.delivery.messages import ServerDown, TryLater, Undeliverable
from notifications.delivery.queue import BATCH, BATCH_SECONDS, LEASE, note_failure
from notifications.mail.transport import Post, mail_server
from notifications.models import Letter

logger = logging.getLogger(__name__)

KEPT = timedelta(days=3)  # as long as the links in them work


class OutboxBackend(BaseEmailBackend):
    """The site's EMAIL_BACKEND."""

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        now = timezone.now()
        letters = Letter.objects.bulk_create(
            Letter(
                sender=mail.from_email,
                recipients=mail.recipients(),
                content=_content_of(mail),
                created_at=now,
                send_at=now,
            )
            for mail in email_messages
            if mail.recipients()
        )
        hint("notifications.send_letters")
        return len(letters)


def _content_of(mail: EmailMessage) -> bytes:
    """The mail as bytes. Control characters are removed, since it may hold a user's name."""
    mail.subject, mail.body = without_controls(str(mail.subject)), without_controls(str(mail.body))
    return bytes(mail.message().as_bytes())


def send_due(now: datetime) -> bool:
    due = list(Letter.objects.filter(send_at__lte=now).order_by("send_at", "pk")[:BATCH])
    stop_at = time.monotonic() + BATCH_SECONDS
    with mail_server() as post:
        for letter in due:
            if time.monotonic() > stop_at:
                return True
            # Of two workers, only one gets the lease.
            leased = Letter.objects.filter(pk=letter.pk, send_at=letter.send_at).update(send_at=now + LEASE)
            if leased and not _server_takes(letter, post, now):
                return False
    return len(due) == BATCH


def prune(now: datetime) -> None:
    Letter.objects.filter(created_at__lt=now - KEPT).delete()


def _server_takes(letter: Letter, post: Post, now: datetime) -> bool:
    """False if the server is down, so that the next letter need not try."""
    try:
        post(_Written(letter))
    except TryLater as error:
        logger.warning("Letter %s waits for the mail server: %s", letter.pk, error)
        note_failure(Letter.objects.filter(pk=letter.pk), error, now)
        return not isinstance(error, ServerDown)
    except Undeliverable as error:
        logger.warning("Letter %s was refused: %s", letter.pk, error)
    letter.delete()
    return True


class _Parsed(MIMEMixin, Message):  # type: ignore[misc]
    pass


class _Written(EmailMessage):
    def __init__(self, letter: Letter) -> None:
        self.parsed = message_from_bytes(bytes(letter.content), _Parsed)
        super().__init__(from_email=letter.sender, to=letter.recipients)

    def message(self) -> Any:
        return self.parsed
