"""The notices that a season sends. A bot's owner is told in its place."""

from collections.abc import Sequence
from datetime import datetime

from foundation.text.phrases import gettext_noop
from notifications import outbox
from notifications.categories import Category
from notifications.notice_text import Value
from notifications.outbox import Notice
from tournaments.formats.season_table import SeasonRow
from tournaments.models import Season

FINISHED = gettext_noop("The season “%(season)s” is over. You finished in place %(place)s of %(players)s.")
CHAMPION = gettext_noop("The season “%(season)s” is over, and you are its champion.")
JOINT_CHAMPION = gettext_noop("The season “%(season)s” is over, and you share the title of champion.")
TITLE_LOST = gettext_noop("A result has been corrected, and you are no longer champion of “%(season)s”.")


def finished(season: Season, rows: Sequence[SeasonRow], champions: set[int], now: datetime) -> None:
    _congratulate(season, champions, len(champions), now)
    others = [row for row in rows if row.player not in champions]
    places = {row.player: _notice(season, FINISHED, place=row.rank, players=len(rows)) for row in others}
    outbox.queue_for_players(places, now)


def title_corrected(season: Season, former: set[int], champions: set[int], now: datetime) -> None:
    _congratulate(season, champions - former, len(champions), now)
    outbox.queue_for_players(dict.fromkeys(former - champions, _notice(season, TITLE_LOST)), now)


def _congratulate(season: Season, player_ids: set[int], sharing: int, now: datetime) -> None:
    news = _notice(season, CHAMPION if sharing == 1 else JOINT_CHAMPION)
    outbox.queue_for_players(dict.fromkeys(player_ids, news), now)


def _notice(season: Season, template: str, **values: Value) -> Notice:
    return Notice(
        key=f"season:{season.pk}:{season.version}",
        category=Category.EVENT_OVER,
        template=template,
        values={"season": season.name, **values},
        path=season.get_absolute_url(),
    )
