"""The message that a channel sends, which holds one reader's notices, and the errors that it may raise."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone, translation
from django.utils.translation import ngettext

from foundation import failures
from foundation.text.controls import without_controls
from notifications import notice_text
from notifications.categories import Category
from notifications.delivery.recipients import Reader
from notifications.models import QueuedNotice

logger = logging.getLogger(__name__)

LONGEST_PROBLEM = 400  # characters


class NotSent(Exception):
    """The text is safe to log. The server's own `answer` may name the reader, so only staff see it."""

    def __init__(self, cause: str, answer: str = "") -> None:
        super().__init__(cause)
        self.answer = answer

    @property
    def for_staff(self) -> str:
        text = f"{self}: {self.answer}" if self.answer else str(self)
        return without_controls(text[:LONGEST_PROBLEM])


class TryLater(NotSent):
    """This message could not be handed over now."""

    def __init__(self, cause: str, answer: str = "", wait: timedelta = timedelta()) -> None:
        super().__init__(cause, answer)
        self.wait = wait  # at least


class ServerDown(TryLater):
    """The server takes no message now, so the rest of the batch need not try."""


class Undeliverable(NotSent):
    """Trying again would not help."""


@dataclass(frozen=True)
class NoticeLine:
    category: Category
    text: str
    path: str
    deadline: datetime | None
    is_urgent: bool

    @property
    def url(self) -> str:
        return f"{settings.SITE_URL}{self.path}"


@dataclass(frozen=True)
class Message:
    reader: Reader
    lines: list[NoticeLine]  # most pressing first

    @property
    def title(self) -> str:
        """Holds no user's text, because it becomes a mail header."""
        headline, more = str(self.lines[0].category.label), len(self.lines) - 1
        if not more:
            return headline
        title = ngettext("%(headline)s, and %(count)d more notice", "%(headline)s, and %(count)d more notices", more)
        return title % {"headline": headline, "count": more}


@contextmanager
def speaking_to(reader: Reader) -> Iterator[None]:
    with translation.override(reader.language or settings.LANGUAGE_CODE), timezone.override(reader.rest.zone):
        yield


def lines_of(notices: list[QueuedNotice]) -> list[NoticeLine]:
    """In the active language, most pressing first. A warning of a deadline replaces the notice of that turn."""
    warned_of = {notice.about for notice in notices if notice.category == Category.DEADLINE_NEAR and notice.about}
    lines = []
    for notice in sorted(notices, key=_order_in_a_message):
        category = Category(notice.category)
        if category == Category.YOUR_TURN and notice.about in warned_of:
            continue
        try:
            text = without_controls(notice_text.worded(notice.template, notice.fillings))
        except (KeyError, TypeError, ValueError) as error:
            logger.error("Notice %s cannot be worded: %s", notice.pk, failures.describe(error))
        else:
            lines.append(NoticeLine(category, text, notice.path, notice.deadline, notice.needed_by is not None))
    return lines


def _order_in_a_message(notice: QueuedNotice) -> tuple[int, datetime]:
    return Category.values.index(notice.category), notice.deadline or notice.created_at
