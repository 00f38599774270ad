"""Pausing a tournament or one table. The caller holds the tournament's lock.

The two kinds of pause are lifted separately, and a match's clocks and limit stand still while either holds.
"""

from datetime import datetime, timedelta

from django.db.models import Max

from games.models import LiveMatch
from games.play import clock_changes
from tournaments import log, notices
from tournaments.director import round_limits
from tournaments.models import Act, ActKind, Round, Table, Tournament
from tournaments.queries import open_matches, pause_ends


def pause_tournament(tournament: Tournament, now: datetime) -> None:
    tournament.paused_at = now
    clock_changes.pause(open_matches.open_match_ids(tournament), now)


def pause_table(tournament: Tournament, table: Table, now: datetime) -> None:
    table.paused_at = now
    table.save(update_fields=["paused_at"])
    clock_changes.pause(open_matches_at(tournament, table), now)


def resume_tournament(tournament: Tournament, act: Act) -> None:
    """The running round, or the waiting draft, gets the time back. The caller then advances the tournament."""
    assert tournament.paused_at is not None
    now = act.made_at
    length = max(timedelta(), now - tournament.paused_at)
    if tournament.in_person:
        for table in pause_ends.paused_tables(tournament):
            _add_table_time(table, -_overlap(tournament, table, now))  # or it would get this time twice
    tournament.paused_at = None

    # Tables that have their own pause get back the time so far, and are then paused again.
    open_fixtures = open_matches.open_fixtures(tournament)
    still_paused = list(open_fixtures.filter(table__paused_at__isnull=False).values_list("pk", flat=True))
    clock_changes.resume(open_matches.open_match_ids(tournament), now)
    clock_changes.pause(still_paused, now)

    played = tournament.rounds.running().first()
    draft = tournament.rounds.draft()
    if played and played.ends_at:
        played.move_limit(length)
        _move_end(tournament, length + _note_extra_time(played), act)
    elif draft and draft.publishes_at:
        draft.publishes_at += length
        draft.save(update_fields=["publishes_at"])
        _move_end(tournament, length, act)


def resume_table(tournament: Tournament, table: Table, act: Act) -> None:
    """Only this table's limit moves. If that is now the round's latest, `ends_by` makes room for it."""
    if tournament.in_person and table.paused_at:
        _add_table_time(table, act.made_at - table.paused_at - _overlap(tournament, table, act.made_at))
    table.paused_at = None
    table.save(update_fields=["paused_at"])
    if tournament.paused_at is None:
        clock_changes.resume(open_matches_at(tournament, table), act.made_at)
        _move_end(tournament, _note_extra_time(table.round), act)


def end_overdue(tournament: Tournament, now: datetime) -> bool:
    """Lift the pauses that have lasted as long as the round's limit. Says whether the tournament's own was one."""
    if (longest := pause_ends.longest_pause(tournament)) is None:
        return False
    for table in pause_ends.paused_tables(tournament).filter(paused_at__lte=now - longest):
        match_id = table.fixtures.values_list("pk", flat=True)[0]
        act = log.record(tournament, ActKind.RESUME, now, match_id=match_id, details={"overdue": True})
        resume_table(tournament, table, act)
        notices.pause_ended(tournament, act.pk, table, now)
    if tournament.paused_at is None or tournament.paused_at > now - longest:
        return False
    act = log.record(tournament, ActKind.RESUME, now, details={"overdue": True})
    resume_tournament(tournament, act)
    notices.pause_ended(tournament, act.pk, None, now)
    return True


def close_round(tournament: Tournament, played: Round, now: datetime) -> None:
    """Players may move during a pause, so a round can end in one, and after its limit. `ends_by` allows for that."""
    had_paused_tables = played.tables_together().exclude(paused_at=None).update(paused_at=None)
    if (had_paused_tables or tournament.paused_at) and (limit := played.last_limit()) and limit < now:
        round_limits.delay_end(tournament, now - limit, now)


def open_matches_at(tournament: Tournament, table: Table) -> list[str]:
    return list(open_matches.open_fixtures(tournament).filter(table=table).values_list("pk", flat=True))


def _overlap(tournament: Tournament, table: Table, now: datetime) -> timedelta:
    """For how long the table's own pause and the tournament's have both held."""
    if tournament.paused_at is None or table.paused_at is None:
        return timedelta()
    return now - max(tournament.paused_at, table.paused_at)


def _add_table_time(table: Table, length: timedelta) -> None:
    """With real cards no match has a clock, so the table keeps the count."""
    table.extra_seconds += length.total_seconds()
    table.save(update_fields=["extra_seconds"])


def _note_extra_time(played: Round) -> timedelta:
    """Store how far each table's limit is past the round's. Says by how much the latest limit has grown."""
    if played.ends_at is None:
        return timedelta()
    before = played.extra_time()
    round_end = played.ends_at.timestamp()
    later = LiveMatch.objects.filter(match__fixture__round__in=played.together(), ends_at__gt=round_end + 0.001)
    for table_id, limit in later.order_by().values_list("match__fixture__table").annotate(Max("ends_at")):
        Table.objects.filter(pk=table_id).update(extra_seconds=limit - round_end)
    return played.extra_time() - before


def _move_end(tournament: Tournament, by: timedelta, act: Act) -> None:
    round_limits.move_end(tournament, by, act.pk, act.made_at, tell=by > round_limits.WORTH_TELLING)
