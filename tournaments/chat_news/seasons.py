"""What a chat channel hears of a season: its champion."""

from datetime import datetime

from django.db.models import Q
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.names import display_name
from notifications.chat.news import CORRECTED_FOR, Audience, Kind, News, restate
from tournaments.chat_news import results
from tournaments.models import Season
from tournaments.queries.seasons import champions_of


def news_for(audience: Audience, now: datetime) -> list[News]:
    seasons = Season.objects.filter(Q(finished_at=None) | Q(finished_at__gte=now - CORRECTED_FOR))
    if audience.organiser_id:
        seasons = seasons.filter(organiser=audience.organiser_id)
    found: list[News | None] = []
    for season in seasons.prefetch_related("champions").order_by("finished_at", "pk"):
        if season.finished_at:
            found.append(results.for_audience(_champions(season), season.finished_at, audience))
        elif _subject(season) in audience.heard:
            text = _("The season “%(season)s” is not over after all, so it has no champion yet.")
            found.append(_news(season, results.WITHDRAWN, text).as_correction())
    return [news for news in found if news]


def note_handover(guest: User, heir: User) -> None:
    """Call it before a guest's titles move. The champion is still the same person, so there is nothing to correct."""
    for season in guest.titles.exclude(champions=heir).prefetch_related("champions"):
        before = {player.pk for player in season.champions.all()}
        after = (before - {guest.pk}) | {heir.pk}
        restate(_subject(season), results.state_of(before), results.state_of(after))


def _subject(season: Season) -> str:
    return f"champion:{season.pk}"


def _news(season: Season, state: str, text: str, names: str = "") -> News:
    text %= {"season": season.name, "names": names}
    return News(_subject(season), state, Kind.CHAMPION, season.name, text, season.get_absolute_url())


def _champions(season: Season) -> News:
    champions = champions_of(season)
    if not champions:
        text = _("The season “%(season)s” is over, with no champion.")
    elif len(champions) > 1:
        text = _("The season “%(season)s” is over. The title is shared by %(names)s.")
    else:
        text = _("The season “%(season)s” is over. The champion is %(names)s.")
    names = results.some_of([display_name(player.username) for player in champions])
    return _news(season, results.state_of(player.pk for player in champions), text, names)
