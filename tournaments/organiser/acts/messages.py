"""Forms for what an organiser says to the entrants."""

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from foundation.text.fields import LongText
from tournaments.actions.acts.messages import LONGEST_ANNOUNCEMENT
from tournaments.organiser.acts.declared import DeclaredForm


class Announce(DeclaredForm):
    text = LongText(label=_("Message"), max_length=LONGEST_ANNOUNCEMENT, widget=forms.Textarea({"rows": 6}))


class Remind(DeclaredForm):
    def prepare(self) -> None:
        self.offer_players("player", self.tournament.entries.entered(), gettext("Everyone who is awaited"))
