"""What a chat channel is told.

Nothing announces news when it happens. The sender asks the apps above what is true now, and compares that with what
the channel last heard. So news is never lost in a crash, and is never sent once it has become untrue.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import cast

from django.conf import settings
from django.db import models
from django.dispatch import Signal
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from notifications.models import Chat, ChatMemory

FRESH_FOR = timedelta(days=7)  # an older result is not told for the first time
CORRECTED_FOR = timedelta(days=90)  # an older result is not corrected either
REMEMBERED_FOR = timedelta(days=730)

# audience: Audience, now: datetime. Sent in the channel's language, outside any transaction.
# A receiver returns a list of News that anyone may know, oldest first.
news_requested = Signal()


class Kind(models.TextChoices):
    """The values are the `type` of signed JSON."""

    ENTRIES_OPEN = "entries_open", _("Entries are open")
    START_MOVED = "start_moved", _("The start has moved")
    CANCELLED = "cancelled", _("The tournament is cancelled")
    ROUND_DRAWN = "round_drawn", _("A round is drawn")
    ROUND_AWAITS = "round_awaits", _("Whom the round awaits")
    WINNER = "winner", _("Who won")
    CHAMPION = "champion", _("A season's champion")
    CORRECTION = "correction", _("A correction")
    TEST = "test", _("A test")


@dataclass(frozen=True)
class News:
    subject: str  # such as "winner:k3f9"
    state: str  # the channel hears of a subject again only when this changes
    kind: Kind
    title: str  # the name of the event or season
    text: str  # plain text. Do not begin it with a name, which could pass for markup there
    path: str

    @property
    def url(self) -> str:
        return f"{settings.SITE_URL}{self.path}"

    def as_correction(self) -> "News":
        return replace(self, kind=Kind.CORRECTION, text=gettext("Correction: %(text)s") % {"text": self.text})


@dataclass(frozen=True)
class Audience:
    organiser_id: int | None  # None if it follows the whole site
    results_since: datetime  # earlier results are not news to it
    heard: Mapping[str, str]  # the last state that it heard of each subject


def unheard_by(chat: Chat, now: datetime) -> list[News]:
    heard = dict(chat.memories.values_list("subject", "state"))
    audience = Audience(chat.organiser_id, max(chat.created_at, now - FRESH_FOR), heard)
    unheard: list[News] = []
    for _receiver, offered in news_requested.send(Chat, audience=audience, now=now):
        unheard += [news for news in cast(list[News], offered) if heard.get(news.subject) != news.state]
    return unheard


def restate(subject: str, old_state: str, new_state: str) -> None:
    """The same news has a new state. A channel that has heard it does not hear it again."""
    ChatMemory.objects.filter(subject=subject, state=old_state).update(state=new_state)
