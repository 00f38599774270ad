"""One lock for each tournament, held by whoever changes it: the director, an organiser or an entrant."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F

from foundation.db.locks import take_lock
from foundation.jobs.hints import hint
from tournaments import signals
from tournaments.models import PendingRound, RoundStatus, Season, Status, Tournament
from tournaments.queries import duplicates, pause_ends

DIRECTOR = "tournaments.direct"
SEASONS = "tournaments.review_seasons"
TAKE_OVER_AFTER = timedelta(seconds=15)  # the director then goes on with a large round, in case its maker has died

_being_changed: ContextVar[tuple[str, ...]] = ContextVar("being_changed", default=())


@contextmanager
def changing(tournament: Tournament, now: datetime, *, to_cancel: bool = False) -> Iterator[None]:
    """Read the tournament afresh, in place, under its lock; afterwards save it and set its timer.

    A large round takes many transactions. One that is under way is completed first, unless the caller means to cancel,
    and one that the caller calls for is completed afterwards.
    """
    is_nested = tournament.pk in _being_changed.get()  # then the outer block sees to large rounds
    while True:
        with transaction.atomic():
            lock(tournament)
            if is_nested or to_cancel or not has_pending_round(tournament):
                with saving(tournament, now):
                    yield
                break
        signals.round_pending.send(Tournament, tournament=tournament, now=now)
    if not is_nested and has_pending_round(tournament):
        signals.round_pending.send(Tournament, tournament=tournament, now=now)


def lock(tournament: Tournament) -> None:
    take_lock(f"tournament:{tournament.pk}")
    tournament.refresh_from_db()


@contextmanager
def saving(tournament: Tournament, now: datetime) -> Iterator[None]:
    season_before, status_before = tournament.season_id, tournament.status
    token = _being_changed.set((*_being_changed.get(), tournament.pk))
    try:
        yield
    finally:
        _being_changed.reset(token)
    tournament.version += 1
    tournament.wake_at = now + TAKE_OVER_AFTER if has_pending_round(tournament) else next_wake(tournament)
    tournament.save()
    if tournament.wake_at and tournament.wake_at <= now:
        hint(DIRECTOR)
    has_moved_on = (tournament.season_id, tournament.status) != (season_before, status_before)
    if has_moved_on or tournament.status == Status.FINISHED:
        season_changed([season_before, tournament.season_id], now)


def has_pending_round(tournament: Tournament) -> bool:
    return tournament.status == Status.RUNNING and PendingRound.objects.filter(tournament=tournament).exists()


def season_changed(season_ids: Iterable[str | None], now: datetime) -> None:
    """These seasons' tables are to be worked out afresh, and their champions looked at again."""
    for season_id in sorted(set(filter(None, season_ids))):
        Season.objects.filter(pk=season_id).update(version=F("version") + 1, wake_at=now)
        hint(SEASONS)


def next_wake(tournament: Tournament) -> datetime | None:
    """When the director must next look at the tournament. Results need no timer, since each leaves a `Note`."""
    if tournament.status == Status.REGISTRATION:
        check_in = None if tournament.check_in_announced else tournament.check_in_opens_at
        return check_in or tournament.starts_at
    if tournament.status != Status.RUNNING:
        return None
    drafts = tournament.rounds.filter(status=RoundStatus.DRAFT)
    if tournament.paused_at is None and (publishes_at := drafts.values_list("publishes_at", flat=True).first()):
        return publishes_at
    return pause_ends.next_pause_end(tournament) or duplicates.closing_time(tournament)
