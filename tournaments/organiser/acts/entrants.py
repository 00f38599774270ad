"""Forms for the entrants' seeds, teams, places and points."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.names import display_name
from tournaments.actions.acts import substitutes
from tournaments.actions.acts.entrants import MOST_POINTS
from tournaments.models import Level
from tournaments.models.events import MOST_ENTRANTS
from tournaments.organiser.acts.base import LONGEST_MENU, NamesField, player_field
from tournaments.organiser.acts.declared import DeclaredForm
from tournaments.policy.situations import Fact


class Reseed(DeclaredForm):
    returns_to = "entrants"
    order = NamesField(
        label=_("Top seeds, best first"),
        help_text=_("One name a line. Anyone you leave out follows in the usual order."),
        most=MOST_ENTRANTS,
        rows=12,
    )

    def prepare(self) -> None:
        in_order = self.tournament.entries.entered().by_seed()
        self.initial = {"order": "\n".join(in_order.values_list("player__username", flat=True)[:LONGEST_MENU])}

    def arguments(self) -> dict[str, Any]:
        return {"players": self.cleaned_data["order"]}


class KeepApart(DeclaredForm):
    returns_to = "entrants"
    players = NamesField(label=_("Players"), help_text=_("One name a line."), most=LONGEST_MENU)
    team = forms.CharField(
        label=_("Team"), help_text=_("Empty takes them out of theirs."), max_length=40, required=False
    )


class InviteSubstitute(DeclaredForm):
    returns_to = "entrants"


class Substitute(DeclaredForm):
    player = player_field(_("Player"))
    joining = forms.ChoiceField(
        label=_("The substitute"),
        help_text=_("Those who wait appear here. To add someone, choose “Invite a substitute” under Entrants."),
        required=False,
    )
    named = player_field(
        _("Or by name"), help_text=_("Yourself or a bot of yours. Staff may name anyone."), required=False
    )

    def prepare(self) -> None:
        super().prepare()
        waiting = substitutes.candidates(self.tournament)
        # The one already sent stays a choice, so that sending the form again is not an error.
        names = dict.fromkeys([*waiting[:LONGEST_MENU], str(self.data.get("joining", ""))])
        bots = {f"house:{level}": label for level, label in Level.choices}
        choices: list[tuple[Any, Any]] = [("", _("Choose a player"))]
        choices += [(name, display_name(name)) for name in names if name and name not in bots]
        if not self.tournament.in_person:
            choices.append((_("A house bot"), list(bots.items())))
        self.fields["joining"].choices = choices  # type: ignore[attr-defined]

    def clean(self) -> None:
        if bool(self.cleaned_data.get("joining")) == bool(self.cleaned_data.get("named")):
            self.add_error("joining", _("Choose one substitute, from the list or by name."))

    def arguments(self) -> dict[str, Any]:
        chosen = self.cleaned_data
        return {"player": chosen["player"], "substitute": chosen["joining"] or chosen["named"]}


class Adjust(DeclaredForm):
    rests_on = (Fact.PHASE, Fact.STAGE)
    player = player_field(_("Player"))
    # Some phones' number pads have no minus sign.
    sign = forms.TypedChoiceField(label=_("Give or take"), choices=[(-1, _("Take away")), (1, _("Give"))], coerce=int)
    points = forms.FloatField(label=_("Points"), min_value=0.001, max_value=MOST_POINTS)

    def arguments(self) -> dict[str, Any]:
        chosen = self.cleaned_data
        return {"player": chosen["player"], "points": chosen["sign"] * chosen["points"]}
