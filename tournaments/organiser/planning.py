"""Creating a tournament and editing its settings, with a preview of what it will be like."""

from collections.abc import Callable
from itertools import groupby
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from msgspec.structs import replace

from foundation.refusals import Refusal
from foundation.text.wording import roughly
from tournaments.actions import creating
from tournaments.formats.settings import MOST_STAGES
from tournaments.models import Mode, Tournament
from tournaments.organiser import plan_form, presets, reshaping
from tournaments.organiser.permissions import for_its_manager, for_organisers, user_of
from tournaments.organiser.plan_form import PlanForm
from tournaments.pages.terms import attendance_in_words
from tournaments.pages.wording import FORMAT_NAMES
from tournaments.policy import plans, seasons
from tournaments.policy.plans import TournamentPlan
from tournaments.queries import outlook


@for_organisers
def create(request: HttpRequest) -> HttpResponse:
    def save(form: PlanForm) -> Tournament:
        return creating.create(form.plan(), form.intent(user_of(request)), draft=request.POST["save"] == "draft")

    chosen, plan = _preset(request.GET.get("preset"))
    plan = _for_season(request, plan)
    sent = _sent(request)
    if "leave_preset" in request.POST:
        sent = reshaping.with_preset(request.POST, _preset(request.POST.get("leave_preset"))[1], plan)
    form = PlanForm(sent, plan, needs_name="save" in request.POST)
    return _page(request, form, save, {"presets": presets.PRESETS, "preset": chosen})


def _for_season(request: HttpRequest, plan: TournamentPlan) -> TournamentPlan:
    """A season's page links here for one more of its events, or for its final."""
    if season_id := request.GET.get("season"):
        return replace(plan, season=seasons.season_with_id(season_id).pk)
    if season_id := request.GET.get("final_of"):
        name = _("%(season)s: the final") % {"season": seasons.season_with_id(season_id).name[:80]}
        return replace(plan, name=name, invitation_only=True)
    return plan


def _preset(wanted: str | None) -> tuple[str, TournamentPlan]:
    key = wanted if wanted in presets.PRESETS else presets.USUAL
    return key, presets.plan_from(presets.PRESETS[key], timezone.get_current_timezone_name(), timezone.now())


@for_its_manager
def edit(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    def save(form: PlanForm) -> Tournament:
        intent, move = form.intent(user_of(request)), form.cleaned_data["move_later_editions"]
        changed = creating.edit(tournament, intent, form.plan(), move_later_editions=move)
        messages.success(request, _("The settings are saved.") if changed else _("Nothing needed changing."))
        return tournament

    if not tournament.is_coming and request.method != "POST":
        return redirect("organiser:act", tournament.pk, "amend")
    form = PlanForm(_sent(request), plans.plan_of(tournament), tournament=tournament, needs_name="save" in request.POST)
    return _page(request, form, save, {"tournament": tournament, "tab": "settings"})


def _page(
    request: HttpRequest, form: PlanForm, save: Callable[[PlanForm], Tournament], context: dict[str, Any]
) -> HttpResponse:
    form.offer_seasons(user_of(request), form.before.season)
    saving = "save" in request.POST
    preview: dict[str, Any] = {}
    try:
        if not form.is_bound:
            preview = _preview(form.before, form.initial["players"])
        elif form.is_valid():
            if saving:
                return redirect("organiser:event", save(form).pk)
            preview = _preview(form.plan(), form.cleaned_data["players"] or plan_form.USUAL_FIELD)
    except Refusal as refusal:
        if form.is_bound:
            form.show_refusal(refusal)
    context |= {"form": form, "preview": preview, "may_add_stage": len(form.stages) < MOST_STAGES}
    template = "tournaments/organiser/outlook.html" if "outlook" in request.POST else "tournaments/organiser/plan.html"
    return render(request, template, context, status=form.status if saving else 200)


def _sent(request: HttpRequest) -> Any:
    if "add_stage" in request.POST:
        return reshaping.with_stage_added(request.POST)
    if "remove_stage" in request.POST:
        return reshaping.with_stage_removed(request.POST, str(request.POST["remove_stage"]))
    return request.POST if request.method == "POST" else None


def _preview(plan: TournamentPlan, players: int) -> dict[str, Any]:
    plans.check_repeat_until(plan)
    look = outlook.outlook_of(replace(plan, name=plan.name or "–"), players)
    return {
        "outlook": look,
        "attendance": attendance_in_words(plan, look),
        "in_person": plan.mode == Mode.IN_PERSON,
        "zone": plan.time_zone,
        "length": roughly(max(1, (look.likely_end - plan.starts_at).total_seconds())),
        "stages": [(FORMAT_NAMES[stage.format], stage, _rounds_in_words(stage)) for stage in look.stages],
    }


def _rounds_in_words(stage: outlook.StageOutlook) -> list[tuple[str, str]]:
    """Rounds that are alike share a line."""
    lines = []
    for shape, alike in groupby(enumerate(stage.rounds, 1), lambda numbered: numbered[1]):
        numbers = [number for number, _round in alike]
        label = _("Rounds %(first)s–%(last)s") if len(numbers) > 1 else _("Round %(first)s")
        lines.append((label % {"first": numbers[0], "last": numbers[-1]}, _tables_in_words(shape)))
    return lines


def _tables_in_words(one: outlook.RoundOutlook) -> str:
    parts = [
        ngettext("%(count)s table of %(seats)s", "%(count)s tables of %(seats)s", size.count)
        % {"count": size.count, "seats": size.seats}
        for size in one.tables
    ]
    if one.byes:
        parts.append(ngettext("%(count)s bye", "%(count)s byes", one.byes) % {"count": one.byes})
    return ", ".join(parts + [_("only if needed")] * one.if_needed)
