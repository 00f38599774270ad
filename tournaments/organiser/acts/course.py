"""Forms for the tournament as a whole, from opening it to calling it off."""

from datetime import datetime

from django import forms
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from msgspec.structs import replace

from tournaments.actions import acts, creating
from tournaments.actions.acts.messages import LONGEST_ANNOUNCEMENT
from tournaments.director import starting
from tournaments.log import Intent
from tournaments.organiser.acts.base import ActForm, player_field
from tournaments.organiser.fields import WallTimeField, moment_at, reason_field, wall_time
from tournaments.organiser.plan_form import ChangeableSettings
from tournaments.policy import plans, recurrence


class Open(ActForm):
    title = button = _("Open for entries")
    explanation = _("The tournament becomes public, takes entries and starts by itself at its time.")
    done = _("The tournament is open for entries.")

    def perform(self, intent: Intent) -> object:
        return creating.open_registration(self.tournament, intent)


class Start(ActForm):
    title = button = _("Start now")
    explanation = _(
        "The first round is drawn, without anyone who has not accepted or has missed an open check-in. "
        "The format and the clocks can no longer change."
    )
    done = _("The tournament has started.")
    reason = reason_field(required=False)

    def perform(self, intent: Intent) -> object:
        return starting.start(self.tournament, intent)


class Publish(ActForm):
    title = button = _("Publish the round")
    explanation = _("The matches are dealt, the players are told and the clocks start.")
    done = _("The round has started.")
    round = forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=2**31)

    def perform(self, intent: Intent) -> object:
        return acts.publish(self.tournament, intent, self.cleaned_data["round"])


class Swap(ActForm):
    """Shown on the draft's own page, as a tick box at each seat."""

    done = _("The seats are swapped.")
    elsewhere = player_field(_("Or tick one, and name a player on another page"), required=False)
    pair = forms.Field(widget=forms.CheckboxSelectMultiple, required=False)
    reason = reason_field()

    def clean_pair(self) -> list[str]:
        pair = [name for name in (*(self.cleaned_data["pair"] or ()), self.cleaned_data.get("elsewhere")) if name]
        if len(pair) != 2:
            raise forms.ValidationError(gettext("Tick exactly two players to swap."))
        return pair

    def perform(self, intent: Intent) -> object:
        return acts.swap(self.tournament, intent, *self.cleaned_data["pair"])


class Amend(ActForm, ChangeableSettings):
    title = _("Settings")
    explanation = _("Once a tournament has started, only these can change.")
    button, done = _("Save"), _("The settings are saved.")
    reason = reason_field(required=False)

    def prepare(self) -> None:
        self.initial = {name: getattr(self.tournament, name) for name in creating.CHANGEABLE_AFTER_THE_START}

    def perform(self, intent: Intent) -> object:
        wanted = {name: self.cleaned_data[name] for name in creating.CHANGEABLE_AFTER_THE_START}
        return creating.edit(self.tournament, intent, replace(plans.plan_of(self.tournament), **wanted))


class Copy(ActForm):
    title = button = _("Make a copy")
    explanation = _("The copy has the same settings and no entrants. It is a draft until you open it.")
    done = _("Here is the copy.")
    name = forms.CharField(label=_("Name"), max_length=100)
    starts_at = WallTimeField(label=_("Starts"))

    def prepare(self) -> None:
        first, zone = self.tournament.starts_at, self.tournament.time_zone
        start = recurrence.next_start(first, "weekly", zone, max(first, timezone.now()))
        self.initial = {"name": self.tournament.name, "starts_at": wall_time(start, zone)}
        self.fields["starts_at"].help_text = gettext("In the time zone %(zone)s.") % {"zone": zone}

    def clean_starts_at(self) -> datetime:
        return moment_at(self.cleaned_data["starts_at"], self.tournament.time_zone)

    def perform(self, intent: Intent) -> object:
        chosen = self.cleaned_data
        self.tournament = creating.clone(self.tournament, intent, chosen["starts_at"], name=chosen["name"])
        return self.tournament


class Announce(ActForm):
    title = _("Make an announcement")
    explanation = _("Every entrant is told, and it stands in the public log.")
    button, done = _("Send"), _("The announcement is on its way.")
    text = forms.CharField(label=_("Message"), max_length=LONGEST_ANNOUNCEMENT, widget=forms.Textarea({"rows": 6}))

    def perform(self, intent: Intent) -> object:
        return acts.announce(self.tournament, intent, self.cleaned_data["text"])


class Remind(ActForm):
    title = _("Send a reminder")
    explanation = _(
        "It goes to those who have yet to move or to check in. Before that, it tells entrants of the start."
    )
    button, done, unneeded = _("Send"), _("The reminder is on its way."), _("Nobody needed reminding.")
    player = player_field(_("To"), required=False)

    def prepare(self) -> None:
        entered = self.tournament.entries.entered()
        self.offer_players("player", entered, gettext("Everyone who is awaited"))

    def perform(self, intent: Intent) -> object:
        return acts.remind(self.tournament, intent, self.cleaned_data["player"])


class Cancel(ActForm):
    title = button = _("Cancel the tournament")
    explanation = _("Open matches become void, finished ones stand, and the entrants are told. This cannot be undone.")
    done, is_grave = _("The tournament is cancelled."), True
    end_series = forms.BooleanField(label=_("Stop it from repeating, too"), required=False)
    reason = reason_field()

    def prepare(self) -> None:
        # Once it has started, the next of the series exists, and is the one to cancel.
        if not (self.tournament.repeat and self.tournament.is_coming) and "end_series" not in self.data:
            del self.fields["end_series"]

    def perform(self, intent: Intent) -> object:
        return acts.cancel(self.tournament, intent, end_series=self.cleaned_data.get("end_series", False))
