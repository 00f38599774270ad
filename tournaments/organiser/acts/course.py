"""Forms for the tournament as a whole, such as opening it and copying it."""

from datetime import datetime

from django import forms
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from msgspec.structs import replace

from tournaments.actions import creating
from tournaments.director import starting
from tournaments.log import Intent
from tournaments.organiser.acts.base import ActForm
from tournaments.organiser.fields import WallTimeField, moment_at, reason_field, wall_time
from tournaments.organiser.plan_form import ChangeableSettings
from tournaments.policy import plans, recurrence
from tournaments.policy.situations import Fact


class Open(ActForm):
    rests_on = (Fact.SETTINGS,)
    title = button = _("Open for entries")
    explanation = _("The tournament becomes public, takes entries and starts by itself at its time.")
    done = _("The tournament is open for entries.")

    def perform(self, intent: Intent) -> object:
        return creating.open_registration(self.tournament, intent)


class Start(ActForm):
    rests_on = (Fact.SETTINGS,)
    title = button = _("Start now")
    explanation = _(
        "The first round is drawn, without anyone who has not accepted or has missed an open check-in. "
        "The format and the clocks can no longer change."
    )
    done = _("The tournament has started.")
    reason = reason_field(required=False)

    def perform(self, intent: Intent) -> object:
        return starting.start(self.tournament, intent)


class Amend(ActForm, ChangeableSettings):
    rests_on = (Fact.SETTINGS,)
    title = _("Settings")
    explanation = _("Once a tournament has started, only these can change.")
    button, done = _("Save"), _("The settings are saved.")
    reason = reason_field(required=False)

    def prepare(self) -> None:
        plan = plans.plan_of(self.tournament)
        self.initial = {name: getattr(plan, name) for name in plans.CHANGEABLE_AFTER_THE_START}
        self.offer_seasons(self.tournament.organiser, plan.season)

    def perform(self, intent: Intent) -> object:
        wanted = {name: self.cleaned_data[name] for name in plans.CHANGEABLE_AFTER_THE_START}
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
