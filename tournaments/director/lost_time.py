"""Giving a tournament back the time that an outage took. The caller holds its lock."""

from datetime import datetime, timedelta

from django.db.models import F, Max, QuerySet

from games.models import LiveMatch
from tournaments import log, notices
from tournaments.director import round_limits
from tournaments.models import ActKind, Note, RoundStatus, Status, Table, Tournament
from tournaments.policy import plans
from tournaments.queries import duplicates


def take_notes(notes: QuerySet[Note]) -> timedelta:
    """Delete these notes. Gives the time that they say was lost."""
    lost_by_note = dict(notes.values_list("pk", "lost")[:10_000])
    Note.objects.filter(pk__in=list(lost_by_note)).delete()
    return timedelta(seconds=sum(lost_by_note.values()))


def give_back(tournament: Tournament, lost: timedelta, now: datetime) -> None:
    if tournament.status == Status.REGISTRATION:
        _postpone_start(tournament, lost, now)
    elif tournament.status == Status.RUNNING:
        _lengthen_round(tournament, lost, now)
        _shorten_pauses(tournament, lost, now)


def _postpone_start(tournament: Tournament, lost: timedelta, now: datetime) -> None:
    """Keep check-in open for at least as long as the outage blocked it. A start further off does not move."""
    if (opens_at := tournament.check_in_opens_at) is None:
        return
    out_of_reach = min(now, tournament.starts_at) - max(now - lost, opens_at)
    delay = now + out_of_reach - tournament.starts_at
    if min(out_of_reach, delay) <= timedelta():
        return
    moved = plans.moved_to(plans.plan_of(tournament), tournament.starts_at + delay)
    tournament.starts_at, tournament.opens_at, tournament.closes_at = moved.starts_at, moved.opens_at, moved.closes_at
    round_limits.estimate_end(tournament)
    act = log.record(tournament, ActKind.OUTAGE, now, details={"seconds": round(delay.total_seconds()), "start": True})
    if delay > round_limits.WORTH_TELLING:
        tournament.check_in_announced = False
        notices.start_moved(tournament, act.pk, now)


def _lengthen_round(tournament: Tournament, lost: timedelta, now: datetime) -> None:
    """The matches have had the time back already; the round and `ends_by` follow them."""
    if played := tournament.rounds.running().first():
        round_end = F("ends_at") - F("match__fixture__table__extra_seconds")
        live = LiveMatch.objects.filter(match__fixture__round__in=played.together())
        limit = live.aggregate(last=Max(round_end))["last"]
        if played.ends_at and limit:
            played.move_limit(timedelta(seconds=limit - played.ends_at.timestamp()))
        elif duplicates.waits_for_late_entrants(tournament) and lost > timedelta():
            played.move_limit(lost)
    for draft in tournament.rounds.filter(status=RoundStatus.DRAFT):
        if draft.publishes_at:
            draft.publishes_at += lost
            draft.save(update_fields=["publishes_at"])
    if tournament.ends_by and lost > timedelta():  # a system clock that was set back brings no date forward
        act = log.record(tournament, ActKind.OUTAGE, now, details={"seconds": round(lost.total_seconds())})
        round_limits.move_end(tournament, lost, act.pk, now, tell=lost > round_limits.WORTH_TELLING)


def _shorten_pauses(tournament: Tournament, lost: timedelta, now: datetime) -> None:
    """An outage does not count as part of a pause, or resuming would give the same time back again."""
    if tournament.paused_at and tournament.paused_at <= now - lost:
        tournament.paused_at += lost
    tables = Table.objects.filter(round__in=tournament.rounds.running(), paused_at__lte=now - lost)
    tables.update(paused_at=F("paused_at") + lost)
