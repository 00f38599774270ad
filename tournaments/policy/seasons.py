"""A season's settings, who may manage it, and which events may join it."""

from datetime import datetime
from typing import Annotated

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from msgspec import Meta, Struct
from msgspec.structs import replace

from accounts.models import User
from foundation.refusals import Refusal
from tournaments.models import Season
from tournaments.policy import plans
from tournaments.policy.access import Viewer

MOST_COUNTED = 1_000
LONGEST_NAME, LONGEST_DESCRIPTION = 100, 5_000


class SeasonPlan(Struct, kw_only=True):
    """A player's `best_of` best events count, or all. It finishes once `ends_at` has passed and its events are over."""

    name: str
    description: Annotated[str, Meta(max_length=LONGEST_DESCRIPTION)] = ""
    best_of: Annotated[int, Meta(ge=1, le=MOST_COUNTED)] | None = None
    ends_at: plans.Moment | None = None


def plan_of(season: Season) -> SeasonPlan:
    return SeasonPlan(name=season.name, description=season.description, best_of=season.best_of, ends_at=season.ends_at)


def checked(plan: SeasonPlan) -> SeasonPlan:
    name = " ".join(plan.name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise Refusal(422, "invalid_season", _("A season needs a name of at most 100 characters."), field="name")
    if plan.ends_at and not plans.EARLIEST <= plan.ends_at < plans.LATEST:
        raise Refusal(422, "invalid_season", _("A date must lie between the years 2000 and 2999."), field="ends_at")
    return replace(plan, name=name)


def season_with_id(season_id: str) -> Season:
    found = season_id.isalnum() and Season.objects.select_related("organiser").filter(pk=season_id).first()
    if not found:
        raise Refusal(404, "not_found", _("There is no such season."))
    return found


def season_in_field(season_id: str) -> Season:
    """As `season_with_id`, for an id that was sent in a form or a body."""
    try:
        return season_with_id(season_id)
    except Refusal as refusal:
        raise Refusal(422, "unknown_season", refusal.detail, field="season") from None


def managed_by(user: User) -> QuerySet[Season]:
    if not user.can_organise:
        return Season.objects.none()
    return Season.objects.all() if user.is_superuser else Season.objects.filter(organiser=user)


def may_manage(viewer: Viewer, season: Season) -> bool:
    if not isinstance(viewer, User) or not viewer.can_organise:
        return False
    return bool(viewer.is_superuser) or season.organiser_id == viewer.pk


def check_manager(viewer: Viewer, season: Season) -> None:
    if not may_manage(viewer, season):
        raise Refusal(403, "forbidden", _("Only this season's organiser, or staff, may do that."), field="season")


def check_not_over(season: Season, field: str) -> None:
    if season.is_over:
        detail = _("“%(season)s” is over, so what counts in it cannot change. Reopen the season first.")
        raise Refusal(409, "season_over", detail % {"season": season.name}, field=field)


def check_may_join(user: User, season_id: str) -> None:
    """The caller has checked that the user manages the event."""
    season = season_in_field(season_id)
    check_manager(user, season)
    check_not_over(season, "season")


def inherited(season: Season | None, starts_at: datetime) -> str | None:
    """The season's id, if a copy or a later edition that starts then belongs in it too."""
    if season is None or season.is_over:
        return None
    if season.ends_at and season.ends_at < starts_at:
        return None
    return season.pk
