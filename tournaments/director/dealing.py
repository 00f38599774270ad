"""Starting a round that has been drawn: its limit, its matches and their clocks. The caller holds the lock."""

from datetime import datetime, timedelta

from django.utils import timezone

from games.models import Origin
from games.play.clock_changes import start_clocks_later
from games.setup.start import Terms, start_matches
from tournaments import formats, notices
from tournaments.director import round_limits
from tournaments.models import Fixture, Round, RoundStatus, Table, Tournament
from tournaments.queries.snapshots import Snapshot

UNNOTICED = timedelta(seconds=2)  # seating and dealing a huge field take longer, and no player is charged for that


def deal(snapshot: Snapshot, draft: Round, tables: list[Table], now: datetime, held_up: bool) -> None:
    """`held_up`: by an organiser, so the round gets its full limit."""
    tournament, now = snapshot.tournament, now + _time_taken_since(now)
    draft.status, draft.started_at, draft.publishes_at = RoundStatus.RUNNING, now, None
    draft.ends_at = round_limits.round_end(tournament, snapshot.event, draft.stage, now, held_up)
    draft.save(update_fields=["status", "started_at", "publishes_at", "ends_at"])
    _start_matches(snapshot, draft, tables, now)
    seated = [snapshot.entries[entry_id].player for table in tables for entry_id in table.entries]
    notices.round_started(tournament, draft, seated, [snapshot.entries[bye[0]].player for bye in draft.byes], now)
    if taken := _time_taken_since(now):  # last, since players see their tables only at the commit
        start_clocks_later(list(draft.fixtures.values_list("pk", flat=True)), taken)


def _time_taken_since(now: datetime) -> timedelta:
    taken = timezone.now() - now
    return taken if taken > UNNOTICED else timedelta()


def _start_matches(snapshot: Snapshot, played: Round, tables: list[Table], now: datetime) -> None:
    series = snapshot.event.stages[played.stage].matches_per_table
    fixtures = [
        Fixture(table=table, round=played, number=number, entries=order)
        for table in tables
        for number, order in enumerate(formats.rotations(table.entries, series), 1)
    ]
    lineups = [[snapshot.entries[entry_id].player for entry_id in fixture.entries] for fixture in fixtures]
    for fixture, match in zip(fixtures, start_matches(_terms(snapshot.tournament, played), lineups, now), strict=True):
        fixture.match = match
    Fixture.objects.bulk_create(fixtures, batch_size=1000)


def _terms(tournament: Tournament, played: Round) -> Terms:
    return Terms(
        tournament.game,
        tournament.options,
        tournament.per_turn,
        tournament.rated,
        origin=Origin.TOURNAMENT,
        allows_rest=tournament.allows_rest,
        allows_orders=tournament.allows_orders,
        ends_at=played.ends_at,
    )
