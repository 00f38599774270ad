"""Drawing the next round, and storing it as a draft.

The director works a round out before it takes the tournament's lock. Equal events give equal rounds, so the answer is
remembered, and used under the lock if nothing has changed meanwhile. A large round is left to `large_rounds`.
"""

from datetime import datetime
from functools import lru_cache

import msgspec

from tournaments import formats
from tournaments.models import Round, Status, Table, Tournament
from tournaments.queries import duplicates, open_matches, snapshots
from tournaments.queries.snapshots import Snapshot

LARGE_FIELD = 32  # entrants; up to this many are paired in a moment


def is_large(tournament: Tournament) -> bool:
    return tournament.entries.exclude(seed=None).count() > LARGE_FIELD


@lru_cache(maxsize=2)
def next_round(event: formats.Event) -> formats.Round | formats.Over:
    return formats.next_round(event)


def prepare_next_round(tournament: Tournament) -> None:
    """Does nothing unless a small round is due to be drawn."""
    if tournament.status != Status.RUNNING or tournament.paused_at:
        return
    if open_matches.open_fixtures(tournament).exists() or tournament.rounds.draft():
        return
    if duplicates.waits_for_late_entrants(tournament) or is_large(tournament):
        return
    event = snapshots.load(tournament).event
    if not event.has_open_table:  # unless somebody else has just drawn it
        next_round(event)


def prepare_first_round(tournament: Tournament) -> None:
    """The seeds are not known yet. But a league's schedule, which is the slow part, needs only the head count."""
    first = tournament.stage_settings[0]
    if tournament.is_coming and first.format == "league":
        players = max(tournament.entries.entered().count(), tournament.fill_to or 0)
        formats.prepare_schedules(first, min(players, first.cut or players))


def store_draft(
    snapshot: Snapshot, drawn: formats.Round, now: datetime, publishes_at: datetime | None = None
) -> tuple[Round, list[Table]]:
    draft = snapshot.tournament.rounds.create(
        stage=drawn.stage,
        number=drawn.number,
        field=drawn.field,
        absent=drawn.absent,
        byes=[[bye.player, bye.slot] for bye in drawn.byes],
        drawn_at=now,
        publishes_at=publishes_at,
    )
    tables = [_table(snapshot, draft, number, table) for number, table in enumerate(drawn.tables, 1)]
    return draft, Table.objects.bulk_create(tables, batch_size=1000)


def _table(snapshot: Snapshot, draft: Round, number: int, table: formats.Pairing) -> Table:
    return Table(
        round=draft,
        number=number,
        slot=table.slot,
        entries=list(table.players),
        players=[snapshot.entries[entry_id].player_id for entry_id in table.players],
        advance=table.advance,
        reasons=msgspec.to_builtins(table.reasons),
    )
