"""What a chat service shows for a link to a tournament, a season or a series."""

from collections.abc import Sequence
from zoneinfo import ZoneInfo

from django.utils import formats, timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.names import display_name
from foundation.link_previews import LinkPreview, line_of
from tournaments.models import Season
from tournaments.pages.listing import Summary


def of_event(summary: Summary) -> LinkPreview | None:
    """None for a draft, which a visitor may not see."""
    tournament = summary.tournament
    if tournament.private:
        return None
    if tournament.is_coming:
        # The reader's own time zone is unknown, since the chat service asks for them.
        start = timezone.localtime(tournament.starts_at, ZoneInfo(tournament.time_zone or "UTC"))
        detail = formats.date_format(start, "MOMENT")
    else:
        detail = ngettext("%(count)s player", "%(count)s players", summary.entrants) % {"count": summary.entrants}
    line = line_of(summary.state, summary.presenter.name, summary.format, detail, tournament.description)
    return LinkPreview(tournament.shown_name, line, summary.presenter.preview_picture)


def of_season(season: Season, leaders: Sequence[str]) -> LinkPreview:
    """`leaders` are the names at the top of its table: once it is over, its champions."""
    names = ", ".join(display_name(name) for name in leaders)
    if season.is_over:
        top = ngettext("Champion:", "Champions:", len(leaders)) + " " + names
    else:
        top = _("In the lead: %(names)s") % {"names": names}
    return LinkPreview(season.name, line_of(_("Season"), top if leaders else "", season.description))


def of_series(latest: Summary, schedule: str) -> LinkPreview:
    edition = latest.tournament
    line = line_of(latest.presenter.name, schedule, _("Past winners"), edition.description)
    return LinkPreview(edition.name, line, latest.presenter.preview_picture)
