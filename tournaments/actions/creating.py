"""Making tournaments and changing their settings."""

from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _
from msgspec.structs import replace

from foundation.db.locks import take_lock
from foundation.refusals import Refusal
from tournaments import log, notices
from tournaments.director import editions, places, round_limits, rounds
from tournaments.log import Intent
from tournaments.models import Act, ActKind, RoundStatus, Status, Tournament
from tournaments.policy import access, plans
from tournaments.policy.plans import TournamentPlan

CHANGEABLE_AFTER_THE_START = {"name", "description", "review_rounds", "late_entry", "capacity"}


@transaction.atomic
def create(plan: TournamentPlan, intent: Intent, *, draft: bool = False) -> Tournament:
    """Open for entries at once, unless it is a draft. A second request with the same key gives the same tournament."""
    access.check_organiser(intent.by)
    reason, plan = log.checked_reason(intent), plans.checked(plan)
    if intent.key:
        take_lock(f"organiser:{intent.by.pk}")
        if earlier := Act.objects.filter(kind=ActKind.CREATE, by=intent.by, key=intent.key).first():
            return earlier.tournament
    plans.check_not_past(plan.starts_at, intent.now)
    tournament = editions.store_new(plan, intent.by, intent.now, draft=draft, series_start=plan.starts_at)
    log.record(tournament, ActKind.CREATE, intent.now, by=intent.by, reason=reason, key=intent.key)
    return tournament


def clone(
    tournament: Tournament, intent: Intent, starts_at: datetime, *, name: str = "", draft: bool = True
) -> Tournament:
    """A new tournament with the same settings and no entrants. It does not repeat, even if the original does."""
    access.check_manager(intent.by, tournament)
    plan = plans.moved_to(plans.plan_of(tournament), plans.in_utc(starts_at, "starts_at"))
    key = intent.key or f"copy/{tournament.pk}/{starts_at.timestamp()}/{name}"[: log.MAX_KEY]
    plan = replace(plan, name=name or plan.name, repeat=None, repeat_until=None)
    return create(plan, Intent(intent.by, intent.now, intent.reason, key), draft=draft)


def edit(tournament: Tournament, intent: Intent, plan: TournamentPlan) -> Act | None:
    """Give it these settings: start from `plans.plan_of(tournament)`. Once it has started, few can still change."""

    def deed(act: Act) -> bool:
        before, wanted = plans.plan_of(tournament), plans.checked(plan)
        changed = [name for name in plans.PLAN_FIELDS if getattr(before, name) != getattr(wanted, name)]
        if not changed:
            return False
        _check_changeable(tournament, changed)
        for name, value in plans.columns_of(wanted).items():
            setattr(tournament, name, value)
        act.details = {"changed": changed}
        _follow_edit(tournament, changed, act)
        return True

    return log.perform(tournament, intent, ActKind.EDIT, deed, plan)


def open_registration(tournament: Tournament, intent: Intent) -> Act | None:
    """Make a draft public. From then on it takes entries and starts by itself."""

    def deed(act: Act) -> bool:
        if tournament.status != Status.DRAFT:
            return False
        plans.check_not_past(tournament.starts_at, intent.now)
        tournament.status, tournament.private = Status.REGISTRATION, False
        notices.invited_by_mail(tournament, list(tournament.invitations.filter(used_by=None)), intent.now)
        return True

    return log.perform(tournament, intent, ActKind.OPEN, deed)


def _check_changeable(tournament: Tournament, changed: list[str]) -> None:
    if not tournament.is_coming and (fixed := [name for name in changed if name not in CHANGEABLE_AFTER_THE_START]):
        detail = _("These settings cannot change once a tournament has started: %(names)s.")
        raise Refusal(409, "already_started", detail % {"names": ", ".join(fixed)})


def _follow_edit(tournament: Tournament, changed: list[str], act: Act) -> None:
    now = act.made_at
    if not tournament.is_coming:
        waiting = tournament.status == Status.RUNNING and tournament.rounds.filter(status=RoundStatus.DRAFT).exists()
        if waiting and not tournament.review_rounds:
            tournament.rounds.filter(status=RoundStatus.DRAFT).update(publishes_at=now)
            rounds.advance(tournament, now, held_up=True)
        return
    ends_by = tournament.ends_by
    places.promote(tournament, now)
    round_limits.estimate_end(tournament)
    if {"starts_at", "repeat", "time_zone"}.intersection(changed):
        tournament.series_start = tournament.starts_at
    if {"starts_at", "check_in"}.intersection(changed):
        tournament.check_in_announced = False
    if "starts_at" in changed:
        plans.check_not_past(tournament.starts_at, now)
        notices.start_moved(tournament, act.pk, now)
    elif tournament.ends_by and tournament.ends_by != ends_by:
        notices.end_moved(tournament, act.pk, now)
