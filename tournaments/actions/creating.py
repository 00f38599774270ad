"""Making tournaments and changing their settings."""

from collections.abc import Callable
from datetime import datetime, timedelta

from django.utils.translation import gettext as _
from msgspec.structs import replace

from accounts.models import Kind
from foundation import idempotency
from foundation.refusals import Refusal
from tournaments import log, notices
from tournaments.director import editions, places, round_limits, rounds
from tournaments.locking import changing
from tournaments.log import Intent
from tournaments.models import Act, ActKind, Mode, RoundStatus, Status, Tournament
from tournaments.policy import access, households, plans, recurrence, seasons
from tournaments.policy.plans import TournamentPlan


def create(plan: TournamentPlan, intent: Intent, *, draft: bool = False) -> Tournament:
    """Open for entries at once, unless it is a draft. A second request with the same key gives the same tournament."""
    access.check_organiser(intent.by)
    reason, plan = log.checked_reason(intent), plans.checked(plan)

    def store() -> Tournament:
        plans.check_not_past(plan.starts_at, intent.now)
        plans.check_repeat_until(plan)
        if plan.season is not None:
            seasons.check_may_join(intent.by, plan.season)
        tournament = editions.store_new(plan, intent.by, intent.now, draft=draft)
        log.record(tournament, ActKind.CREATE, intent.now, by=intent.by, reason=reason, key=intent.key)
        return tournament

    key = idempotency.Key(["tournament", intent.by.pk, intent.key]) if intent.key else None
    tournament, _is_new = idempotency.once(key, Tournament.objects.all(), store, intent.now)
    return tournament


def clone(
    tournament: Tournament, intent: Intent, starts_at: datetime, *, name: str = "", draft: bool = True
) -> Tournament:
    """A new tournament with the same settings and no entrants. It does not repeat, even if the original does."""
    access.check_manager(intent.by, tournament)
    plan = _on_another_day(plans.plan_of(tournament), plans.in_utc(starts_at, "starts_at"))
    key = intent.key or f"copy/{tournament.pk}/{starts_at.timestamp()}/{name}"[: log.MAX_KEY]
    plan = replace(plan, name=name or plan.name, repeat=None, repeat_until=None, season=None)
    if tournament.season and seasons.may_manage(intent.by, tournament.season):
        plan = replace(plan, season=seasons.inherited(tournament.season, plan.starts_at))
    return create(plan, Intent(intent.by, intent.now, intent.reason, key), draft=draft)


def _on_another_day(plan: TournamentPlan, starts_at: datetime) -> TournamentPlan:
    opens_before = recurrence.lead_of(plan.opens_at, plan.starts_at, plan.time_zone)
    closes_before = recurrence.lead_of(plan.closes_at, plan.starts_at, plan.time_zone)
    times = recurrence.entry_times(starts_at, plan.time_zone, opens_before, closes_before)
    return replace(plan, starts_at=starts_at, **times)


def edit(
    tournament: Tournament, intent: Intent, plan: TournamentPlan, *, move_later_editions: bool = False
) -> Act | None:
    """Give it these settings: start from `plans.plan_of(tournament)`. Once it has started, few can still change."""

    def deed(act: Act) -> bool:
        before, wanted = plans.plan_of(tournament), plans.checked(plan)
        changed = [name for name in plans.PLAN_FIELDS if getattr(before, name) != getattr(wanted, name)]
        moves_schedule = move_later_editions and _is_off_schedule(tournament, wanted)
        if moves_schedule and "repeat" not in changed:
            changed.append("repeat")  # which counts the later editions from this one's start
        if not changed:
            return False
        _check_changeable(tournament, wanted, changed)
        if "season" in changed:
            _check_change_of_season(tournament, wanted, intent)
        for name, value in plans.columns_of(wanted).items():
            setattr(tournament, name, value)
        if "stages" in changed:
            households.check_field(tournament)
        act.details = {"changed": changed}
        if tournament.is_coming:
            editions.follow_settings(tournament, wanted, changed)
            _follow_edit_before_start(tournament, changed, act)
        else:
            _follow_edit_after_start(tournament, act.made_at)
        return True

    particulars = [plan, "move_later_editions"] if move_later_editions else [plan]
    return log.perform(tournament, intent, ActKind.EDIT, deed, *particulars)


