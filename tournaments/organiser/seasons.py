"""The organiser's pages for a season: making it, choosing its events and ending it."""

from datetime import date, datetime, time
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from msgspec.structs import asdict, replace

from foundation.refusals import Refusal
from foundation.text.fields import LongText
from tournaments.actions import seasons as actions
from tournaments.log import Intent
from tournaments.models import Season, Status
from tournaments.organiser.fields import KeyedForm
from tournaments.organiser.permissions import for_organisers, user_of
from tournaments.policy import access, plans
from tournaments.policy import seasons as policy
from tournaments.policy.seasons import SeasonPlan
from tournaments.queries import seasons

EVENTS_OFFERED, EVENTS_LISTED = 100, 200


class SeasonForm(KeyedForm):
    name = forms.CharField(label=gettext_lazy("Name"), max_length=policy.LONGEST_NAME)
    description = LongText(
        label=gettext_lazy("Description (optional)"),
        max_length=policy.LONGEST_DESCRIPTION,
        widget=forms.Textarea({"rows": 2}),
        required=False,
    )
    best_of = forms.IntegerField(
        label=gettext_lazy("How many of a player's best events count"),
        help_text=gettext_lazy("Fewer than you hold, so that missing one does no harm. Empty means all."),
        min_value=1,
        max_value=policy.MOST_COUNTED,
        required=False,
    )
    ends_at = forms.DateField(
        label=gettext_lazy("Last day"),
        help_text=gettext_lazy(
            "The champion is named once this day has passed and the events are over. Empty means until you end it."
        ),
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        required=False,
    )

    def __init__(self, data: Any, before: SeasonPlan) -> None:
        self.before = before
        last_day = timezone.localdate(before.ends_at) if before.ends_at else None
        super().__init__(data, initial=asdict(before) | {"ends_at": last_day})

    def clean_ends_at(self) -> datetime | None:
        last_day: date | None = self.cleaned_data["ends_at"]
        if last_day is None:
            return None
        if last_day == self.initial["ends_at"]:
            return self.before.ends_at
        if not plans.EARLIEST.year <= last_day.year < plans.LATEST.year:
            raise forms.ValidationError(_("A date must lie between the years 2000 and 2999."))
        return datetime.combine(last_day, time(23, 59), timezone.get_current_timezone())

    def plan(self) -> SeasonPlan:
        return SeasonPlan(**{name: self.cleaned_data[name] for name in SeasonPlan.__struct_fields__})


def _managed(request: HttpRequest, season_id: str) -> Season:
    season = policy.season_with_id(season_id)
    policy.check_manager(request.user, season)
    return season


@for_organisers
def create(request: HttpRequest) -> HttpResponse:
    form = SeasonForm(request.POST if request.method == "POST" else None, SeasonPlan(name=""))
    if form.is_valid():
        try:
            return redirect("organiser:season", actions.create(form.plan(), form.intent(user_of(request))).pk)
        except Refusal as refusal:
            form.show_refusal(refusal)
    return render(request, "tournaments/seasons/form.html", {"form": form}, status=form.reply_status)


@login_required
def edit(request: HttpRequest, season_id: str) -> HttpResponse:
    season = _managed(request, season_id)
    form = SeasonForm(request.POST if request.method == "POST" else None, policy.plan_of(season))
    if form.is_valid():
        try:
            changed = actions.amend(season, form.intent(user_of(request)), lambda _before: form.plan())
        except Refusal as refusal:
            season.refresh_from_db()
            form.show_refusal(refusal)
        else:
            messages.success(request, _("The settings are saved.") if changed else _("Nothing needed changing."))
            return redirect("organiser:season", season.pk)
    return render(request, "tournaments/seasons/form.html", {"form": form, "season": season}, status=form.reply_status)


@login_required
def manage(request: HttpRequest, season_id: str) -> HttpResponse:
    if request.POST.get("intent") == "delete" and not Season.objects.filter(pk=season_id).exists():
        return redirect("organiser:index")  # as on a second click
    season = _managed(request, season_id)
    if request.method == "POST":
        try:
            return _carry_out(request, season)
        except Refusal as refusal:
            messages.error(request, refusal.detail)
            return redirect("organiser:season", season.pk)
    mine = access.managed_by(user_of(request)).filter(day=None)
    coming = mine.filter(status__in=[Status.DRAFT, Status.REGISTRATION])
    events = access.visible_to(request.user).filter(season=season).order_by("-starts_at", "pk")
    context = {
        "season": season,
        "champions": seasons.champions_of(season),
        "is_waiting": bool(season.ends_at and season.ends_at <= timezone.now()),
        "events": events[:EVENTS_LISTED],
        "addable": mine.filter(season=None).exclude(status=Status.CANCELLED).order_by("-starts_at")[:EVENTS_OFFERED],
        "finals": coming.order_by(F("edition").asc(nulls_first=True), "starts_at")[:EVENTS_OFFERED],
        "has_table": seasons.finished_events(season).exists(),
    }
    return render(request, "tournaments/seasons/manage.html", context)


def _carry_out(request: HttpRequest, season: Season) -> HttpResponse:
    intent = Intent(user_of(request), timezone.now())
    match request.POST.get("intent"):
        case "add":
            actions.add_event(season, intent, access.tournament_with_id(request.POST.get("event", ""), request.user))
            messages.success(request, _("The event is in the season."))
        case "take_out":
            event = access.tournament_with_id(request.POST.get("event", ""), request.user)
            actions.take_out_event(season, intent, event)
            messages.success(request, _("The event is no longer in the season."))
        case "reopen":
            actions.amend(season, intent, lambda plan: replace(plan, ends_at=None))
            messages.success(request, _("The season is open again."))
        case "delete":
            actions.delete(season, intent)
            messages.success(request, _("The season is deleted."))
            return redirect("organiser:index")
    return redirect("organiser:season", season.pk)


@login_required
def end(request: HttpRequest, season_id: str) -> HttpResponse:
    season = _managed(request, season_id)
    if request.method == "POST":
        actions.end(season, Intent(user_of(request), timezone.now()))
    if request.method == "POST" or season.is_over:
        return redirect("organiser:season", season.pk)
    events = access.visible_to(request.user).filter(season=season).order_by("starts_at", "pk")
    context = {
        "season": season,
        "running": events.filter(status=Status.RUNNING),
        "leaving": events.filter(status__in=[Status.DRAFT, Status.REGISTRATION]),
    }
    return render(request, "tournaments/seasons/end.html", context)
