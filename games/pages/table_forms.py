"""The forms that open a table."""

import re
from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from foundation.text.wording import duration
from games.boards import presenter_of
from games.boards.presenter import OptionWords
from games.catalogue import LEVELS
from games.clocks import deadlines
from games.rules.contract import Game, Option
from games.setup.friendlies import MOST_AT_ONCE
from games.setup.pace import Pace, pace_of
from games.setup.start import Terms

CLOCKS = (60, 600, 3_600, 8 * 3_600, 86_400, 3 * 86_400)
LENGTHS = [("short", _("Short")), ("full", _("Full"))]
USUAL_SEATS = 4
_NAME = re.compile(r"[^\s,;@，、]+")
_LEVEL_NAMES = {"easy": _("Easy bots"), "normal": _("Normal bots"), "expert": _("Expert bots")}
_LEVELS = [(level, _LEVEL_NAMES[level]) for level in LEVELS]


def seat_choices(game: Game[Any]) -> list[tuple[int, str]]:
    counts = range(game.min_seats, game.max_seats + 1)
    return [(count, ngettext("%(count)s player", "%(count)s players", count) % {"count": count}) for count in counts]


class PracticeForm(forms.Form):
    """Both fields may be left out, so that a bare button is enough."""

    level = forms.ChoiceField(label=_("Opponents"), choices=_LEVELS, required=False, initial="normal")
    seats = forms.TypedChoiceField(label=_("Table size"), coerce=int, required=False)

    def __init__(self, game: Game[Any], data: Any = None) -> None:
        seats = min(max(USUAL_SEATS, game.min_seats), game.max_seats)
        super().__init__(data, initial={"seats": seats}, auto_id=f"{game.key}-%s", label_suffix="")
        self.fields["seats"].choices = seat_choices(game)  # type: ignore[attr-defined]

    def chosen(self, name: str) -> Any:
        return self.cleaned_data[name] or self[name].initial


class FriendlyForm(forms.Form):
    seats = forms.TypedChoiceField(label=_("Table size"), coerce=int)
    guests = forms.CharField(
        label=_("Invite by name"),
        help_text=_("Names on this site, with spaces or commas between them. You can leave this empty."),
        required=False,
        max_length=400,
        widget=forms.TextInput({"autocapitalize": "none", "autocomplete": "off"}),
    )
    others = forms.ChoiceField(
        label=_("Other seats go to"), choices=[("", _("Anyone I send the link to")), *_LEVELS], required=False
    )
    per_turn = forms.TypedChoiceField(
        label=_("Time for a turn"), coerce=int, initial=deadlines.DEFAULT_TURN, widget=forms.RadioSelect
    )
    length = forms.ChoiceField(label=_("Length"), choices=LENGTHS, initial="short", widget=forms.RadioSelect)
    matches = forms.TypedChoiceField(
        label=_("Matches at once"),
        help_text=_("One visit serves them all. The seats move on by one from each match to the next."),
        choices=[(count, count) for count in range(1, MOST_AT_ONCE + 1)],
        coerce=int,
        required=False,
    )
    listed = forms.BooleanField(label=_("List it among the open tables, so that anyone can join"), required=False)
    rated = forms.BooleanField(label=_("Rated: the result changes everyone's rating"), required=False)

    def __init__(self, game: Game[Any], data: Any = None, query: Mapping[str, Any] | None = None) -> None:
        super().__init__(data, initial=_initial_values(game, query or {}), label_suffix="")
        self.game = game
        self.fields["seats"].choices = seat_choices(game)  # type: ignore[attr-defined]
        self.fields["per_turn"].choices = [(clock, duration(clock)) for clock in CLOCKS]  # type: ignore[attr-defined]
        words = presenter_of(game.key).options
        for option in game.options:
            self.fields[f"option-{option.name}"] = _option_field(option, words[option.name])

    @property
    def option_fields(self) -> list[forms.BoundField]:
        return [self[f"option-{option.name}"] for option in self.game.options]

    @property
    def has_own_options(self) -> bool:
        return any(field.errors or field.data for field in self.option_fields)

    def clean_guests(self) -> list[str]:
        return _NAME.findall(self.cleaned_data["guests"])

    def clean(self) -> None:
        seats = self.cleaned_data.get("seats")
        if seats and len(self.cleaned_data.get("guests", ())) >= seats:
            detail = gettext("A table of %(seats)s has no room for you and all of these. Choose a larger one.")
            self.add_error("guests", detail % {"seats": seats})

    def terms(self) -> Terms:
        chosen = self.cleaned_data
        options = dict(self.game.short_options) if chosen["length"] == "short" else {}
        for option in self.game.options:
            if (value := chosen[f"option-{option.name}"]) is not None:
                options[option.name] = value
        return Terms(
            self.game.key,
            options,
            chosen["per_turn"],
            chosen["rated"],
            listed=chosen["listed"],
            matches_at_once=chosen["matches"] or 1,
        )

    def guest_names(self) -> list[str | None]:
        """A name, `house:LEVEL` or None for each seat but the host's."""
        named, level = self.cleaned_data["guests"], self.cleaned_data["others"]
        return [*named, *[f"house:{level}" if level else None] * (self.cleaned_data["seats"] - 1 - len(named))]

    def pace(self) -> Pace:
        seats, terms = self.cleaned_data["seats"], self.terms()
        people = 1 + len(self.cleaned_data["guests"]) if self.cleaned_data["others"] else seats
        return pace_of(self.game, seats, people, terms.options, terms.per_turn)


def _initial_values(game: Game[Any], query: Mapping[str, Any]) -> dict[str, Any]:
    """The form's values from a link that names a guest, or from another game's form, without its options."""
    shared = ("others", "per_turn", "length", "matches", "listed", "rated")
    values = {name: query[name] for name in shared if name in query}
    values["guests"] = query.get("guests", query.get("with", ""))
    seats = max(game.min_seats, 1 + len(_NAME.findall(values["guests"])))
    asked = query.get("seats", "")
    if asked.isdecimal() and len(asked) < 3:
        seats = max(seats, int(asked))
    values["seats"] = min(seats, game.max_seats)
    return values


def _option_field(option: Option, words: OptionWords) -> forms.Field:
    common: dict[str, Any] = {"label": words.label, "help_text": words.help, "required": False}
    if option.least is not None:
        return forms.IntegerField(min_value=option.least, max_value=option.most, **common)
    choices = [("", _("As usual")), ("yes", _("Yes")), ("no", _("No"))]
    return forms.TypedChoiceField(choices=choices, coerce=lambda answer: answer == "yes", empty_value=None, **common)
