"""A player's profile: their rating, history and recent matches in each game."""

from datetime import datetime
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.models import User
from accounts.names import display_name
from foundation.link_previews import LinkPreview, line_of
from games.boards import presenter_of
from games.catalogue import OFFERINGS
from games.models import Seat, Status
from ratings.ledger.players import listing
from ratings.pages.charts import history_chart
from ratings.queries import history
from ratings.queries.leaderboards import Leaderboard, Row, add_percentiles

CHANGES_A_PAGE = 10
RIVALS = 10
RECENT_MATCHES = 8


@require_safe
def profile(request: HttpRequest, name: str) -> HttpResponse:
    player = get_object_or_404(User.objects.named(name).select_related("owner"))
    if not player.is_active:
        return render(request, "ratings/closed_profile.html", {"player": player})
    standings = {game: standing(game, player, timezone.now()) for game in OFFERINGS}
    rated = {game: row for game, row in standings.items() if row}
    context: dict[str, Any] = {
        "player": player,
        "link_preview": link_preview(player, rated),
        "bots": player.bots.filter(is_active=True).order_by("username"),
        "games": [{"key": game, "about": presenter_of(game), "row": row} for game, row in standings.items()],
        "recent": recent_matches(player),
    }
    if rated:
        asked = request.GET.get("game", "")
        game = asked if asked in rated else max(rated, key=lambda game: rated[game].matches)
        context |= past_in(game, player, rated[game], request.GET.get("page"))
    return render(request, "ratings/profile.html", context)


def link_preview(player: User, rated: dict[str, Row]) -> LinkPreview:
    ratings = []
    for game, row in rated.items():
        rating = f"{presenter_of(game).name} {row.rating:.0f}"
        ratings.append(f"{rating}?" if row.provisional else rating)
    return LinkPreview(display_name(player.username), line_of(*ratings) or _("No rated matches yet"))


def standing(game: str, player: User, now: datetime) -> Row | None:
    board = Leaderboard(game, [listing(player.username, player.kind, player.is_active)[0]], now)
    if (row := board.row_of(player.pk)) and row.place:
        add_percentiles([row], board.count())
    return row


def recent_matches(player: User) -> list[dict[str, Any]]:
    table = Prefetch("match__seats", Seat.objects.select_related("player"))
    seats = player.seats.filter(match__status__in=[Status.PLAYING, Status.FINISHED]).order_by("-pk")
    return [
        {
            "match": seat.match,
            "about": presenter_of(seat.match.game),
            "rank": seat.rank,
            "size": len(seat.match.seats.all()),
            "others": [other.player for other in seat.match.seats.all() if other.pk != seat.pk],
        }
        for seat in seats.select_related("match").prefetch_related(table)[:RECENT_MATCHES]
    ]


def past_in(game: str, player: User, row: Row, page_number: str | None) -> dict[str, Any]:
    changes = history.changes_of(game, player.pk)
    page = Paginator(range(changes.count()), CHANGES_A_PAGE).get_page(page_number)
    start = (page.number - 1) * CHANGES_A_PAGE
    recent = history.explain(changes[: history.RECENT_LINES])
    return {
        "game": game,
        "about": presenter_of(game),
        "row": row,
        "page": page,
        "reweighed_at": history.reweighed_at(game, changes),
        "lines": history.explain(changes[start : start + CHANGES_A_PAGE]),
        "places": [(size, sum(counts), counts) for size, counts in history.places_by_table_size(changes).items()],
        "rivals": history.head_to_head(recent, RIVALS),
        "shown": len(recent) if len(recent) < page.paginator.count else None,
        **(charted(recent[::-1], row) if recent else {}),
    }


def charted(lines: list[history.Explained], row: Row) -> dict[str, Any]:
    """The chart from the first change to today. The last point has today's deviation, which time away widens."""
    points = [(lines[0].before, lines[0].deviation), *((line.after, line.deviation) for line in lines)]
    points[-1] = row.rating, row.deviation
    recalibrations = [index for index, line in enumerate(lines, start=1) if not line.duels]
    return {"chart": history_chart(points, recalibrations), "first": lines[0], "last": lines[-1]}
