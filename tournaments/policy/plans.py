"""A tournament's settings as one value: the API's body, the form's result, and what a copy is made from."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal, NoReturn

import msgspec
from django.db import models
from django.utils.translation import gettext as _
from msgspec import Meta, Struct, field
from msgspec.structs import asdict, replace

from accounts.availability.time_zones import known_zones
from foundation.refusals import Refusal
from games.catalogue import rules_of
from games.clocks.deadlines import Clock
from games.rules.contract import BadSetup
from games.setup.start import Terms, settle_options
from tournaments.formats import BadStages, Stage, read_stages
from tournaments.models import Mode, Recurrence, Tournament
from tournaments.models.settings import Setting, settings_of

STILL_NOW = timedelta(minutes=10)  # a start this far in the past is taken to mean "at once"
EARLIEST, LATEST = datetime(2000, 1, 1, tzinfo=UTC), datetime(3000, 1, 1, tzinfo=UTC)

Moment = Annotated[datetime, Meta(tz=True)]

SETTINGS = settings_of(Tournament) | settings_of(Recurrence)


class Essentials(Struct, kw_only=True):
    """The settings that are more than one plain column, each with checks and form fields of its own."""

    name: str
    game: str
    starts_at: Moment
    stages: list[dict[str, Any]]
    options: dict[str, Any] = {}
    clock: Clock = field(default_factory=Clock)


def _api_type(setting: Setting) -> Any:
    column = setting.field
    if column.choices:
        return Literal[tuple(str(value) for value, _label in column.flatchoices)]
    if isinstance(column, models.ForeignKey):
        return str  # the row's id
    if isinstance(column, models.BooleanField):
        return bool
    if isinstance(column, models.DateTimeField):
        return Moment
    if isinstance(column, models.IntegerField):
        assert setting.bounds, f"The setting {column.name} needs bounds."
        return Annotated[int, Meta(ge=setting.bounds[0], le=setting.bounds[1])]
    assert isinstance(column, models.CharField | models.TextField), f"The setting {column.name} has no API type."
    return Annotated[str, Meta(max_length=setting.bounds[1])] if setting.bounds else str


def _struct_field(name: str, setting: Setting) -> tuple[str, Any, Any]:
    if setting.is_optional:
        return name, _api_type(setting) | None, None
    return name, _api_type(setting), msgspec.to_builtins(setting.field.get_default())


_AllSettings: Any = msgspec.defstruct(
    "AllSettings", [_struct_field(*item) for item in SETTINGS.items()], bases=(Essentials,), kw_only=True
)


class TournamentPlan(_AllSettings, Essentials, kw_only=True):
    """Durations are seconds. Each stage has a `format` and a `table_size`, and a Swiss also its `rounds`."""


PLAN_FIELDS = TournamentPlan.__struct_fields__
CHANGEABLE_AFTER_THE_START = ["name", *(name for name, setting in SETTINGS.items() if setting.after_start)]


def plan_of(tournament: Tournament) -> TournamentPlan:
    values = {name: getattr(tournament, name) for name in Essentials.__struct_fields__ if name != "clock"}
    values["stages"] = _as_json(tournament.stage_settings)  # with the defaults of settings added since it was stored
    for name, setting in SETTINGS.items():
        values[name] = getattr(tournament, setting.field.attname)
        if setting.is_optional and values[name] == "":
            values[name] = None
    return TournamentPlan(**values, clock=Clock(tournament.per_turn))


def columns_of(plan: TournamentPlan) -> dict[str, Any]:
    """The plan as a Tournament's fields."""
    essentials = {name: getattr(plan, name) for name in Essentials.__struct_fields__ if name != "clock"}
    return essentials | {"per_turn": plan.clock.per_turn} | settings_for(Tournament, plan)


def settings_for(model: type[models.Model], plan: TournamentPlan) -> dict[str, Any]:
    """The plan's values for those settings that the model stores."""
    values = {}
    for name, setting in settings_of(model).items():
        value = getattr(plan, name)
        values[setting.field.attname] = "" if value is None and not setting.field.null else value
    return values


def moved_to(plan: TournamentPlan, starts_at: datetime) -> TournamentPlan:
    """Entries open and close as long before the new start as they did before the old."""
    times = {name: getattr(plan, name) for name in ("opens_at", "closes_at")}
    moved = {name: time and starts_at + (time - plan.starts_at) for name, time in times.items()}
    return replace(plan, starts_at=starts_at, **moved)


