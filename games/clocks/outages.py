"""Clocks run only while the site does.

The web process and the clock sweep each leave a pulse every second. A gap in either is an outage, and when it ends
every clock and limit is moved on by its length before any is judged. Until then the clocks stand still.
"""

import math
import time
from datetime import datetime, timedelta

from django.db import transaction

from foundation.db import sql
from foundation.db.locks import take_lock
from games import signals
from games.models import Pulse

WEB, CLOCKS = "web", "clocks"
LONGEST_GAP = 4.0  # seconds: shorter than the shortest clock
SOON = 3600.0  # a timer further off than this does not miss a few seconds

_LOCK_MATCHES = "SELECT match_id FROM games_livematch WHERE coalesce(wake_at, 0) < %s ORDER BY match_id FOR UPDATE"
_LOCK_SEATS = """
    SELECT id FROM games_liveseat WHERE match_id = ANY(%s) AND clock_started IS NOT NULL ORDER BY id FOR UPDATE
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
    """Watches for a pulse, so it may take a few seconds."""
    pulses = Pulse.objects.filter(part=WEB).values_list("at", flat=True)
    if (last := pulses.first()) is None or time.time() - last > LONGEST_GAP:
        return False
    time.sleep(2)
    return pulses.first() != last


def clock_time(now: datetime) -> float:
    """What clocks are started at and charged up to: `now`, unless an outage has yet to be given back.

    Ask while holding the match, so that the time cannot be given back in between.
    """
    pulses = sql.fetch("SELECT at FROM games_pulse WHERE part = %s", [CLOCKS])
    return min([now.timestamp(), *(at + LONGEST_GAP for (at,) in pulses)])


@transaction.atomic
def run_clocks_until(now: datetime) -> float:
    """Give back any time lost, and say up to when deadlines may now be judged."""
    take_lock("games.clocks.deadlines")
    pulses: dict[str, float] = dict(sql.fetch("SELECT part, at FROM games_pulse"))
    seconds = now.timestamp()
    before = pulses.get(CLOCKS, seconds)
    # Not beyond the last sign that moves could still be sent.
    reached = min(seconds, pulses.get(WEB, seconds))
    spent = _give_back(reached - before, now) if reached - before > LONGEST_GAP else 0
    # What giving back took is no new outage, or a big site would never finish giving back.
    sql.fetch(_NOTE, [CLOCKS, max(before, reached + spent)])
    return max(before, reached)


def _give_back(lost: float, now: datetime) -> float:
    """Says how long it held up play, if that is worth counting."""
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
