"""The public pages of seasons: the list, a season's table, and the arithmetic behind one player's place."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.core.paginator import Paginator
from django.db.models import Count, F, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import User
from tournaments.formats.season_table import SeasonRow, leaders
from tournaments.models import Season, Status
from tournaments.pages import link_previews, listing, people, wording
from tournaments.pages.downloads import CONTENT_TYPES
from tournaments.policy import seasons as policy
from tournaments.policy.access import Viewer
from tournaments.queries import seasons

SEASONS_PER_PAGE, ROWS_PER_PAGE, EVENTS_SHOWN = 25, 50, 24
DECIMALS = 3


@dataclass(frozen=True)
class TableLine:
    row: SeasonRow
    who: people.Who
    is_shared: bool

    @property
    def points(self) -> str:
        return wording.figure(self.row.points, DECIMALS)


def listed() -> QuerySet[Season]:
    """Running ones first, each with the number of events `played`."""
    counted = Season.objects.annotate(played=Count("events", filter=Q(events__status=Status.FINISHED)))
    return counted.order_by(F("finished_at").desc(nulls_first=True), "-created_at", "pk")


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    page = Paginator(listed().prefetch_related("champions"), SEASONS_PER_PAGE).get_page(request.GET.get("page"))
    rows = [(season, _champions(season, request.user)) for season in page]
    return render(request, "tournaments/seasons/list.html", {"page": page, "rows": rows})


@require_safe
@never_cache
def detail(request: HttpRequest, season_id: str) -> HttpResponse:
    season, viewer, now = policy.season_with_id(season_id), request.user, timezone.now()
    table = seasons.table_of(season)
    page = Paginator(table, ROWS_PER_PAGE).get_page(request.GET.get("page"))
    lines = _lines(list(page), table, viewer)
    own = _lines([row for row in table if row.player == viewer.pk], table, viewer)
    ahead = seasons.unfinished_events(season).order_by("starts_at", "pk")
    past = season.events.filter(status__in=[Status.FINISHED, Status.CANCELLED], private=False).order_by("-starts_at")
    past_page = Paginator(past, EVENTS_SHOWN).get_page(request.GET.get("events"))
    leading = people.by_account(leaders(table)[:ROWS_PER_PAGE], viewer).values()
    context = {
        "season": season,
        "link_preview": link_previews.of_season(season, sorted(who.name for who in leading)),
        "champions": _champions(season, viewer),
        "page": page,
        "lines": lines,
        "own": own[0] if own and own[0] not in lines else None,
        "ahead": listing.summaries(ahead[:EVENTS_SHOWN], viewer, now),
        "past": listing.summaries(past_page, viewer, now),
        "past_page": past_page,
        "may_manage": policy.may_manage(viewer, season),
    }
    return render(request, "tournaments/seasons/detail.html", context)


@require_safe
@never_cache
def player(request: HttpRequest, season_id: str, name: str) -> HttpResponse:
    season, account = policy.season_with_id(season_id), get_object_or_404(User.objects.named(name))
    table = seasons.table_of(season)
    lines = _lines([row for row in table if row.player == account.pk], table, request.user)
    if not lines:
        raise Http404
    entries = account.entries.filter(tournament__season=season).select_related("tournament")
    entry_in = {entry.tournament_id: entry for entry in entries}
    steps = [
        (entry_in[score.event], score, wording.figure(score.points, DECIMALS))
        for score in lines[0].row.scores
        if score.event in entry_in
    ]
    return render(request, "tournaments/seasons/player.html", {"season": season, "line": lines[0], "steps": steps})


@require_safe
def download(request: HttpRequest, season_id: str) -> HttpResponse:
    season = policy.season_with_id(season_id)
    saved_as = content_disposition_header(True, f"season-{season.pk}.csv")
    return HttpResponse(seasons.standings_csv(season), CONTENT_TYPES["csv"], headers={"Content-Disposition": saved_as})


def _champions(season: Season, viewer: Viewer) -> list[people.Who]:
    return [people.who(champion, viewer) for champion in seasons.champions_of(season)]


def _lines(rows: Sequence[SeasonRow], table: Sequence[SeasonRow], viewer: Viewer) -> list[TableLine]:
    sharing = Counter(row.rank for row in table)
    who = people.by_account([row.player for row in rows], viewer)
    return [TableLine(row, who[row.player], sharing[row.rank] > 1) for row in rows]
