"""Forms for who plays, and where they stand."""

from typing import ClassVar

from django import forms
from django.utils.translation import gettext_lazy as _

from tournaments.actions import acts
from tournaments.actions.acts.entrants import MOST_POINTS
from tournaments.actions.entering import entries
from tournaments.log import Intent
from tournaments.models import HOLDING, EntryStatus
from tournaments.organiser.acts.base import LONGEST_MENU, ActForm, NamesField, player_field
from tournaments.organiser.fields import reason_field
from tournaments.organiser.plan_form import LEVELS
from tournaments.policy import plans

MOST_AT_ONCE = 64


class _OnEntrants(ActForm):
    returns_to = "entrants"


class _OnOnePlayer(_OnEntrants):
    statuses: ClassVar[tuple[str, ...]] = tuple(EntryStatus.values)
    player = player_field(_("Player"))

    def prepare(self) -> None:
        self.offer_players("player", self.tournament.entries.filter(status__in=self.statuses))


class Invite(_OnEntrants):
    title = _("Invite players")
    explanation = _(
        "Each is asked, and is entered on accepting. You, your own bots and anyone named by staff go straight in."
    )
    button, done, unneeded = _("Invite"), _("They are on the list."), _("They were on the list already.")
    names = NamesField(
        label=_("Names on this site"),
        help_text=_("One a line. To invite by email address, import a roster."),
        most=MOST_AT_ONCE,
    )

    def perform(self, intent: Intent) -> object:
        return entries.enter_all(self.tournament, intent, self.cleaned_data["names"])


class AddBots(_OnEntrants):
    title = button = _("Add house bots")
    explanation = _("They take places like any other entrant, and move at once.")
    done = _("The bots are on the list.")
    count = forms.IntegerField(label=_("How many"), min_value=1, max_value=MOST_AT_ONCE, initial=1)
    level = forms.ChoiceField(label=_("Strength"), choices=LEVELS, initial="normal")

    def perform(self, intent: Intent) -> object:
        entries.enter_all(self.tournament, intent, [f"house:{self.cleaned_data['level']}"] * self.cleaned_data["count"])
        return True


class CheckIn(_OnOnePlayer):
    title = _("Check a player in")
    explanation = _("They keep their place at the start, as if they had checked in themselves.")
    button, done, statuses = _("Check in"), _("The player is checked in."), HOLDING

    def perform(self, intent: Intent) -> object:
        return entries.check_in(self.tournament, intent, self.cleaned_data["player"])


class Reseed(_OnEntrants):
    title = _("Change the seeds")
    explanation = _("Seeds decide the first round's tables. They can change until it starts.")
    button, done = _("Save the seeds"), _("The seeds are changed.")
    order = NamesField(
        label=_("Top seeds, best first"),
        help_text=_("One name a line. Anyone you leave out follows in the usual order."),
        most=plans.MOST_ENTRANTS,
        rows=12,
    )
    reason = reason_field()

    def prepare(self) -> None:
        in_order = self.tournament.entries.entered().by_seed()
        self.initial = {"order": "\n".join(in_order.values_list("player__username", flat=True)[:LONGEST_MENU])}

    def perform(self, intent: Intent) -> object:
        return acts.reseed(self.tournament, intent, self.cleaned_data["order"])


class KeepApart(_OnEntrants):
    title = _("Keep players apart")
    explanation = _("Members of one team, family or club are seated at different tables wherever possible.")
    button, done = _("Save"), _("The team is saved.")
    players = NamesField(label=_("Players"), help_text=_("One name a line."), most=LONGEST_MENU)
    team = forms.CharField(
        label=_("Team"), help_text=_("Empty takes them out of theirs."), max_length=40, required=False
    )
    reason = reason_field(required=False)

    def perform(self, intent: Intent) -> object:
        return acts.keep_apart(self.tournament, intent, self.cleaned_data["players"], self.cleaned_data["team"])


