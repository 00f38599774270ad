"""Tournaments as lines in a list, and the page that lists them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.core.paginator import Paginator
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_safe

from accounts.models import User
from foundation.text.wording import duration
from games.boards import presenter_of
from games.boards.presenter import Presenter
from games.catalogue import OFFERINGS
from games.pages.game_list import shelf
from tournaments.models import Entry, EntryStatus, Fixture, Season, Status, Tournament
from tournaments.pages import wording
from tournaments.policy import admission
from tournaments.policy.access import Viewer

PER_PAGE, PER_SECTION = 25, 6
TITLES = {
    "mine": gettext_lazy("My tournaments"),
    "open": gettext_lazy("Open for entries"),
    "running": gettext_lazy("Running"),
    "coming": gettext_lazy("Coming"),
    "finished": gettext_lazy("Finished"),
}


@dataclass(frozen=True)
class Summary:
    tournament: Tournament
    presenter: Presenter
    entrants: int
    own: Entry | None
    now: datetime

    @property
    def format(self) -> str:
        return wording.format_name(self.tournament.stage_settings)

    @property
    def clock(self) -> str:
        return duration(self.tournament.per_turn)

    @property
    def state(self) -> str:
        event = self.tournament
        if event.status == Status.REGISTRATION:
            if event.opens_at and self.now < event.opens_at:
                return _("Coming")
            return _("Entries closed") if event.closes_at and event.closes_at <= self.now else _("Open for entries")
        names = {Status.DRAFT: _("Draft"), Status.FINISHED: _("Finished"), Status.CANCELLED: _("Cancelled")}
        return names.get(Status(event.status)) or (_("Paused") if event.paused_at else _("Running"))

    @property
    def must_check_in(self) -> bool:
        waits = self.own and self.own.status in (EntryStatus.ENTERED, EntryStatus.WAITING)
        return bool(self.own and waits and not self.own.checked_in_at) and admission.is_checking_in(
            self.tournament, self.now
        )


@dataclass(frozen=True)
class Section:
    state: str
    title: str
    summaries: list[Summary]
    has_more: bool


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    now, viewer = timezone.now(), request.user
    game = game if (game := request.GET.get("game", "")) in OFFERINGS else ""
    groups = groups_of(viewer, now, game)
    state = state if (state := request.GET.get("state", "")) in groups else ""
    context = {
        "game": game,
        "shelf": shelf(),
        "state": state,
        "titles": {name: TITLES[name] for name in groups},
        "has_seasons": Season.objects.exists(),
    }
    if not state:
        return render(request, "tournaments/list.html", context | {"sections": sections_of(groups, viewer, now)})
    page = Paginator(groups[state], PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "tournaments/list.html", context | {"page": page, "events": summaries(page, viewer, now)})


def groups_of(viewer: Viewer, now: datetime, game: str = "") -> dict[str, QuerySet[Tournament]]:
    """By the keys of TITLES. A draft is listed only among the tournaments of those who are asked into it."""
    every = Tournament.objects.filter(day=None)
    if game:
        every = every.filter(game=game)
    public, groups = every.filter(private=False), {}
    if isinstance(viewer, User):
        statuses = [EntryStatus.ENTERED, EntryStatus.WAITING, EntryStatus.INVITED]
        held = Entry.objects.filter(player__in=[viewer.pk, *viewer.bots.values_list("pk", flat=True)])
        mine = every.filter(pk__in=held.filter(status__in=statuses).values("tournament"), finished_at=None)
        groups["mine"] = mine.order_by("starts_at", "pk")
    announced = public.filter(status=Status.REGISTRATION).order_by("starts_at", "pk")
    is_shut = Q(opens_at__gt=now) | Q(closes_at__lte=now)
    return groups | {
        "open": announced.exclude(is_shut),
        "running": public.filter(status=Status.RUNNING).order_by("-starts_at", "pk"),
        "coming": announced.filter(is_shut),
        "finished": public.filter(status__in=[Status.FINISHED, Status.CANCELLED]).order_by("-finished_at", "pk"),
    }


def sections_of(
    groups: dict[str, QuerySet[Tournament]], viewer: Viewer, now: datetime, most: int = PER_SECTION
) -> list[Section]:
    """The first few of each group that has any, each tournament only once."""
    shown: dict[str, list[Tournament]] = {}
    for state, group in groups.items():
        shown[state] = list(group.exclude(pk__in=[one.pk for one in shown.get("mine", [])[:most]])[: most + 1])
    found = {one.tournament.pk: one for one in summaries([t for group in shown.values() for t in group], viewer, now)}
    return [
        Section(state, str(TITLES[state]), [found[one.pk] for one in group[:most]], len(group) > most)
        for state, group in shown.items()
        if group
    ]


def summaries(tournaments: Iterable[Tournament], viewer: Viewer, now: datetime) -> list[Summary]:
    listed = list(tournaments)
    entries = Entry.objects.filter(tournament__in=listed).order_by()
    taking_part = entries.filter(Q(status=EntryStatus.ENTERED) | Q(seed__isnull=False, rating__isnull=False))
    counts = dict(taking_part.values_list("tournament").annotate(Count("pk")))
    own = {entry.tournament_id: entry for entry in entries.filter(player=viewer)} if isinstance(viewer, User) else {}
    return [Summary(one, presenter_of(one.game), counts.get(one.pk, 0), own.get(one.pk), now) for one in listed]


def match_captions(match_ids: list[str]) -> dict[str, str]:
    """Each match's tournament. A table's matches run at once and look alike, so their numbers come first."""
    of_tournament = [f"round__tournament__{column}" for column in ("stages", "name", "day")]
    rows = Fixture.objects.filter(pk__in=match_ids).values_list("match_id", "number", "round__stage", *of_tournament)
    captions = {}
    for match_id, number, stage, stages, stored_name, day in rows:
        name = _("Daily deal") if day else stored_name
        series = stages[stage]["matches_per_table"]
        words = _("Match %(number)s of %(count)s")
        if stages[stage]["format"] == "duplicate":
            words = _("Deal %(number)s of %(count)s")
        in_series = words % {"number": number, "count": series}
        captions[match_id] = f"{in_series} · {name}" if series > 1 else name
    return captions
