"""Ruling on, correcting or voiding a match. Nothing is confirmed that has not been previewed."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from foundation.refusals import Refusal
from games.models import Match
from games.queries.match_state import match_with_id
from tournaments import log
from tournaments.actions import rulings
from tournaments.actions.ruling_effects import Later, RulingEffects
from tournaments.models import Fixture
from tournaments.organiser.fields import KeyedForm, reason_field
from tournaments.organiser.matches import match_name
from tournaments.organiser.permissions import user_of


class RulingForm(KeyedForm):
    verdict = forms.ChoiceField(
        label=_("Ruling"),
        choices=[("rank", _("Set the places")), ("void", _("Void the match"))],
        initial="rank",
        widget=forms.RadioSelect,
    )
    whole_table = forms.BooleanField(
        label=_("Rule the same on every match of this table"),
        help_text=_("That includes the matches that are already over."),
        required=False,
    )
    reason = reason_field()
    later = forms.ChoiceField(choices=[("keep", "keep"), ("redraw", "redraw")], required=False)
    previewed = forms.CharField(required=False)

    def __init__(self, match: Match, data: Any) -> None:
        super().__init__(data)
        self.seats = list(match.seats.select_related("player"))
        self.has_scores = match.hosted or any(seat.score for seat in self.seats)
        choices = [("", "–"), *((place, place) for place in range(1, len(self.seats) + 1))]
        for seat in self.seats:
            self.fields[f"place{seat.number}"] = forms.TypedChoiceField(
                label=str(seat.player), choices=choices, coerce=int, initial=seat.rank, required=False
            )
            if not match.hosted:
                score = seat.score if self.has_scores else None
                self.fields[f"score{seat.number}"] = forms.IntegerField(initial=score, required=False)

    @property
    def rows(self) -> list[tuple[Any, forms.BoundField, forms.BoundField | None]]:
        """Each seat with its place's field, and with real cards its score's."""
        rows = []
        for seat in self.seats:
            score = f"score{seat.number}"
            rows.append((seat, self[f"place{seat.number}"], self[score] if score in self.fields else None))
        return rows

    def clean(self) -> None:
        if self.cleaned_data.get("verdict") == "rank" and not all(self.ranks or ()):
            self.add_error("verdict", gettext("Give every player a place. Players may share one."))
        if self.scores and None in self.scores:
            self.add_error("verdict", gettext("Give every player a score, or leave the scores as they are."))

    @property
    def scores(self) -> list[Any] | None:
        """None unless they are to change."""
        typed = [self.cleaned_data.get(f"score{seat.number}") for seat in self.seats]
        is_untouched = typed == [seat.score for seat in self.seats] or all(score is None for score in typed)
        return None if is_untouched or self.ranks is None else typed

    @property
    def ranks(self) -> list[Any] | None:
        if self.cleaned_data.get("verdict") == "void":
            return None
        return [self.cleaned_data.get(f"place{seat.number}") for seat in self.seats]


@login_required
def rule(request: HttpRequest, match_id: str) -> HttpResponse:
    user, match = user_of(request), match_with_id(match_id)
    fixture = rulings.check_may_rule(user, match)
    form = RulingForm(match, request.POST if request.method == "POST" else None)
    context: dict[str, Any] = {"match": match, "fixture": fixture, "form": form}
    if fixture:
        stage = fixture.round.tournament.stage_settings[fixture.round.stage]
        context |= {"match_name": match_name(stage, fixture), "is_series": stage.matches_per_table > 1}
    if form.is_valid():
        try:
            outcomes = _outcomes(form, user, match)
            summaries = [_summary(form, later, effects) for later, effects in outcomes.items()]
            context |= {
                "outcomes": outcomes,
                "effects": next(iter(outcomes.values())),
                "previewed": "|".join(summaries),
            }
            if "confirm" in request.POST:
                _confirm(form, user, match, fixture, summaries[0])
                messages.success(request, gettext("The ruling stands."))
                return _onwards(match, fixture)
        except Refusal as refusal:
            form.show_refusal(refusal)
    return render(request, "tournaments/organiser/ruling.html", context, status=form.reply_status)


def _outcomes(form: RulingForm, user: User, match: Match) -> dict[Later, RulingEffects]:
    """The effects of the chosen way with later rounds, or of both while the organiser has yet to choose."""

    def preview(later: Later) -> RulingEffects:
        return rulings.preview(
            match.pk, user, form.ranks, later, whole_table=form.cleaned_data["whole_table"], scores=form.scores
        )

    if chosen := form.cleaned_data["later"]:
        return {chosen: preview(chosen)}
    outcomes: dict[Later, RulingEffects] = {"keep": preview("keep")}
    if outcomes["keep"].needs_choice:
        outcomes["redraw"] = preview("redraw")
    return outcomes


def _summary(form: RulingForm, later: Later, effects: RulingEffects) -> str:
    """What the organiser confirms: the places, whether later rounds are kept, and how many matches are voided."""
    fate = later if effects.later_rounds else ""
    scores = [form.cleaned_data.get(name) for name in form.fields if name.startswith("score")] or ""
    return f"{form.ranks}{scores}/{form.cleaned_data['whole_table']}/{fate}/{effects.redraw_voids}"


def _confirm(form: RulingForm, user: User, match: Match, fixture: Fixture | None, summary: str) -> None:
    intent, chosen = form.intent(user), form.cleaned_data
    sent_before = fixture and log.act_with_key(fixture.round.tournament, intent.key, intent.now)
    if sent_before and not match.hosted and form.ranks == [seat.rank for seat in form.seats] and not form.scores:
        return  # its scores are in by now, so it would not pass for the same act
    if summary not in chosen["previewed"].split("|") and not sent_before:
        raise Refusal(409, "not_previewed", gettext("The preview has changed. Look it over, then confirm again."))
    rulings.rule(
        match.pk, intent, form.ranks, chosen["later"] or None, whole_table=chosen["whole_table"], scores=form.scores
    )


def _onwards(match: Match, fixture: Fixture | None) -> HttpResponse:
    return redirect("organiser:event", fixture.round.tournament_id) if fixture else redirect(match)
