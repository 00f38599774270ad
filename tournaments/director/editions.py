"""Storing a new tournament, keeping the schedule of one that repeats, and opening its next edition."""

from collections.abc import Collection
from datetime import datetime

from django.db.models import Q
from msgspec.structs import replace

from accounts.models import Kind, User
from foundation.jobs.hints import hint
from tournaments import log, notices
from tournaments.director import places, regulars, round_limits
from tournaments.locking import DIRECTOR, changing, next_wake
from tournaments.models import ActKind, EntryStatus, Invitation, Recurrence, Status, Tournament
from tournaments.policy import admission, plans, recurrence, seasons
from tournaments.policy.plans import TournamentPlan


def store_new(
    plan: TournamentPlan, organiser: User, now: datetime, *, draft: bool, after: Tournament | None = None
) -> Tournament:
    """`after` is the edition that it follows, if any."""
    status = Status.DRAFT if draft else Status.REGISTRATION
    tournament = Tournament(**plans.columns_of(plan), organiser=organiser, status=status, private=draft, created_at=now)
    if after and after.edition:
        tournament.recurrence, tournament.edition = after.recurrence, after.edition + 1
    else:
        follow_settings(tournament, plan, plans.PLAN_FIELDS)
    round_limits.estimate_end(tournament)
    tournament.wake_at = next_wake(tournament)
    tournament.save(force_insert=True)
    hint(DIRECTOR)
    return tournament


def follow_settings(tournament: Tournament, plan: TournamentPlan, changed: Collection[str]) -> None:
    """Bring the schedule into line with a tournament that has yet to start. The caller saves the tournament.

    A new start is for this edition alone, unless it is still a draft or the way that it repeats changes too.
    """
    schedule = tournament.recurrence
    if schedule is None:
        if not plan.repeat and not plan.repeat_until:
            return
        schedule, tournament.edition = Recurrence(), 1
    is_new = tournament.recurrence is None
    starts_afresh = is_new or tournament.private or "repeat" in changed or "time_zone" in changed
    if starts_afresh:
        schedule.first_start = schedule.latest_start = plan.starts_at
    if starts_afresh or _is_for_every_edition("opens_at", changed):
        schedule.opens_before = recurrence.lead_of(plan.opens_at, plan.starts_at, plan.time_zone)
    if starts_afresh or _is_for_every_edition("closes_at", changed):
        schedule.closes_before = recurrence.lead_of(plan.closes_at, plan.starts_at, plan.time_zone)
    for name, value in plans.settings_for(Recurrence, plan).items():
        setattr(schedule, name, value)
    schedule.save()
    tournament.recurrence = schedule


def _is_for_every_edition(name: str, changed: Collection[str]) -> bool:
    """Whether a new entry time is for later editions too. It is not if it only moved with this start."""
    return name in changed and "starts_at" not in changed


def stop_repeating(tournament: Tournament) -> None:
    """An edition that is already open goes ahead, and is the last."""
    if schedule := tournament.recurrence:
        schedule.repeat = ""
        schedule.save(update_fields=["repeat"])


def schedule_next(tournament: Tournament, now: datetime) -> None:
    """Open the next edition, when this one starts or is cancelled. The caller holds its lock."""
    schedule = tournament.recurrence
    if schedule is None or not schedule.repeat or tournament.later_editions().exists():
        return
    if tournament.private or not tournament.organiser.can_organise:
        return
    zone, starts_at = tournament.time_zone, recurrence.start_after(tournament, now)
    if starts_at is None:
        return
    schedule.latest_start = starts_at
    schedule.save(update_fields=["latest_start"])
    times = recurrence.entry_times(starts_at, zone, schedule.opens_before, schedule.closes_before)
    if times["opens_at"] and times["opens_at"] >= (times["closes_at"] or starts_at):
        times["opens_at"] = None  # the two were set for different editions, and no longer fit
    season = seasons.inherited(tournament.season, starts_at)
    plan = replace(plans.plan_of(tournament), starts_at=starts_at, season=season, **times)
    following = store_new(plan, tournament.organiser, now, draft=False, after=tournament)
    log.record(following, ActKind.CREATE, now)
    if following.invitation_only:
        _invite_again(tournament, following, now)
    if schedule.regulars.exists():
        with changing(following, now):
            regulars.enter_in(following, now)


def _invite_again(last: Tournament, following: Tournament, now: datetime) -> None:
    """Everyone who was in the last edition or invited to it, unless they declined or were put out."""
    put_out = Q(status=EntryStatus.DISQUALIFIED) | Q(status=EntryStatus.WITHDRAWN, removed=True)
    welcome = last.entries.filter(~put_out, player__is_active=True).exclude(player__kind__in=[Kind.HOUSE, Kind.GUEST])
    welcome = welcome.select_related("player")
    players = [entry.player for entry in welcome if admission.admits_kind(following, entry.player)]
    places.give(following, players, EntryStatus.INVITED, now)
    # An address that never answers is carried over once, not mailed for ever.
    unanswered = last.invitations.filter(used_by=None, sent_at__gt=last.created_at)
    invitations = [
        Invitation(tournament=following, email=unused.email, name=unused.name, sent_at=now) for unused in unanswered
    ]
    notices.invited_by_mail(following, Invitation.objects.bulk_create(invitations, batch_size=1000), now)
