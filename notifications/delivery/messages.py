"""What a channel is handed: one reader's gathered notices, in words. And how a channel may fail."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone, translation
from django.utils.translation import ngettext

from notifications.categories import Category
from notifications.delivery.recipients import Reader


class TryLater(Exception):
    """This message could not be handed over now. The text is safe to log."""


class ServerDown(TryLater):
    """Nor could any other."""


class Undeliverable(Exception):
    """Trying again would not help. The text is safe to log."""


def back_off(tries: int) -> timedelta:
    """The wait after one more failure, given how many came before."""
    return timedelta(seconds=min(30 * 2 ** min(tries, 6), 1800))


@dataclass(frozen=True)
class NoticeLine:
    category: Category
    text: str
    path: str
    deadline: datetime | None

    @property
    def url(self) -> str:
        return f"{settings.SITE_URL}{self.path}"


@dataclass(frozen=True)
class Message:
    reader: Reader
    lines: list[NoticeLine]  # most pressing first

    @property
    def title(self) -> str:
        """Made of our own words alone, since it becomes a header."""
        headline, more = str(self.lines[0].category.label), len(self.lines) - 1
        if not more:
            return headline
        title = ngettext("%(headline)s, and %(count)d more notice", "%(headline)s, and %(count)d more notices", more)
        return title % {"headline": headline, "count": more}


@contextmanager
def speaking_to(reader: Reader) -> Iterator[None]:
    with translation.override(reader.language or settings.LANGUAGE_CODE), timezone.override(reader.rest.zone):
        yield
