"""Forms for a round that waits as a draft, and for the number of rounds."""

from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from tournaments.actions.acts import schedule
from tournaments.organiser.acts.base import player_field
from tournaments.organiser.acts.declared import DeclaredForm
from tournaments.pages.wording import stage_name


class Publish(DeclaredForm):
    round = forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=2**31)


class Swap(DeclaredForm):
    """Shown on the draft's own page, as a tick box at each seat."""

    elsewhere = player_field(_("Or tick one, and name a player on another page"), required=False)
    pair = forms.Field(widget=forms.CheckboxSelectMultiple, required=False)

    def clean_pair(self) -> list[str]:
        pair = [name for name in (*(self.cleaned_data["pair"] or ()), self.cleaned_data.get("elsewhere")) if name]
        if len(pair) != 2:
            raise forms.ValidationError(gettext("Tick exactly two players to swap."))
        return pair

    def arguments(self) -> dict[str, Any]:
        return {"players": tuple(self.cleaned_data["pair"])}


class SwissRounds(DeclaredForm):
    def prepare(self) -> None:
        if (stage := schedule.changeable_stage(self.tournament)) is not None:
            self.initial = {"rounds": self.tournament.stage_settings[stage].rounds}

    def subject(self) -> str:
        stage = schedule.changeable_stage(self.tournament)
        return "" if stage is None else stage_name(self.tournament.stage_settings, stage)
