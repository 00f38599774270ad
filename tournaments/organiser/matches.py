"""A tournament's matches, each with the way to rule on it."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from accounts import names
from tournaments.formats import Stage
from tournaments.models import Fixture, RoundStatus, Tournament
from tournaments.organiser.permissions import for_its_manager, user_of
from tournaments.pages.wording import table_name
from tournaments.policy import access

PER_PAGE = 50


@for_its_manager
def matches(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    wanted, user = request.GET.get("q", "").strip(), user_of(request)
    fixtures = Fixture.objects.filter(round__tournament=tournament).exclude(round__status=RoundStatus.VOID)
    if wanted:
        fixtures = fixtures.filter(match__seats__player__folded_name__contains=names.search_key(wanted)).distinct()
    listed = fixtures.select_related("match", "table", "round").prefetch_related("match__seats__player")
    listed = listed.defer("round__field", "round__absent", "round__byes")
    listed = listed.order_by("-round__stage", "-round__number", "table__number", "number")
    page = Paginator(listed, PER_PAGE).get_page(request.GET.get("page"))
    rows, stages = [], tournament.stage_settings
    for fixture in page:
        seats = sorted(fixture.match.seats.all(), key=lambda seat: seat.rank or 0)
        own = not user.is_superuser and any(seat.player and access.speaks_for(user, seat.player) for seat in seats)
        name = match_name(stages[fixture.round.stage], fixture)
        rows.append({"fixture": fixture, "round": fixture.round, "seats": seats, "own": own, "name": name})
    context = {"tournament": tournament, "tab": "matches", "page": page, "rows": rows, "wanted": wanted}
    return render(request, "tournaments/organiser/matches.html", context)


def match_name(stage: Stage, fixture: Fixture) -> str:
    table = table_name(stage, fixture.table.slot, fixture.table.number)
    if stage.matches_per_table == 1:
        return table
    return _("%(table)s, match %(number)s") % {"table": table, "number": fixture.number}
