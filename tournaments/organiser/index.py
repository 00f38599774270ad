"""The organiser's tournaments, with those that need attention first."""

from datetime import datetime
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, F, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import guests
from foundation.failures import FLAGGED_AFTER
from games.boards import presenter_of
from games.models import LiveMatch
from tournaments.models import Entry, EntryStatus, Mode, Round, RoundStatus, Status, Table, Tournament
from tournaments.organiser import presets
from tournaments.organiser.permissions import for_organisers, user_of
from tournaments.policy import access, seasons
from tournaments.queries import holdups, real_tables

PER_PAGE, SEASONS_SHOWN = 25, 8
NOT_OVER_FIRST = F("finished_at").desc(nulls_first=True)
OVER = Q(status__in=[Status.FINISHED, Status.CANCELLED])


@for_organisers
def index(request: HttpRequest) -> HttpResponse:
    mine = access.managed_by(user_of(request)).select_related("organiser")
    past, wanted = "past" in request.GET, request.GET.get("q", "").strip()
    listed = (
        mine.filter(OVER).order_by("-finished_at", "pk") if past else mine.exclude(OVER).order_by("starts_at", "pk")
    )
    page = Paginator(listed.filter(name__icontains=wanted, day=None), PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "attention": [(one, _trouble(one, timezone.now())) for one in _troubled(mine)[:PER_PAGE]],
        "page": page,
        "rows": _rows(list(page)),
        "past": past,
        "wanted": wanted,
        "has_any": mine.filter(day=None).exists(),
        "has_guests": guests.managed_by(user_of(request)).exists(),
        "seasons": seasons.managed_by(user_of(request)).order_by(NOT_OVER_FIRST, "-created_at")[:SEASONS_SHOWN],
        "presets": presets.PRESETS,
    }
    return render(request, "tournaments/organiser/index.html", context)


def _rows(tournaments: list[Tournament]) -> list[tuple[Tournament, Any, int]]:
    entered = Entry.objects.filter(tournament__in=tournaments, status=EntryStatus.ENTERED).order_by()
    counts = dict(entered.values_list("tournament").annotate(Count("pk")))
    return [(one, presenter_of(one.game).name, counts.get(one.pk, 0)) for one in tournaments]


def _troubled(tournaments: QuerySet[Tournament]) -> QuerySet[Tournament]:
    stuck = LiveMatch.objects.filter(Q(paused_at__isnull=False) | Q(failures__gte=FLAGGED_AFTER))
    trouble = (
        Q(paused_at__isnull=False)
        | Q(failures__gte=FLAGGED_AFTER)
        | Q(pk__in=Round.objects.filter(status=RoundStatus.DRAFT).values("tournament"))
        | Q(pk__in=stuck.values("match__fixture__round__tournament"))
    )
    trouble |= Q(pk__in=Table.objects.filter(paused_at__isnull=False).values("round__tournament"), mode=Mode.IN_PERSON)
    disputed = real_tables.open_disputes(tournaments).values("match__fixture__round__tournament")
    return tournaments.filter((trouble & ~OVER) | Q(pk__in=disputed)).order_by("starts_at", "pk")


def _trouble(tournament: Tournament, now: datetime) -> str:
    if real_tables.open_disputes(Tournament.objects.filter(pk=tournament.pk)).exists():
        return _("A player disputes a result.")
    held = holdups.holdups_of(tournament, now)
    if "failing" in held.flags or any("failing" in match.flags for match in held.matches):
        return _("The site keeps failing on part of this tournament.")
    if held.waiting_for == "review":
        return _("A round is waiting for you to publish it.")
    return _("The tournament is paused.") if held.waiting_for == "resume" else _("A table is paused.")