def checked(plan: TournamentPlan) -> TournamentPlan:
    """The plan tidied, with each stage's defaults filled in. A refusal names its `field` in `extra` where it can."""
    try:
        plan = msgspec.convert(msgspec.to_builtins(plan), TournamentPlan)
    except msgspec.ValidationError as error:
        raise Refusal(400, "invalid", f"{str(error)[:300]}.") from None
    name = " ".join(plan.name.split())
    if not 0 < len(name) <= 100:
        _refuse("name", _("A tournament needs a name of at most 100 characters."))
    stages = _checked_stages(plan)
    _check_entry(plan, stages[0])
    if plan.mode == Mode.IN_PERSON:
        _check_in_person(plan, stages)
    times = {key: in_utc(time, key) for key, time in asdict(plan).items() if isinstance(time, datetime)}
    _check_times(plan)
    return replace(plan, name=name, stages=_as_json(stages), **times)


def in_utc(time: datetime, name: str) -> datetime:
    if not EARLIEST <= time < LATEST:
        _refuse(name, _("A date must lie between the years 2000 and 2999."))
    return time.astimezone(UTC)


def check_not_past(starts_at: datetime, now: datetime) -> None:
    if starts_at < now - STILL_NOW:
        _refuse("starts_at", _("The start time has already passed."))


def check_repeat_until(plan: TournamentPlan) -> None:
    """Refuse a last date that is before the start.

    This is not part of `checked`, because stored plans must pass that, and an outage can move a start past
    the last date.
    """
    if plan.repeat and plan.repeat_until and plan.repeat_until < plan.starts_at:
        _refuse("repeat_until", _("The last date for repeats is before the start. Choose a later one, or none."))


def suits_late_entry(first: Stage) -> bool:
    return not (first.is_bracket or first.cut or first.at_once)


def _as_json(stages: tuple[Stage, ...]) -> list[dict[str, Any]]:
    return msgspec.json.decode(msgspec.json.encode(stages), type=list[dict[str, Any]])


def _checked_stages(plan: TournamentPlan) -> tuple[Stage, ...]:
    try:
        rules = rules_of(plan.game)
        stages = read_stages(plan.stages, rules.min_seats, rules.max_seats)
    except BadSetup as error:
        raise Refusal(422, "unknown_game", str(error), field="game") from None
    except BadStages as error:
        raise Refusal(422, "invalid_stages", _(error.sentence) % error.values, field="stages") from None
    for seats in range(rules.min_seats, max(stage.table_size for stage in stages) + 1):
        settle_options(Terms(plan.game, plan.options, plan.clock.per_turn), seats)
    return stages


def _check_entry(plan: TournamentPlan, first: Stage) -> None:
    if plan.capacity and plan.capacity < max(plan.min_players, plan.fill_to or 0):
        _refuse("capacity", _("The capacity is below the number of players that the tournament needs or fills up to."))
    if plan.min_rating is not None and plan.max_rating is not None and plan.min_rating > plan.max_rating:
        _refuse("max_rating", _("The highest rating allowed is below the lowest."))
    if plan.late_entry and first.at_once:
        _refuse("late_entry", _("Nobody can enter late when all the rounds start at once."))
    if plan.late_entry and not suits_late_entry(first):
        _refuse("late_entry", _("Late entry needs a first stage that is a Swiss, a league or duplicate, with no cut."))
    if plan.min_players < 2 and not first.is_duplicate:
        _refuse("min_players", _("Only a duplicate stage can start with a single player."))
    if plan.fill_to and plan.admits == "people":
        _refuse("fill_to", _("A tournament for people only cannot be filled up with house bots."))


def _check_in_person(plan: TournamentPlan, stages: tuple[Stage, ...]) -> None:
    if plan.fill_to:
        _refuse("fill_to", _("House bots cannot play in an event in person."))
    if plan.admits == "bots":
        _refuse("admits", _("An event in person cannot be for bots only."))
    if any(stage.is_duplicate for stage in stages):
        _refuse("stages", _("Duplicate needs the site to deal, so it cannot be played in person."))
    if any(stage.at_once for stage in stages):
        _refuse("stages", _("In person, nobody can sit at several tables, so the rounds cannot all start at once."))


def _check_times(plan: TournamentPlan) -> None:
    if plan.closes_at and plan.closes_at > plan.starts_at:
        _refuse("closes_at", _("Entries must close by the start. To take players after it, allow late entry."))
    if plan.opens_at and plan.opens_at >= (plan.closes_at or plan.starts_at):
        _refuse("opens_at", _("Entries must open before they close, and before the start."))
    if plan.time_zone not in known_zones():
        detail = _("There is no time zone “%(name)s”. Name one such as Asia/Bangkok.")
        _refuse("time_zone", detail % {"name": plan.time_zone[:40]})


def _refuse(name: str, detail: str) -> NoReturn:
    raise Refusal(422, "invalid_tournament", detail, field=name)