def amend(
    tournament: Tournament,
    intent: Intent,
    change: Callable[[TournamentPlan], TournamentPlan],
    *,
    move_later_editions: bool = False,
) -> Act | None:
    """Change some settings. `change` is given them as they stand under the lock, so no other change is undone."""
    with changing(tournament, intent.now):
        plan = change(plans.plan_of(tournament))
        return edit(tournament, intent, plan, move_later_editions=move_later_editions)


def _is_off_schedule(tournament: Tournament, wanted: TournamentPlan) -> bool:
    schedule = tournament.recurrence
    return schedule is not None and bool(wanted.repeat) and schedule.latest_start != wanted.starts_at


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


def _check_changeable(tournament: Tournament, wanted: TournamentPlan, changed: list[str]) -> None:
    fixed = [name for name in changed if name not in plans.CHANGEABLE_AFTER_THE_START]
    if fixed and not tournament.is_coming:
        detail = _("These settings cannot change once a tournament has started: %(names)s.")
        raise Refusal(409, "already_started", detail % {"names": ", ".join(fixed)})
    if {"starts_at", "repeat", "repeat_until"}.intersection(changed):
        plans.check_repeat_until(wanted)
    if "mode" in changed:
        _check_entrants_suit_mode(tournament, wanted)
    if "capacity" in changed and wanted.capacity:
        entered = tournament.entries.entered().count()
        if wanted.capacity < entered:
            detail = _("%(count)d players already have a place. Allow at least that many, or withdraw some first.")
            raise Refusal(422, "invalid_tournament", detail % {"count": entered}, field="capacity")


def _check_change_of_season(tournament: Tournament, wanted: TournamentPlan, intent: Intent) -> None:
    if tournament.season:
        seasons.check_not_over(tournament.season, "season")
    if wanted.season is not None:
        seasons.check_may_join(intent.by, wanted.season)


def _check_entrants_suit_mode(tournament: Tournament, wanted: TournamentPlan) -> None:
    kinds = set(tournament.entries.holding().values_list("player__kind", flat=True))
    if wanted.mode == Mode.IN_PERSON and Kind.HOUSE in kinds:
        detail = _("House bots cannot play in person. Withdraw them first.")
        raise Refusal(422, "invalid_tournament", detail, field="mode")
    if wanted.mode == Mode.ONLINE and Kind.GUEST in kinds:
        raise Refusal(422, "invalid_tournament", _("Guests cannot play online. Withdraw them first."), field="mode")


def _follow_edit_after_start(tournament: Tournament, now: datetime) -> None:
    waiting = tournament.status == Status.RUNNING and tournament.rounds.filter(status=RoundStatus.DRAFT).exists()
    if waiting and not tournament.review_rounds:
        tournament.rounds.filter(status=RoundStatus.DRAFT).update(publishes_at=now)
        rounds.advance(tournament, now, held_up=True)
    elif tournament.has_duplicate_stage:  # without late entry, it may have nobody left to wait for
        rounds.advance(tournament, now)


def _follow_edit_before_start(tournament: Tournament, changed: list[str], act: Act) -> None:
    now, ends_by = act.made_at, tournament.ends_by
    places.promote(tournament, now)
    round_limits.estimate_end(tournament)
    if {"starts_at", "check_in"}.intersection(changed):
        tournament.check_in_announced = False
    if "starts_at" in changed:
        plans.check_not_past(tournament.starts_at, now)
        _clear_stale_check_ins(tournament)
        notices.start_moved(tournament, act.pk, now)
    elif tournament.ends_by and tournament.ends_by != ends_by:
        notices.end_moved(tournament, act.pk, now)


def _clear_stale_check_ins(tournament: Tournament) -> None:
    """A check-in outlasts a short delay: it holds for twice the time that check-in is open."""
    oldest = tournament.starts_at - 2 * timedelta(seconds=tournament.check_in or 0)
    stale = tournament.entries.filter(checked_in_at__lt=oldest).exclude(player__kind=Kind.HOUSE)
    stale.update(checked_in_at=None)
