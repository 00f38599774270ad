"""A tournament's settings as one value: the API's body, the form's result, and what a copy is made from."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal, NoReturn

import msgspec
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
from tournaments.models import Tournament

MOST_ENTRANTS = 100_000
MOST_HOUSE_BOTS = 256
STILL_NOW = timedelta(minutes=10)  # a start this far in the past is taken to mean "at once"
EARLIEST, LATEST = datetime(2000, 1, 1, tzinfo=UTC), datetime(3000, 1, 1, tzinfo=UTC)

Moment = Annotated[datetime, Meta(tz=True)]
HeadCount = Annotated[int, Meta(ge=2, le=MOST_ENTRANTS)]
RatingBound = Annotated[int, Meta(ge=0, le=10_000)]


class TournamentPlan(Struct, kw_only=True):
    """Durations are seconds. Each stage has a `format` and a `table_size`, and a Swiss also its `rounds`."""

    name: str
    game: str
    starts_at: Moment
    stages: list[dict[str, Any]]
    description: Annotated[str, Meta(max_length=5_000)] = ""
    options: dict[str, Any] = {}
    clock: Clock = field(default_factory=Clock)
    rated: bool = True
    allows_rest: bool = True
    seeding: Literal["rating", "entry", "random"] = "rating"
    review_rounds: bool = False
    opens_at: Moment | None = None
    closes_at: Moment | None = None
    check_in: Annotated[int, Meta(ge=5, le=30 * 86_400)] | None = None
    capacity: HeadCount | None = None
    min_players: HeadCount = 2
    admits: Literal["all", "people", "bots"] = "all"
    invitation_only: bool = False
    min_rating: RatingBound | None = None
    max_rating: RatingBound | None = None
    late_entry: bool = False
    fill_to: Annotated[int, Meta(ge=2, le=MOST_HOUSE_BOTS)] | None = None
    fill_level: Literal["easy", "normal", "expert"] = "normal"
    repeat: Literal["daily", "weekly", "fortnightly", "monthly"] | None = None
    repeat_until: Moment | None = None
    time_zone: str = "UTC"


PLAN_FIELDS = TournamentPlan.__struct_fields__


def plan_of(tournament: Tournament) -> TournamentPlan:
    same = {name: getattr(tournament, name) for name in PLAN_FIELDS if name not in ("clock", "repeat")}
    repeat: Any = tournament.repeat or None
    return TournamentPlan(**same, clock=Clock(tournament.per_turn), repeat=repeat)


def columns_of(plan: TournamentPlan) -> dict[str, Any]:
    """The plan as a Tournament's fields."""
    columns = {name: getattr(plan, name) for name in PLAN_FIELDS if name != "clock"}
    return columns | {"per_turn": plan.clock.per_turn, "repeat": plan.repeat or ""}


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
    times = {key: in_utc(time, key) for key, time in asdict(plan).items() if isinstance(time, datetime)}
    _check_times(plan)
    return replace(plan, name=name, stages=msgspec.json.decode(msgspec.json.encode(stages)), **times)


def in_utc(time: datetime, name: str) -> datetime:
    if not EARLIEST <= time < LATEST:
        _refuse(name, _("A date must lie between the years 2000 and 2999."))
    return time.astimezone(UTC)


def check_not_past(starts_at: datetime, now: datetime) -> None:
    if starts_at < now - STILL_NOW:
        _refuse("starts_at", _("The start time has already passed."))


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
    if plan.late_entry and (first.is_bracket or first.cut):
        _refuse("late_entry", _("Late entry needs a first stage that is a Swiss or a league, with no cut."))
    if plan.fill_to and plan.admits == "people":
        _refuse("fill_to", _("A tournament for people only cannot be filled up with house bots."))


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
