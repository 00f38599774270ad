"""One round after another: closing it, drawing the next, and finishing. The caller holds the tournament's lock."""

from datetime import datetime

from msgspec.structs import replace

from foundation.db import sql
from tournaments import formats, log, notices
from tournaments.director import dealing, drawing, duplicate, forecasts, forfeits, pauses, round_limits
from tournaments.models import (
    HOLDING,
    ActKind,
    Ending,
    EntryStatus,
    PendingRound,
    Round,
    RoundStatus,
    Status,
    Table,
    Tournament,
)
from tournaments.queries import open_matches, snapshots
from tournaments.queries.snapshots import Snapshot


def advance(tournament: Tournament, now: datetime, *, held_up: bool = False) -> None:
    """Close the round if its tables are over, and go on to the next or to the end. Calling it again does nothing."""
    if tournament.status != Status.RUNNING:
        return
    forecasts.ask(tournament, now)
    if duplicate.keep_open(tournament, now) or open_matches.open_fixtures(tournament).exists():
        return
    if played := tournament.rounds.running().first():
        pauses.close_round(tournament, played, now)
        played.together().update(status=RoundStatus.FINISHED, finished_at=now)
    duplicate.publish_deals(tournament)
    if tournament.paused_at or tournament.rounds.draft():
        return
    drop_closed_accounts(tournament, now)
    if drawing.is_large(tournament):
        _put_off(tournament, draw=True, publish=not tournament.review_rounds, held_up=held_up)
        return
    snapshot = snapshots.load(tournament)
    stored = store(snapshot, drawing.next_round(snapshot.event), now)
    if stored and not tournament.review_rounds:
        dealing.deal(snapshot, *stored, now, held_up)


def publish_if_overdue(tournament: Tournament, now: datetime) -> None:
    """Only the director's sweep may call this, since it first gives back the time that an outage took."""
    draft = tournament.rounds.draft()
    if draft and draft.publishes_at and draft.publishes_at <= now and not tournament.paused_at:
        log.record(tournament, ActKind.PUBLISH, now, details=draft.position)
        publish(tournament, now, held_up=False)


def publish(tournament: Tournament, now: datetime, *, held_up: bool) -> None:
    """Start the draft."""
    if drop_closed_accounts(tournament, now):
        redraw_draft(tournament, now)
    if drawing.is_large(tournament) and tournament.rounds.draft():
        _put_off(tournament, publish=True, held_up=held_up)
        return
    snapshot = snapshots.load(tournament)
    if snapshot.draft:
        dealing.deal(snapshot, snapshot.draft, snapshot.tables[snapshot.draft.pk], now, held_up)


def redraw_draft(tournament: Tournament, now: datetime) -> None:
    """After a change to the field or the standings, a draft is drawn afresh. Its swaps are lost; the log says so."""
    draft = tournament.rounds.draft()
    if draft is None:
        return
    log.record(tournament, ActKind.REDRAW, now, details=draft.position)
    drop_closed_accounts(tournament, now)
    if drawing.is_large(tournament):
        _put_off(tournament, draw=True)
        return
    snapshot = snapshots.load(tournament)
    store(snapshot, drawing.next_round(snapshot.event), now)


def drop_closed_accounts(tournament: Tournament, now: datetime) -> bool:
    """Closed and banned accounts leave the tournament, and the log says why. Says whether any had a place."""
    staying = [*HOLDING, EntryStatus.INVITED]
    closed = list(tournament.entries.filter(status__in=staying, player__is_active=False).select_related("player"))
    if not closed:
        return False
    tournament.entries.filter(pk__in=[entry.pk for entry in closed]).update(status=EntryStatus.WITHDRAWN)
    forfeits.forfeit_seats(tournament, [entry.player for entry in closed], now)
    for entry in closed:
        if entry.status != EntryStatus.INVITED:  # who was invited is private
            cause = "closed" if entry.player.closed_at else "banned"
            tournament.entries.filter(pk=entry.pk).update(banned=cause == "banned")
            log.record(tournament, ActKind.REMOVE, now, player=entry.player, details={"account": cause})
    return any(entry.status == EntryStatus.ENTERED for entry in closed)


def after_change(tournament: Tournament, now: datetime, *, held_up: bool = False) -> None:
    """Update everything that depends on the field and the standings, after either has changed."""
    if tournament.is_coming:
        round_limits.estimate_end(tournament)
    elif tournament.status == Status.FINISHED:
        _give_places(snapshots.load(tournament).event)
    else:
        redraw_draft(tournament, now)
        advance(tournament, now, held_up=held_up)


def store(snapshot: Snapshot, drawn: formats.Round | formats.Over, now: datetime) -> tuple[Round, list[Table]] | None:
    """Store the next round as the draft, in place of any other. With no next round, finish the tournament."""
    tournament = snapshot.tournament
    replaced = tournament.rounds.draft()
    if replaced:
        replaced.delete()
    if isinstance(drawn, formats.Over):
        _finish(snapshot, Ending.COMPLETED if drawn.reason == "completed" else Ending.TOO_FEW_LEFT, now)
        return None
    publishes_at = None
    if replaced and replaced.publishes_at:
        publishes_at = replaced.publishes_at
    elif tournament.review_rounds:
        publishes_at = round_limits.review_end(tournament, snapshot.event, drawn.stage, now)
    draft, tables = drawing.store_draft(snapshot, drawn, now, publishes_at)
    if tournament.review_rounds and not replaced:
        notices.draft_ready(tournament, draft, now)
    return draft, tables


def _put_off(tournament: Tournament, *, draw: bool = False, publish: bool = False, held_up: bool = False) -> None:
    """Leave the work to `large_rounds`, which does it as soon as the caller releases the lock."""
    pending, _is_new = PendingRound.objects.get_or_create(tournament=tournament)
    pending.must_draw |= draw
    pending.must_publish |= publish
    pending.held_up |= held_up
    pending.save()


def _finish(snapshot: Snapshot, ending: Ending, now: datetime) -> None:
    tournament = snapshot.tournament
    tournament.status, tournament.ending, tournament.finished_at = Status.FINISHED, ending, now
    tournament.paused_at = None
    tournament.invitations.all().delete()  # strangers' addresses are kept no longer than needed
    _give_places(replace(snapshot.event, is_finished=True))  # as the standings will be read from now on
    notices.finished(tournament, now)


def _give_places(event: formats.Event) -> None:
    places = [{"id": row.player, "place": row.rank, "points": row.points} for row in formats.standings(event)]
    sql.update("tournaments_entry", places)
