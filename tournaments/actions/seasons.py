"""Making, changing and ending seasons. An event joins or leaves one by a change of its own settings."""

from collections.abc import Callable
from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _
from msgspec.structs import asdict, replace

from foundation import idempotency
from foundation.refusals import Refusal
from tournaments import log
from tournaments.actions import creating
from tournaments.director import seasons as director
from tournaments.locking import season_changed
from tournaments.log import Intent
from tournaments.models import Season, Status, Tournament
from tournaments.policy import access, plans, seasons
from tournaments.policy.seasons import SeasonPlan


def create(plan: SeasonPlan, intent: Intent) -> Season:
    """A second request with the same key gives the same season."""
    access.check_organiser(intent.by)
    log.checked_reason(intent)
    plan = seasons.checked(plan)

    def store() -> Season:
        _check_not_past(plan.ends_at, intent.now)
        return Season.objects.create(**asdict(plan), organiser=intent.by, created_at=intent.now, wake_at=plan.ends_at)

    key = idempotency.Key(["season", intent.by.pk, intent.key]) if intent.key else None
    season, _is_new = idempotency.once(key, Season.objects.all(), store, intent.now)
    return season


@transaction.atomic
def amend(season: Season, intent: Intent, change: Callable[[SeasonPlan], SeasonPlan]) -> bool:
    """`change` is given the settings as they stand. Says whether any changed. A new `ends_at` reopens the season."""
    seasons.check_manager(intent.by, season)
    _lock(season)
    before = seasons.plan_of(season)
    wanted = seasons.checked(change(before))
    if wanted == before:
        return False
    if wanted.ends_at != before.ends_at:
        _check_not_past(wanted.ends_at, intent.now)
        season.finished_at = None
        season.champions.clear()
    if wanted.best_of != before.best_of:
        seasons.check_not_over(season, "best_of")
    for name, value in asdict(wanted).items():
        setattr(season, name, value)
    season.save()
    season_changed([season.pk], intent.now)
    return True


def add_event(season: Season, intent: Intent, event: Tournament) -> None:
    creating.amend(event, intent, lambda plan: replace(plan, season=season.pk))


def take_out_event(season: Season, intent: Intent, event: Tournament) -> None:
    def without_season(plan: plans.TournamentPlan) -> plans.TournamentPlan:
        return replace(plan, season=None) if plan.season == season.pk else plan

    creating.amend(event, intent, without_season)


def end(season: Season, intent: Intent) -> None:
    """End it now. Events that have yet to start go ahead outside it; it still waits for those that are running."""
    seasons.check_manager(intent.by, season)
    amend(season, intent, lambda plan: _ending_by(plan, season, intent.now))
    for event in season.events.filter(status__in=[Status.DRAFT, Status.REGISTRATION]):
        director.drop_coming_event(season, event, intent.now, by=intent.by)
    director.review(season.pk, intent.now)
    season.refresh_from_db()


def _ending_by(plan: SeasonPlan, season: Season, now: datetime) -> SeasonPlan:
    if season.is_over or (plan.ends_at and plan.ends_at <= now):
        return plan
    return replace(plan, ends_at=now)


@transaction.atomic
def delete(season: Season, intent: Intent) -> None:
    seasons.check_manager(intent.by, season)
    _lock(season)
    if season.events.exists():
        raise Refusal(409, "season_has_events", _("Only a season with no events can be deleted."))
    season.delete()


def _lock(season: Season) -> None:
    """Read it afresh. Take no tournament's lock after this one."""
    try:
        season.refresh_from_db(from_queryset=Season.objects.select_for_update())
    except Season.DoesNotExist:
        raise Refusal(404, "not_found", _("There is no such season.")) from None


def _check_not_past(ends_at: datetime | None, now: datetime) -> None:
    if ends_at and ends_at < now - plans.STILL_NOW:
        raise Refusal(422, "invalid_season", _("That date has already passed."), field="ends_at")
