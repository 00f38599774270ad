"""Starting a round that has been drawn: its limit, its matches and their clocks. The caller holds the lock."""

from datetime import datetime, timedelta

from django.utils import timezone

from accounts.models import User
from games.clocks import deadlines, outages
from games.models import Origin
from games.play.clock_changes import start_clocks_later
from games.setup.start import Terms, start_matches
from tournaments import formats, notices
from tournaments.director import drawing, duplicate, round_limits
from tournaments.models import Fixture, PendingRound, Round, RoundStatus, Table, Tournament
from tournaments.queries import snapshots
from tournaments.queries.snapshots import Snapshot

MATCHES_AT_ONCE = 50  # in one transaction, though a table's series is never split
UNNOTICED = timedelta(seconds=2)  # seating and dealing a huge field take longer, and no player is charged for that


def deal(snapshot: Snapshot, draft: Round, tables: list[Table], now: datetime, held_up: bool) -> None:
    """Start the draft, and any rounds that run at once with it. `held_up`: by an organiser, so the limit is not cut."""
    others = other_rounds(snapshot, draft, tables)
    for drawn in others:
        drawing.store_draft(snapshot, drawn, now)
    open_round(snapshot, draft, others, now, held_up)


def other_rounds(snapshot: Snapshot, draft: Round, tables: list[Table]) -> list[formats.Round]:
    """They follow from the draft, so two players who were swapped there change places in every round."""
    return formats.starting_together(snapshot.event, snapshots.as_drawn(draft, tables))[1:]


def open_round(snapshot: Snapshot, draft: Round, others: list[formats.Round], now: datetime, held_up: bool) -> None:
    """Set the round running, and deal its first tables. `others` run at once with it, and are stored already."""
    tournament = snapshot.tournament
    now += _time_taken_since(now)
    ends_at = round_limits.round_end(tournament, snapshot.event, draft.stage, now, held_up)
    draft.together().update(status=RoundStatus.RUNNING, started_at=now, publishes_at=None, ends_at=ends_at)
    draft.refresh_from_db(fields=["status", "started_at", "publishes_at", "ends_at"])
    if draft.is_duplicate:
        duplicate.fill_pools(tournament, draft)
    seated_later = {entry_id for drawn in others for table in drawn.tables for entry_id in table.players}
    resting = [snapshot.entries[entry_id].player for entry_id, _slot in draft.byes if entry_id not in seated_later]
    notices.round_started(tournament, draft, [], resting, now)
    deal_next_tables(tournament, draft, PendingRound(tournament=tournament, dealt_at=now), now)


def deal_next_tables(tournament: Tournament, played: Round, pending: PendingRound, now: datetime) -> None:
    """`pending` is stored if tables are left over, and deleted if none is."""
    assert pending.dealt_at is not None
    most = max(1, MATCHES_AT_ONCE // tournament.stage_settings[played.stage].matches_per_table)
    waiting = list(played.tables_together().filter(pk__gt=pending.last_table).order_by("pk")[: most + 1])
    tables = waiting[:most]
    seated = _players_at(tournament, tables)
    if played.is_duplicate:
        match_ids = duplicate.start_tables(tournament, played, tables, pending.dealt_at, pending.shuffle)
    else:
        match_ids = _start_matches(tournament, played, tables, seated, pending.dealt_at)
    notices.round_started(tournament, played, seated.values(), [], now)
    _start_clocks_now(match_ids, pending.dealt_at, now)  # last, since players see their tables only at the commit
    if len(waiting) > most:
        pending.last_table = tables[-1].pk
        pending.save()
    else:
        PendingRound.objects.filter(tournament=tournament).delete()


def _time_taken_since(now: datetime) -> timedelta:
    taken = timezone.now() - now
    return taken if taken > UNNOTICED else timedelta()


def _start_clocks_now(match_ids: list[str], dealt_at: datetime, now: datetime) -> None:
    now = max(now, timezone.now())
    if now - dealt_at <= UNNOTICED:
        return
    # The time of an outage that has just ended is about to be given back to these clocks too.
    now = min(now, deadlines.moment(outages.clock_time(now)))
    if now > dealt_at:
        start_clocks_later(match_ids, now - dealt_at)


def _players_at(tournament: Tournament, tables: list[Table]) -> dict[int, User]:
    """By entry id."""
    entry_ids = [entry_id for table in tables for entry_id in table.entries]
    return {entry.pk: entry.player for entry in tournament.entries.filter(pk__in=entry_ids).select_related("player")}


def _start_matches(
    tournament: Tournament, played: Round, tables: list[Table], seated: dict[int, User], now: datetime
) -> list[str]:
    series = tournament.stage_settings[played.stage].matches_per_table
    fixtures, lineups = [], []
    for table in tables:
        for number, order in enumerate(formats.rotations(table.entries, series), 1):
            fixtures.append(Fixture(table=table, round_id=table.round_id, number=number, entries=order))
            lineups.append([seated[entry_id] for entry_id in order])
    for fixture, match in zip(fixtures, start_matches(_terms(tournament, played), lineups, now), strict=True):
        fixture.match = match
    Fixture.objects.bulk_create(fixtures)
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
