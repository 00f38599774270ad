"""What every act's form has, and the fields that name players."""

import re
from typing import Any, ClassVar

from django import forms
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.names import GUEST_MARK, display_name
from tournaments.log import Intent
from tournaments.models import Entry, Tournament
from tournaments.organiser.fields import KeyedForm, LongSelect, Text
from tournaments.policy import situations
from tournaments.policy.situations import Fact

LONGEST_MENU = 500  # beyond it, a name is typed
_STORED_GUEST = re.compile(rf"[^\s{GUEST_MARK}]+{GUEST_MARK}\w+")


class ActForm(KeyedForm):
    """A page that says what an act does, asks for what it needs, and calls its service."""

    title: ClassVar[Text]
    explanation: ClassVar[Text]
    explanation_in_person: ClassVar[Text] = ""
    button: ClassVar[Text]
    done: ClassVar[Text]
    unneeded: ClassVar[Text] = _("Nothing needed changing.")
    is_grave: ClassVar[bool] = False
    returns_to: ClassVar[str] = "event"
    rests_on: ClassVar[tuple[Fact, ...]] = (Fact.PHASE,)  # if one of these changes, the organiser is asked again

    def __init__(self, tournament: Tournament, data: Any = None, initial: dict[str, Any] | None = None) -> None:
        super().__init__(data, initial=initial)
        self.tournament = tournament
        self.order_fields([name for name in self.fields if name != "reason"])
        self.prepare()
        self.fields["situation"].initial = self.describe_situation

    def describe_situation(self) -> str:
        return situations.describe(self.tournament, self.rests_on)

    def prepare(self) -> None:
        """Fit the fields to the tournament."""

    def perform(self, intent: Intent) -> object:
        """Falsy if nothing changed."""
        raise NotImplementedError

    def subject(self) -> str:
        """What it is about, where a hidden field decides that."""
        return ""

    @property
    def next_page(self) -> str:
        return reverse(f"organiser:{self.returns_to}", args=[self.tournament.pk])

    def offer_players(self, name: str, entries: QuerySet[Entry], blank: str = "") -> None:
        names = list(entries.order_by("player__folded_name").values_list("player__username", flat=True)[:LONGEST_MENU])
        if len(names) < LONGEST_MENU:
            choices = [("", blank or gettext("Choose a player"))]
            choices += [(username, display_name(username)) for username in names]
            self.fields[name].widget = LongSelect(choices=choices)


def player_field(label: Text, **kwargs: Any) -> forms.CharField:
    widget = forms.TextInput({"autocapitalize": "none", "autocomplete": "off"})
    return forms.CharField(label=label, max_length=100, widget=widget, **kwargs)


class NamesField(forms.CharField):
    """Names, one a line or with commas between them."""

    def __init__(self, *, most: int, rows: int = 4, **kwargs: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": rows, "autocapitalize": "none"}), **kwargs)
        self.most = most

    def clean(self, value: Any) -> list[str]:
        parts = []
        for line in super().clean(value).split("\n"):
            is_one_guest = _STORED_GUEST.fullmatch(line.strip())  # a guest's name may hold a comma
            parts += [line] if is_one_guest else re.split(r"[,;，、]", line)
        names = [name for part in parts if (name := part.strip().lstrip("@"))]
        if not 0 < len(names) <= self.most:
            raise forms.ValidationError(gettext("Give from 1 to %(most)s names.") % {"most": self.most})
        return names
