"""Finishing a season and naming its champions, and doing so again when one of its results is corrected."""

from datetime import datetime

from django.db import transaction

from accounts.models import User
from foundation.jobs import due
from tournaments import log, season_notices
from tournaments.formats import season_table
from tournaments.locking import changing
from tournaments.models import ActKind, Season, Status, Tournament
from tournaments.queries import seasons


def review_due(now: datetime) -> bool:
    """Says whether more may be due."""
    return due.work_through(Season.objects.all(), lambda pk: review(pk, now), now)


def review(season_id: str, now: datetime) -> None:
    """Harmless at any time. If the season changes meanwhile, nothing is stored and it stays due."""
    season = Season.objects.filter(pk=season_id).first()
    if season is None:
        return
    unchanged = Season.objects.filter(pk=season.pk, version=season.version)
    is_time = season.is_over or (season.ends_at is not None and season.ends_at <= now)
    if not is_time:
        unchanged.update(wake_at=season.ends_at)
    elif seasons.unfinished_events(season).exists():
        unchanged.update(finished_at=None, wake_at=None)
    elif drafts := list(season.events.filter(status=Status.DRAFT)):
        for draft in drafts:  # otherwise opening one later would reopen the season
            drop_coming_event(season, draft, now)
        review(season_id, now)
    else:
        _finish(season, now)


def drop_coming_event(season: Season, event: Tournament, now: datetime, by: User | None = None) -> None:
    with changing(event, now):
        if event.is_coming and event.season_id == season.pk:
            event.season = None
            log.record(event, ActKind.EDIT, now, by=by, details={"changed": ["season"]})


def _finish(season: Season, now: datetime) -> None:
    rows = seasons.table_of(season)
    champions = set(season_table.leaders(rows))
    with transaction.atomic():
        unchanged = Season.objects.filter(pk=season.pk, version=season.version, wake_at__isnull=False)
        if not unchanged.update(finished_at=season.finished_at or now, wake_at=None):
            return
        former = set(season.champions.values_list("pk", flat=True))
        if champions == former:
            return
        season.champions.set(champions)
        if former:
            season_notices.title_corrected(season, former, champions, now)
        else:
            season_notices.finished(season, rows, champions, now)
