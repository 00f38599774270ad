"""What a chat service shows for a link to a tournament."""

from zoneinfo import ZoneInfo

from django.utils import formats, timezone
from django.utils.translation import ngettext

from foundation.link_previews import LinkPreview, line_of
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
    return LinkPreview(tournament.name, line, summary.presenter.preview_picture)
