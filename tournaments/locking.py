"""One lock for each tournament, held by whoever changes it: the director, an organiser or an entrant."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db import transaction
from django.db.models import F

from foundation.db.locks import take_lock
from foundation.jobs.hints import hint
from tournaments.models import RoundStatus, Season, Status, Tournament
from tournaments.queries import duplicates, pause_ends

DIRECTOR = "tournaments.direct"
SEASONS = "tournaments.review_seasons"


@contextmanager
def changing(tournament: Tournament, now: datetime) -> Iterator[None]:
    """Read the tournament afresh, in place, under its lock; afterwards save it and set its timer."""
    with transaction.atomic():
        take_lock(f"tournament:{tournament.pk}")
        tournament.refresh_from_db()
        season_before, status_before = tournament.season_id, tournament.status
        yield
        tournament.version += 1
        tournament.wake_at = next_wake(tournament)
        tournament.save()
        if tournament.wake_at and tournament.wake_at <= now:
            hint(DIRECTOR)
        has_moved_on = (tournament.season_id, tournament.status) != (season_before, status_before)
        if has_moved_on or tournament.status == Status.FINISHED:
            season_changed([season_before, tournament.season_id], now)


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
