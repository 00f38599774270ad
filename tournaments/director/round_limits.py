"""Round limits, and the promise of `ends_by`.

`ends_by` is the start plus the limit of every round that may be played. The moments that pass between rounds are taken
from the rounds themselves, so they never add up to a later end. An event in person promises no end.
"""

from datetime import datetime, timedelta

from games.catalogue import rules_of
from tournaments import formats, log, notices
from tournaments.models import Act, ActKind, Tournament
from tournaments.policy import durations

CLOSING = timedelta(seconds=3)  # for the referee to stop the last tables, and the director to give out the places
LEAST_SHARE = 0.25  # of its limit: rather than start a round with less, move `ends_by`
LEAST_REVIEW = timedelta(hours=1)
WORTH_TELLING = timedelta(minutes=5)


def estimate_end(tournament: Tournament) -> None:
    """`ends_by` before the start: for a full field or, with no capacity, for those entered so far."""
    stages, tournament.ends_by = tournament.stage_settings, None
    if tournament.in_person or not all(stage.round_limit for stage in stages):
        return
    players = tournament.capacity or tournament.entries.entered().count()
    if not tournament.capacity:
        players = max(players, tournament.min_players, tournament.fill_to or 0, *(one.cut or 0 for one in stages))
        players += -players % 250 if players > 250 else 0  # a large bracket is not planned anew for each entrant
    run = durations.longest_run(stages, players, rules_of(tournament.game).min_seats)
    tournament.ends_by = tournament.starts_at + run if run else None


def promise_end(tournament: Tournament, players: int, now: datetime) -> None:
    """Set `ends_by` at the start, when the number of players is known."""
    run = durations.longest_run(tournament.stage_settings, players, rules_of(tournament.game).min_seats)
    if run is None or tournament.in_person:
        return
    late = now - tournament.starts_at
    on_time = timedelta() <= late <= min(WORTH_TELLING, run / 4)
    tournament.ends_by = (tournament.starts_at if on_time else now) + run
    if late > WORTH_TELLING:
        notices.end_moved(tournament, _log_delay(tournament, late, now).pk, now)


def round_end(tournament: Tournament, event: formats.Event, stage: int, now: datetime, full: bool) -> datetime | None:
    """The limit of the round that follows `event`'s. `full`: an organiser held it up, so it is not cut short."""
    if tournament.day and tournament.ends_by:  # midnight, however late its first player came
        return tournament.ends_by - CLOSING
    seconds = event.stages[stage].round_limit
    if seconds is None:
        return None
    limit, needed = timedelta(seconds=seconds), _needed(event, stage)
    if tournament.ends_by is None or needed is None:
        return now + limit
    closing = min(CLOSING, needed / 2, (tournament.ends_by - (tournament.started_at or now)) / 4)
    share = (tournament.ends_by - closing - now) / needed
    shortfall = now + needed - tournament.ends_by
    if share < LEAST_SHARE or (full and shortfall > min(WORTH_TELLING, needed / 4)):
        delay_end(tournament, shortfall, now)
        share = (needed - closing) / needed
    return now + limit * min(1, share)


def review_end(tournament: Tournament, event: formats.Event, stage: int, now: datetime) -> datetime | None:
    """The time at which a forgotten draft starts by itself: when the remaining rounds have half their time left."""
    needed = _needed(event, stage)
    if tournament.ends_by is None or needed is None:
        return None
    return max(now + LEAST_REVIEW, tournament.ends_by - needed / 2)


def move_end(tournament: Tournament, by: timedelta, act_id: int, now: datetime, *, tell: bool) -> None:
    if tournament.ends_by is None:
        return
    tournament.ends_by += by
    if tell:
        notices.end_moved(tournament, act_id, now)


def follow_schedule(tournament: Tournament, event: formats.Event, change: timedelta, now: datetime) -> None:
    """After rounds were added or dropped: move `ends_by` by their limits, but leave the others their time."""
    needed = durations.time_for(event.stages, formats.rounds_left(event))
    if tournament.ends_by is None or needed is None:
        return
    played = tournament.rounds.running().first()
    round_over_by = played.last_limit() if played else None
    earliest = min(tournament.ends_by, max(now, round_over_by or now) + needed + CLOSING)
    tournament.ends_by = max(tournament.ends_by + change, earliest)
    draft = tournament.rounds.draft()
    if draft and draft.publishes_at:
        draft.publishes_at = review_end(tournament, event, draft.stage, now)
        draft.save(update_fields=["publishes_at"])


def delay_end(tournament: Tournament, delay: timedelta, now: datetime) -> None:
    """Move `ends_by`, with a line of its own in the log."""
    if tournament.ends_by is not None:
        move_end(tournament, delay, _log_delay(tournament, delay, now).pk, now, tell=delay > WORTH_TELLING)


def _log_delay(tournament: Tournament, delay: timedelta, now: datetime) -> Act:
    return log.record(tournament, ActKind.DELAY, now, details={"seconds": round(delay.total_seconds())})


def _needed(event: formats.Event, stage: int) -> timedelta | None:
    if not all(one.round_limit for one in event.stages):
        return None
    left = [0 if index < stage else count for index, count in enumerate(formats.rounds_left(event))]
    left[stage] = max(1, left[stage])
    return durations.time_for(event.stages, left)
