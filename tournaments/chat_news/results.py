"""When a winner or a champion is news, and when it is a correction."""

from collections.abc import Iterable
from datetime import datetime

from django.utils.translation import gettext as _

from notifications.chat.news import Audience, News

MOST_NAMED = 8
WITHDRAWN = "withdrawn"  # the state of a result after its event or season has been reopened


def some_of(names: list[str]) -> str:
    """A list that is short enough for any service."""
    named = ", ".join(names[:MOST_NAMED])
    if len(names) <= MOST_NAMED:
        return named
    return _("%(names)s and %(count)d more") % {"names": named, "count": len(names) - MOST_NAMED}


def state_of(winner_ids: Iterable[int]) -> str:
    return f"won by {sorted(winner_ids)}"


def for_audience(result: News, finished_at: datetime, audience: Audience) -> News | None:
    heard = audience.heard.get(result.subject)
    if heard is None:
        return result if finished_at >= audience.results_since else None
    return result if heard == WITHDRAWN else result.as_correction()
