"""What a chat service shows for a link to a table."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.names import display_name
from foundation.link_previews import LinkPreview, line_of
from foundation.text.wording import duration
from games.boards import presenter_of, status
from games.models import Ending
from games.queries.schemas import MatchState


def of_match(state: MatchState) -> LinkPreview:
    """It names the players and says how far the match is. It reads nothing of the view, so it holds no card."""
    presenter = presenter_of(state.game)
    names = [display_name(seat.name) for seat in state.seats if seat.name and seat.accepted]
    title = line_of(presenter.name, ", ".join(names))
    clock = ""
    if state.hosted and state.clock.per_turn and not state.ending:
        clock = _("%(clock)s a turn") % {"clock": duration(state.clock.per_turn)}
    return LinkPreview(title, line_of(_progress(state), clock, presenter.blurb), presenter.preview_picture)


def _progress(state: MatchState) -> str:
    if state.ending == Ending.CALLED_OFF:
        return _("This table was called off")
    if state.status == "void":
        return _("This match is void")
    if state.ending:
        return _outcome(state)
    if not state.hosted:
        return _("Waiting for the result")
    if state.status == "playing":
        return _("In play")
    if open_seats := sum(seat.name is None for seat in state.seats):
        return ngettext("%(count)s open seat", "%(count)s open seats", open_seats) % {"count": open_seats}
    return _("Waiting for players")


def _outcome(state: MatchState) -> str:
    is_sealed = state.hosted and not state.has_record
    winners = [display_name(state.seats[seat].name or "") for seat in status.winners_of(state)]
    if is_sealed or not winners:
        return _("Finished")
    if len(winners) > 1:
        return _("First place is shared: %(players)s") % {"players": ", ".join(winners)}
    return _("%(player)s won") % {"player": winners[0]}