class Substitute(_OnOnePlayer):
    title = _("Bring in a substitute")
    explanation = _("The substitute takes over the place, with its seed and results, from the next round.")
    button, done = _("Substitute"), _("The substitute has the place.")
    statuses = (EntryStatus.ENTERED, EntryStatus.WITHDRAWN, EntryStatus.DISQUALIFIED)
    joining = forms.ChoiceField(
        label=_("The substitute"),
        help_text=_("Anyone whom you invite appears here once they have accepted."),
        required=False,
    )
    named = player_field(
        _("Or by name"), help_text=_("Yourself or a bot of yours. Staff may name anyone."), required=False
    )
    reason = reason_field()

    def prepare(self) -> None:
        super().prepare()
        waiting = self.tournament.entries.filter(status=EntryStatus.WAITING).values_list("player__username", flat=True)
        # The one already sent stays a choice, so that sending the form again is not an error.
        names = dict.fromkeys([*waiting[:LONGEST_MENU], str(self.data.get("joining", ""))])
        bots = {f"house:{level}": label for level, label in LEVELS}
        self.fields["joining"].choices = [  # type: ignore[attr-defined]
            ("", _("Choose a player")),
            *((name, name) for name in names if name and name not in bots),
            (_("A house bot"), list(bots.items())),
        ]

    def clean(self) -> None:
        if bool(self.cleaned_data.get("joining")) == bool(self.cleaned_data.get("named")):
            self.add_error("joining", _("Choose one substitute, from the list or by name."))

    def perform(self, intent: Intent) -> object:
        chosen = self.cleaned_data
        return acts.substitute(self.tournament, intent, chosen["player"], chosen["joining"] or chosen["named"])


class Withdraw(_OnOnePlayer):
    title = _("Withdraw a player")
    explanation = _("They forfeit their open matches and are seated no more. Their results so far stand.")
    button, done, is_grave = _("Withdraw"), _("The player is withdrawn."), True
    statuses = (*HOLDING, EntryStatus.INVITED)
    reason = reason_field()

    def perform(self, intent: Intent) -> object:
        return entries.withdraw(self.tournament, intent, self.cleaned_data["player"])


class Disqualify(_OnOnePlayer):
    title = _("Disqualify a player")
    explanation = _("They forfeit their open matches, are placed last and cannot come back unless you reinstate them.")
    button, done, is_grave = _("Disqualify"), _("The player is disqualified."), True
    statuses = (*HOLDING, EntryStatus.WITHDRAWN)
    reason = reason_field()

    def perform(self, intent: Intent) -> object:
        return acts.disqualify(self.tournament, intent, self.cleaned_data["player"])


class Reinstate(_OnOnePlayer):
    title = _("Lift a disqualification")
    explanation = _("They then count as withdrawn, and may come back. Forfeited matches stay forfeited.")
    button, done, statuses = _("Reinstate"), _("The player is reinstated."), (EntryStatus.DISQUALIFIED,)
    reason = reason_field()

    def perform(self, intent: Intent) -> object:
        return acts.reinstate(self.tournament, intent, self.cleaned_data["player"])


class Adjust(_OnOnePlayer):
    title = button = _("Adjust points")
    explanation = _("It counts in the current stage, where winning a table is worth 1 point. You can take it back.")
    done, statuses = _("The points are adjusted."), (EntryStatus.ENTERED, EntryStatus.WITHDRAWN)
    # Some phones' number pads have no minus sign.
    sign = forms.TypedChoiceField(label=_("Give or take"), choices=[(-1, _("Take away")), (1, _("Give"))], coerce=int)
    points = forms.FloatField(label=_("Points"), min_value=0.001, max_value=MOST_POINTS)
    reason = reason_field()

    def perform(self, intent: Intent) -> object:
        chosen = self.cleaned_data
        return acts.adjust(self.tournament, intent, chosen["player"], chosen["sign"] * chosen["points"])
