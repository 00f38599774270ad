"""Where the tables of an event in person stand: their time, their reports and their disputes."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import QuerySet

from games.models import Dispute
from games.models import Status as MatchStatus
from games.play import reports
from tournaments.models import Fixture, Round, Table, Tournament
from tournaments.queries import open_matches


@dataclass(frozen=True)
class OpenSheet:
    """A match that has no result yet."""

    fixture: Fixture
    is_reported: bool
    reports_differ: bool
    is_overdue: bool


def time_left(tournament: Tournament, played: Round, now: datetime, table: Table | None = None) -> timedelta | None:
    """For the round, or for one table, whose own pauses add to it. Negative once the limit has passed."""
    if played.ends_at is None:
        return None
    left = played.ends_at - (tournament.paused_at or now)
    if table is None:
        return left
    left += timedelta(seconds=table.extra_seconds)
    if table.paused_at:
        left += max(timedelta(), (tournament.paused_at or now) - table.paused_at)
    return left


def open_sheets(tournament: Tournament, now: datetime) -> list[OpenSheet]:
    """In the order of their tables."""
    fixtures = open_matches.open_fixtures(tournament).select_related("table", "round", "match")
    fixtures = fixtures.prefetch_related("match__reports", "match__seats").order_by("table__number", "number")
    sheets = []
    for fixture in fixtures:
        sent = list(fixture.match.reports.all())
        left = time_left(tournament, fixture.round, now, fixture.table)
        differ = reports.disagree(sent, list(fixture.match.seats.all()))
        sheets.append(OpenSheet(fixture, bool(sent), differ, left is not None and left < timedelta()))
    return sheets


def open_disputes(tournaments: QuerySet[Tournament]) -> QuerySet[Dispute]:
    unsettled = Dispute.objects.filter(settled_at=None, match__status=MatchStatus.FINISHED)
    theirs = unsettled.filter(match__fixture__round__tournament__in=tournaments)
    return theirs.select_related("by", "match__fixture__table", "match__fixture__round__tournament")
