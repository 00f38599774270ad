"""What matches add to pages, as panels."""

from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.template.loader import render_to_string

from accounts.models import User
from foundation.panels import panel
from games.clocks.deadlines import NO_TURN_CLOCK
from games.notices import SHORTEST_TURN_NOTICED
from games.pages import listings
from games.queries.schemas import MatchState


@panel("match")
def report_presence(request: HttpRequest, state: MatchState) -> str:
    """A player who is at the board needs no notice of it."""
    if state.seat is None:
        return ""
    return render_to_string("notifications/presence.html", {"about": state.id, "csrf_token": get_token(request)})


@panel("match")
def matches_at_once(request: HttpRequest, state: MatchState) -> str:
    """Leads to the other matches of a friendly table."""
    if state.matches_at_once == 1 or state.status == "waiting":
        return ""
    tables = listings.listings_of(listings.other_matches_of_table(state.id), request.user.pk)
    return render_to_string("games/tables/other_matches.html", {"tables": tables}) if tables else ""


@panel("turn_clock")
def warn_of_a_fast_clock(request: HttpRequest, per_turn: int) -> str:
    if per_turn == NO_TURN_CLOCK or per_turn >= SHORTEST_TURN_NOTICED.total_seconds():
        return ""
    return render_to_string("notifications/fast_clock.html")


@panel("vacation")
def clocks_that_run_on(request: HttpRequest, player: User) -> str:
    matches = listings.tables_that_ignore_rest(player)
    context = {"tables": listings.listings_of(matches[:20], player.pk), "count": matches.count()}
    return render_to_string("games/tables/running_clocks.html", context)


@panel("settings")
def bots_and_tokens(request: HttpRequest, user: User) -> str:
    return render_to_string("games/bots/settings_panel.html")
