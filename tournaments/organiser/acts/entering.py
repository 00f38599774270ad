"""Forms for inviting, checking in and withdrawing players."""

from dataclasses import replace
from typing import ClassVar

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts import guests
from tournaments.actions.acts.substitutes import invite_substitute
from tournaments.actions.entering import entries
from tournaments.locking import changing
from tournaments.log import Intent
from tournaments.models import HOLDING, EntryStatus, Level
from tournaments.organiser.acts.base import ActForm, NamesField, player_field
from tournaments.organiser.fields import reason_field
from tournaments.policy import admission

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


class AddGuests(_OnEntrants):
    title = button = _("Add guests")
    explanation = _(
        "A guest needs no account, and is found again by the same name. "
        "After the start they play from the next round, or wait as substitutes if no more can enter."
    )
    done, unneeded = _("They are on the list."), _("They were on the list already.")
    names = NamesField(label=_("Names"), help_text=_("One a line."), most=MOST_AT_ONCE)

    def prepare(self) -> None:
        self.fields["names"].widget.attrs["autocapitalize"] = "words"

    def perform(self, intent: Intent) -> object:
        with changing(self.tournament, intent.now):
            added = [self._add(replace(intent, key=""), name) for name in self.cleaned_data["names"]]
        return any(added)

    def _add(self, intent: Intent, name: str) -> bool:
        tournament = self.tournament
        if admission.takes_players(tournament) or tournament.is_over:
            return entries.enter_guest(tournament, intent, name)[1]
        admission.check_takes_guests(tournament)
        guest = guests.find_or_add(tournament.organiser, name)
        return bool(invite_substitute(tournament, intent, player=guest.username))


class AddBots(_OnEntrants):
    title = button = _("Add house bots")
    explanation = _("They take places like any other entrant, and move at once.")
    done = _("The bots are on the list.")
    count = forms.IntegerField(label=_("How many"), min_value=1, max_value=MOST_AT_ONCE, initial=1)
    level = forms.ChoiceField(label=_("Strength"), choices=Level.choices, initial="normal")

    def perform(self, intent: Intent) -> object:
        entries.enter_all(self.tournament, intent, [f"house:{self.cleaned_data['level']}"] * self.cleaned_data["count"])
        return True


class CheckIn(_OnOnePlayer):
    title = _("Check a player in")
    explanation = _("They keep their place at the start, as if they had checked in themselves.")
    button, done, statuses = _("Check in"), _("The player is checked in."), HOLDING

    def perform(self, intent: Intent) -> object:
        return entries.check_in(self.tournament, intent, self.cleaned_data["player"])


class Withdraw(_OnOnePlayer):
    title = _("Withdraw a player")
    explanation = _("They forfeit their open matches and are seated no more. Their results so far stand.")
    button, done, is_grave = _("Withdraw"), _("The player is withdrawn."), True
    statuses = (*HOLDING, EntryStatus.INVITED)
    reason = reason_field()

    def perform(self, intent: Intent) -> object:
        return entries.withdraw(self.tournament, intent, self.cleaned_data["player"])
