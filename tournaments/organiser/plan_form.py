"""The form that creates or edits a tournament: a `TournamentPlan` in, and one out."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import msgspec
from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from msgspec.structs import asdict

from accounts.availability.time_zones import zone_choices
from games.boards import presenter_of
from games.boards.presenter import OptionWords, Presenter
from games.catalogue import OFFERINGS
from games.clocks import deadlines
from games.rules.contract import Game, Option
from tournaments.formats.settings import MOST_STAGES
from tournaments.models import Admits, Repeat, Seeding
from tournaments.organiser.fields import (
    DurationField,
    KeyedForm,
    LongSelect,
    WallTimeField,
    moment_at,
    reason_field,
    wall_time,
)
from tournaments.organiser.stage_form import StageForm
from tournaments.policy import plans
from tournaments.policy.plans import TournamentPlan

TIMES = ("starts_at", "opens_at", "closes_at", "repeat_until")
LEVELS = [("easy", _("Easy")), ("normal", _("Normal")), ("expert", _("Expert"))]
USUAL_FIELD, LARGEST_PREVIEW = 16, 10_000
FOLDED_SECTIONS = [
    (
        _("Who may enter"),
        ["admits", "invitation_only", "capacity", "min_players", "min_rating", "max_rating", "fill_to", "fill_level"],
    ),
    (_("Opening times and check-in"), ["opens_at", "closes_at", "check_in", "late_entry"]),
    (_("Seeds, ratings and reviewing rounds"), ["seeding", "rated", "review_rounds"]),
    (_("Repeat it"), ["repeat", "repeat_until"]),
]


def _head_count(most: int = plans.MOST_ENTRANTS, **kwargs: Any) -> forms.IntegerField:
    return forms.IntegerField(min_value=2, max_value=most, **{"required": False, **kwargs})


def _switch(label: Any, help_text: Any = "") -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, required=False)


@dataclass(frozen=True)
class GameChoice:
    rules: Game[Any]
    presenter: Presenter
    chosen: bool
    options: list[forms.BoundField]

    @property
    def has_errors(self) -> bool:
        return any(field.errors for field in self.options)


class ChangeableSettings(KeyedForm):
    """Those that can still change once the tournament has started."""

    name = forms.CharField(label=_("Name"), max_length=100)
    description = forms.CharField(
        label=_("Description (optional)"), max_length=5_000, required=False, widget=forms.Textarea({"rows": 2})
    )
    capacity = _head_count(label=_("Most players"), help_text=_("Any more join a waiting list. Empty means no limit."))
    late_entry = _switch(_("Allow late entry"), _("During a first stage that is a Swiss or a league."))
    review_rounds = _switch(_("Let me review each round"), _("It waits as a draft, where you can swap seats."))

    def clean_description(self) -> str:
        return str(self.cleaned_data["description"]).replace("\r\n", "\n")


class PlanForm(ChangeableSettings):
    game = forms.ChoiceField(label=_("Game"))
    starts_at = WallTimeField(label=_("Starts"))
    time_zone = forms.ChoiceField(label=_("Time zone"), widget=LongSelect)
    per_turn = DurationField(
        deadlines.SHORTEST_TURN,
        deadlines.LONGEST_TURN,
        label=_("Time for a turn"),
        help_text=_("When it runs out, a stand-in makes the move. Three misses in a row forfeit the match."),
    )
    allows_rest = _switch(
        _("Stop a player's clock for quiet hours and vacation"), _("With an hour or more a turn. Round limits run on.")
    )
    admits = forms.ChoiceField(label=_("Open to"), choices=Admits.choices)
    invitation_only = _switch(_("By invitation only"))
    min_players = _head_count(label=_("Fewest players"), help_text=_("With fewer it is cancelled."), required=True)
    min_rating = forms.IntegerField(label=_("Lowest rating"), min_value=0, max_value=10_000, required=False)
    max_rating = forms.IntegerField(label=_("Highest rating"), min_value=0, max_value=10_000, required=False)
    fill_to = _head_count(
        plans.MOST_HOUSE_BOTS,
        label=_("Fill up with house bots to"),
        help_text=_("A number of players, made up at the start. Empty means no filling."),
    )
    fill_level = forms.ChoiceField(label=_("Those bots' strength"), choices=LEVELS)
    opens_at = WallTimeField(label=_("Entries open"), help_text=_("Empty means at once."), required=False)
    closes_at = WallTimeField(label=_("Entries close"), help_text=_("Empty means at the start."), required=False)
    check_in = DurationField(
        5,
        30 * 86_400,
        usual_unit=60,
        label=_("Check-in opens this long before the start"),
        help_text=_("Whoever does not check in loses their place. Empty means no check-in."),
        required=False,
    )
    seeding = forms.ChoiceField(label=_("Seed the players"), choices=Seeding.choices)
    rated = _switch(_("Rated: results change the players' ratings"))
    repeat = forms.ChoiceField(
        label=_("Hold it again"),
        help_text=_("At the same local time. The next one opens when this one starts."),
        choices=[("", _("never")), *Repeat.choices],
        required=False,
    )
    repeat_until = WallTimeField(label=_("Until"), help_text=_("Empty means until you stop it."), required=False)
    players = _head_count(LARGEST_PREVIEW, label=_("If this many play"))
    stage_count = forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=MOST_STAGES)
    reason = reason_field(required=False)

    def __init__(self, data: Any, before: TournamentPlan, *, players: int = 0, needs_name: bool = True) -> None:
        super().__init__(data, initial=_initial(before, players))
        self.before = before
        self.fields["name"].required = needs_name
        self.fields["game"].choices = [(key, key) for key in OFFERINGS]  # type: ignore[attr-defined]
        self.fields["time_zone"].choices = zone_choices(before.time_zone)  # type: ignore[attr-defined]
        for key, offering in OFFERINGS.items():
            given = before.options if key == before.game else offering.rules.short_options
            for option in offering.rules.options:
                words = presenter_of(key).options[option.name]
                self.fields[f"{key}-{option.name}"] = _option_field(option, words, given.get(option.name))
        chosen = OFFERINGS.get(self["game"].value())
        stages = before.stages if data is None else [{}] * stage_count(data)
        most_seats = chosen.rules.max_seats if chosen else None
        self.stages = [StageForm(data, index, stage, most_seats) for index, stage in enumerate(stages)]

    @property
    def games(self) -> list[GameChoice]:
        return [
            GameChoice(
                offering.rules,
                presenter_of(key),
                key == self["game"].value(),
                [self[f"{key}-{option.name}"] for option in offering.rules.options],
            )
            for key, offering in OFFERINGS.items()
        ]

    @property
    def folded_sections(self) -> list[tuple[Any, list[forms.BoundField], bool]]:
        """Each with whether it must be open, to show an error."""
        return [
            (title, [self[name] for name in names], any(name in self.errors for name in names))
            for title, names in FOLDED_SECTIONS
        ]

    @property
    def problems(self) -> list[tuple[str, Any, Any]]:
        """The id, label and message of every error, to list at the top."""
        found = [("", "", message) for message in self.non_field_errors()]
        fields = [field for form in (self, *self.stages) for field in form]
        return found + [(f"field-{one.html_name}", one.label, message) for one in fields for message in one.errors]

    def is_valid(self) -> bool:
        return super().is_valid() and all(stage.is_valid() for stage in self.stages)

    def clean(self) -> None:
        for game in self.games:
            for field in () if game.chosen else game.options:
                self.errors.pop(field.name, None)
        for name in TIMES:
            if self.cleaned_data.get(name) and "time_zone" in self.cleaned_data:
                self._place_in_zone(name)

    def _place_in_zone(self, name: str) -> None:
        wall, zone, was = self.cleaned_data[name], self.cleaned_data["time_zone"], getattr(self.before, name)
        try:
            # The field shows no seconds, so an untouched time must not count as moved.
            self.cleaned_data[name] = was if was and wall_time(was, zone) == wall else moment_at(wall, zone)
        except forms.ValidationError as error:
            self.add_error(name, error)

    def plan(self) -> TournamentPlan:
        chosen = self.cleaned_data
        settings = {name: chosen[name] for name in plans.PLAN_FIELDS if name in chosen}
        settings |= {
            "options": self._options(),
            "stages": [stage.stage() for stage in self.stages],
            "clock": {"per_turn": chosen["per_turn"]},
            "repeat": chosen["repeat"] or None,
        }
        return msgspec.convert(settings, TournamentPlan)

    def _options(self) -> dict[str, Any]:
        game, options = self.cleaned_data["game"], {}
        for option in OFFERINGS[game].rules.options:
            value = self.cleaned_data[f"{game}-{option.name}"]
            untouched_switch = option.least is None and value == option.default
            if value is not None and (option.name in self.before.options or not untouched_switch):
                options[option.name] = value
        return options


def _initial(plan: TournamentPlan, players: int) -> dict[str, Any]:
    times = {name: time and wall_time(time, plan.time_zone) for name in TIMES for time in [getattr(plan, name)]}
    expected = min(LARGEST_PREVIEW, plan.capacity or max(players, USUAL_FIELD))
    return (
        asdict(plan) | times | {"per_turn": plan.clock.per_turn, "stage_count": len(plan.stages), "players": expected}
    )


def _option_field(option: Option, words: OptionWords, value: Any) -> forms.Field:
    common: dict[str, Any] = {"label": words.label, "help_text": words.help, "required": False}
    if option.least is None:
        return forms.BooleanField(initial=option.default if value is None else value, **common)
    widget = forms.NumberInput({"placeholder": option.default or gettext("As usual")})
    return forms.IntegerField(min_value=option.least, max_value=option.most, initial=value, widget=widget, **common)


def stage_count(data: Mapping[str, Any]) -> int:
    return next((count for count in range(1, MOST_STAGES + 1) if str(count) == data.get("stage_count")), 1)
