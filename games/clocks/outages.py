"""Clocks run only while the site does.

The web process and the clock sweep each leave a pulse every second. A gap in either is an outage, and when it ends
every clock and limit is moved on by its length before any is judged. Until then the clocks stand still.

A system clock that jumps forward looks like an outage. One that is set back moves every clock and limit back with it.
Either way each keeps the time that it had left.
"""

import math
import time
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F

from foundation.db import sql
from foundation.db.locks import take_lock
from games import signals
from games.models import LiveSeat, Pulse

WEB, CLOCKS = "web", "clocks"
LONGEST_GAP = 4.0  # seconds: shorter than the shortest clock
SOON = 3600.0  # a few seconds do not matter to a timer that is further off than this

_LOCK_MATCHES = "SELECT match_id FROM games_livematch WHERE coalesce(wake_at, 0) < %s ORDER BY match_id FOR UPDATE"
_LOCK_SEATS = """
    SELECT id FROM games_liveseat WHERE match_id = ANY(%s) AND coalesce(clock_started, left_at) IS NOT NULL
    ORDER BY id FOR UPDATE
"""
_SHIFT_MATCHES = """
    UPDATE games_livematch
    SET deadline = deadline + %s, ends_at = ends_at + %s, paused_at = paused_at + %s, wake_at = wake_at + %s
    WHERE match_id = ANY(%s)
"""
_SHIFT_SEATS = """
    UPDATE games_liveseat SET clock_started = clock_started + %s, deadline = deadline + %s WHERE id = ANY(%s)
"""
_NOTE = "INSERT INTO games_pulse (part, at) VALUES (%s, %s) ON CONFLICT (part) DO UPDATE SET at = excluded.at"


def note_site_is_up(now: datetime) -> None:
    sql.fetch(_NOTE, [WEB, now.timestamp()])


def is_site_up() -> bool:
    """Whether the site is running. It waits for a pulse, so it may take a few seconds."""
    pulses = Pulse.objects.filter(part=WEB).values_list("at", flat=True)
    if (last := pulses.first()) is None or time.time() - last > LONGEST_GAP:
        return False
    time.sleep(2)
    return pulses.first() != last


def clock_time(now: datetime) -> float:
    """What clocks are started at and charged up to: `now`, unless timers have yet to be moved for a gap or a jump.

    Ask while holding the match, so that the time cannot be given back in between.
    """
    if (swept_at := _swept_at()) is None:
        return now.timestamp()
    return min(now.timestamp() + _set_back_since(swept_at, now), swept_at + LONGEST_GAP)


def set_back_by(now: datetime) -> float:
    """By how many seconds the system clock has gone back since the last sweep. Usually 0."""
    swept_at = _swept_at()
    return 0 if swept_at is None else _set_back_since(swept_at, now)


def _swept_at() -> float | None:
    rows = sql.fetch("SELECT at FROM games_pulse WHERE part = %s", [CLOCKS])
    return next((at for (at,) in rows), None)


def _set_back_since(swept_at: float, now: datetime) -> float:
    """Asks the system clock too, since `now` may only have grown old while its caller worked or waited."""
    return max(0, swept_at - max(now.timestamp(), time.time()))


@transaction.atomic
def run_clocks_until(now: datetime) -> float:
    """Give back any time lost, and say up to when deadlines may now be judged."""
    take_lock("games.clocks.deadlines")
    pulses: dict[str, float] = dict(sql.fetch("SELECT part, at FROM games_pulse"))
    seconds = now.timestamp()
    before = pulses.get(CLOCKS, seconds)
    if (set_back := _set_back_since(before, now)) > LONGEST_GAP:
        _move_back(set_back, now)
        before -= set_back
    # Judge deadlines only up to the web process's last pulse, when moves could still be sent.
    reached = min(seconds, pulses.get(WEB, seconds))
    spent = _give_back(reached - before, now) if reached - before > LONGEST_GAP else 0
    # The time spent moving the clocks must not count as a new outage, or a big site would never finish.
    sql.fetch(_NOTE, [CLOCKS, max(before, reached + spent)])
    return max(before, reached)


def _move_back(seconds: float, now: datetime) -> None:
    _shift(math.inf, -seconds)
    # Leavers are ranked by when they left, so those who leave from now on must still come later.
    LiveSeat.objects.filter(left_at__isnull=False).update(left_at=F("left_at") - seconds)
    # A pulse dated in the future would make a dead web process look alive.
    Pulse.objects.filter(part=WEB, at__gt=now.timestamp()).update(at=now.timestamp())
    signals.outage_ended.send(Pulse, lost=timedelta(seconds=-seconds), now=now)


def _give_back(lost: float, now: datetime) -> float:
    """Move every timer on by `lost`. Returns the seconds that this took, or 0 if it was quick."""
    began = time.time()
    _shift(math.inf, lost)
    if is_slow := (took := time.time() - began) > LONGEST_GAP / 2:
        # Nobody could move meanwhile, nor can they during this second pass, which is no longer than the first.
        _shift(now.timestamp() + SOON, 2 * took)
    signals.outage_ended.send(Pulse, lost=timedelta(seconds=lost), now=now)
    return time.time() - began if is_slow else 0


def _shift(waking_before: float, seconds: float) -> None:
    """By lists of keys: a row that came in between could deadlock, and a join could be planned for empty tables."""
    match_ids = [key for (key,) in sql.fetch(_LOCK_MATCHES, [waking_before])]
    seat_ids = [key for (key,) in sql.fetch(_LOCK_SEATS, [match_ids])]
    sql.fetch(_SHIFT_MATCHES, [*[seconds] * 4, match_ids])
    sql.fetch(_SHIFT_SEATS, [seconds, seconds, seat_ids])
