"""Storing a new tournament, and opening the next edition of one that repeats."""

from datetime import datetime

from accounts.models import User
from foundation.jobs.hints import hint
from tournaments import log
from tournaments.director import round_limits
from tournaments.locking import DIRECTOR, next_wake
from tournaments.models import ActKind, Status, Tournament
from tournaments.policy import plans, recurrence
from tournaments.policy.plans import TournamentPlan


def schedule_next(tournament: Tournament, now: datetime) -> None:
    """Open the next of a series, when this one starts or is cancelled. The caller holds its lock."""
    if not tournament.repeat or tournament.private or not tournament.organiser.can_organise:
        return
    first = tournament.series_start or tournament.starts_at
    starts_at = recurrence.next_start(first, tournament.repeat, tournament.time_zone, max(now, tournament.starts_at))
    if starts_at > (tournament.repeat_until or starts_at) or Tournament.objects.filter(previous=tournament).exists():
        return
    plan = plans.moved_to(plans.plan_of(tournament), starts_at)
    following = store_new(plan, tournament.organiser, now, draft=False, series_start=first, previous=tournament)
    log.record(following, ActKind.CREATE, now)


def store_new(plan: TournamentPlan, organiser: User, now: datetime, *, draft: bool, **series: object) -> Tournament:
    status = Status.DRAFT if draft else Status.REGISTRATION
    tournament = Tournament(
        **plans.columns_of(plan), **series, organiser=organiser, status=status, private=draft, created_at=now
    )
    round_limits.estimate_end(tournament)
    tournament.wake_at = next_wake(tournament)
    tournament.save(force_insert=True)
    hint(DIRECTOR)
    return tournament
