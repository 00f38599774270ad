"""The form that creates or edits a tournament: a `TournamentPlan` in, and one out."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import msgspec
from django import forms
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from msgspec.structs import asdict

from accounts.availability.time_zones import zone_choices
from accounts.models import User
from games.boards import presenter_of
from games.boards.presenter import OptionWords, Presenter
from games.catalogue import OFFERINGS
from games.clocks import deadlines
from games.rules.contract import Game, Option
from tournaments.formats import Stage
from tournaments.formats.settings import MOST_STAGES
from tournaments.models import Season, Tournament
from tournaments.models.settings import Section
from tournaments.organiser.fields import (
    DurationField,
    KeyedForm,
    LongSelect,
    WallTimeField,
    moment_at,
    reason_field,
    setting_field,
    wall_time,
)
from tournaments.organiser.stage_form import StageForm
from tournaments.policy import plans, seasons, situations
from tournaments.policy.plans import TournamentPlan
from tournaments.policy.situations import Fact

TIMES = ["starts_at", *(name for name, one in plans.SETTINGS.items() if isinstance(one.field, models.DateTimeField))]
USUAL_FIELD, LARGEST_PREVIEW = 16, 10_000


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

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, setting in plans.SETTINGS.items():
            if setting.after_start:
                self.fields[name] = setting_field(setting)

    def offer_seasons(self, user: User, current: str | None) -> None:
        """Those that the user may add an event to, and the one that it is in."""
        open_to_user = seasons.managed_by(user).filter(finished_at=None)
        offered = (open_to_user | Season.objects.filter(pk=current or "")).order_by("-created_at")
        choices = list(offered.values_list("pk", "name"))
        self.fields["season"].choices = [("", _("No season")), *choices]  # type: ignore[attr-defined]


class PlanForm(ChangeableSettings):
    game = forms.ChoiceField(label=_("Game"))
    starts_at = WallTimeField(label=_("Starts"))
    time_zone = forms.ChoiceField(label=plans.SETTINGS["time_zone"].label, widget=LongSelect)
    per_turn = DurationField(
        deadlines.SHORTEST_TURN,
        deadlines.LONGEST_TURN,
        label=_("Time for a turn"),
        help_text=_("When it runs out, a stand-in makes the move. Three misses in a row forfeit the match."),
    )
    move_later_editions = forms.BooleanField(
        label=_("Move the later editions too"),
        help_text=_("Otherwise a new start is for this edition alone."),
        required=False,
    )
    players = forms.IntegerField(label=_("If this many play"), min_value=2, max_value=LARGEST_PREVIEW, required=False)
    stage_count = forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=MOST_STAGES)
    reason = reason_field(required=False)

    def __init__(
        self, data: Any, before: TournamentPlan, *, tournament: Tournament | None = None, needs_name: bool = True
    ) -> None:
        """`tournament` is the one being edited, if any."""
        entered = tournament.entries.entered().count() if tournament else 0
        super().__init__(data, initial=_initial(before, entered))
        self.before, self.tournament = before, tournament
        self.fields["situation"].initial = self.describe_situation
        for name, setting in plans.SETTINGS.items():
            self.fields.setdefault(name, setting_field(setting))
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

    def describe_situation(self) -> str:
        return situations.describe(self.tournament, [Fact.SETTINGS]) if self.tournament else ""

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
        sections = []
        for section in Section:
            fields = [self[name] for name, setting in plans.SETTINGS.items() if setting.section == section]
            sections.append((section.value, fields, any(field.errors for field in fields)))
        return sections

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
        stages = [stage.stage() for stage in self.stages]
        settings |= {"options": self._options(), "stages": stages, "clock": {"per_turn": chosen["per_turn"]}}
        # A preset ticks late entry in a folded section, where it must not stand in the way of another format.
        if not plans.suits_late_entry(msgspec.convert(stages[0], Stage)):
            settings["late_entry"] = False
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
    initial = asdict(plan)
    for name in TIMES:
        if initial[name]:
            initial[name] = wall_time(initial[name], plan.time_zone)
    expected = min(LARGEST_PREVIEW, plan.capacity or max(players, USUAL_FIELD))
    return initial | {"per_turn": plan.clock.per_turn, "stage_count": len(plan.stages), "players": expected}


def _option_field(option: Option, words: OptionWords, value: Any) -> forms.Field:
    common: dict[str, Any] = {"label": words.label, "help_text": words.help, "required": False}
    if option.least is None:
        return forms.BooleanField(initial=option.default if value is None else value, **common)
    widget = forms.NumberInput({"placeholder": option.default or gettext("As usual")})
    return forms.IntegerField(min_value=option.least, max_value=option.most, initial=value, widget=widget, **common)


def stage_count(data: Mapping[str, Any]) -> int:
    return next((count for count in range(1, MOST_STAGES + 1) if str(count) == data.get("stage_count")), 1)
