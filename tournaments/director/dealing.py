"""Starting a round that has been drawn: its limit, its matches and their clocks. The caller holds the lock."""

from datetime import datetime, timedelta

from django.utils import timezone

from games.models import Origin
from games.play.clock_changes import start_clocks_later
from games.setup.start import Terms, start_matches
from tournaments import formats, notices
from tournaments.director import drawing, duplicate, round_limits
from tournaments.models import Fixture, Round, RoundStatus, Table, Tournament
from tournaments.queries import snapshots
from tournaments.queries.snapshots import Snapshot

UNNOTICED = timedelta(seconds=2)  # seating and dealing a huge field take longer, and no player is charged for that


def deal(snapshot: Snapshot, draft: Round, tables: list[Table], now: datetime, held_up: bool) -> None:
    """Start the draft, and any rounds that run at once with it. `held_up`: by an organiser, so the limit is not cut."""
    tournament = snapshot.tournament
    tables = tables + _draw_the_other_rounds(snapshot, draft, tables, now)
    now += _time_taken_since(now)
    ends_at = round_limits.round_end(tournament, snapshot.event, draft.stage, now, held_up)
    draft.together().update(status=RoundStatus.RUNNING, started_at=now, publishes_at=None, ends_at=ends_at)
    draft.refresh_from_db(fields=["status", "started_at", "publishes_at", "ends_at"])
    match_ids = _start_matches(snapshot, draft, tables, now)
    seated = {entry_id: snapshot.entries[entry_id].player for table in tables for entry_id in table.entries}
    resting = [snapshot.entries[entry_id].player for entry_id, _slot in draft.byes if entry_id not in seated]
    notices.round_started(tournament, draft, seated.values(), resting, now)
    if taken := _time_taken_since(now):  # last, since players see their tables only at the commit
        start_clocks_later(match_ids, taken)


def _draw_the_other_rounds(snapshot: Snapshot, draft: Round, tables: list[Table], now: datetime) -> list[Table]:
    """They follow from the draft, so two players who were swapped there change places in every round."""
    _first, *others = formats.starting_together(snapshot.event, snapshots.as_drawn(draft, tables))
    other_tables = []
    for drawn in others:
        _round, its_tables = drawing.store_draft(snapshot, drawn, now)
        other_tables += its_tables
    return other_tables


def _time_taken_since(now: datetime) -> timedelta:
    taken = timezone.now() - now
    return taken if taken > UNNOTICED else timedelta()


def _start_matches(snapshot: Snapshot, played: Round, tables: list[Table], now: datetime) -> list[str]:
    if played.is_duplicate:
        return duplicate.start_round(snapshot.tournament, played, tables, now)
    series = snapshot.event.stages[played.stage].matches_per_table
    fixtures = [
        Fixture(table=table, round=table.round, number=number, entries=order)
        for table in tables
        for number, order in enumerate(formats.rotations(table.entries, series), 1)
    ]
    lineups = [[snapshot.entries[entry_id].player for entry_id in fixture.entries] for fixture in fixtures]
    for fixture, match in zip(fixtures, start_matches(_terms(snapshot.tournament, played), lineups, now), strict=True):
        fixture.match = match
    Fixture.objects.bulk_create(fixtures, batch_size=1000)
    return [fixture.match_id for fixture in fixtures]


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
        hosted=not tournament.in_person,
    )
