"""Changes to running clocks: pauses, extensions and vacations. Matches that are over are skipped."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Coalesce, Least

from accounts.models import User
from foundation.http import long_poll
from games import topics
from games.clocks import deadlines, outages
from games.models import LiveMatch, LiveSeat, Seat, Status
from games.referee import store
from games.referee.match_in_play import MatchInPlay


def pause(match_ids: Iterable[str], now: datetime) -> None:
    """Stop turn clocks, banks and the match's limit. Players may still move."""
    with _retimed(match_ids) as matches:
        clock_time = outages.clock_time(now)
        for match in matches:
            match.row.paused_at = match.row.paused_at or clock_time


def resume(match_ids: Iterable[str], now: datetime) -> None:
    with _retimed(match_ids) as matches:
        clock_time = outages.clock_time(now)
        for match in matches:
            if match.row.paused_at is None:
                continue
            length = max(0, clock_time - match.row.paused_at)
            _delay_clocks(match, length)
            if match.row.ends_at is not None:
                match.row.ends_at += length
            match.row.paused_at = None


def extend(match_ids: Iterable[str], by: timedelta) -> None:
    """Move the limit and give each bank its share of the time; with no limit, lengthen the running turns."""
    seconds = by.total_seconds()
    with _retimed(match_ids) as matches:
        for match in matches:
            if match.row.ends_at is None:
                _delay_clocks(match, seconds)
                continue
            match.row.ends_at += seconds
            share = deadlines.bank_share(match.position.game, len(match.seats))
            for seat in match.seats:
                if seat.bank is not None:
                    seat.bank = max(0, seat.bank + seconds * share)


def start_clocks_later(match_ids: list[str], by: timedelta) -> None:
    """Start the turn clocks later, and leave the limits. Call it in the transaction that dealt the matches.

    It loads no match, because that would take as long as the dealing did.
    """
    seconds = by.total_seconds()
    later = F("deadline") + seconds
    ticking = LiveSeat.objects.filter(match__in=match_ids, clock_started__isnull=False)
    ticking.update(clock_started=F("clock_started") + seconds, deadline=later)
    deadline = Least(later, Coalesce("ends_at", later))
    LiveMatch.objects.filter(pk__in=match_ids, wake_at=F("deadline")).update(deadline=deadline, wake_at=deadline)


def apply_rest(player: User) -> None:
    """Work out the player's deadlines again, after their vacation has begun or ended."""
    seats = Seat.objects.filter(player=player, match__status=Status.PLAYING, match__allows_rest=True)
    with _retimed(seats.values_list("match_id", flat=True)):
        pass


@contextmanager
def _retimed(match_ids: Iterable[str]) -> Iterator[list[MatchInPlay]]:
    with transaction.atomic():
        locked = store.LockedMatches(store.claim_named(match_ids))
        yield locked.matches
        for match in locked.matches:
            match.reset_deadlines()
            match.row.version += 1
        locked.save(locked.matches)
        long_poll.wake(topics.of_match(match.id) for match in locked.matches)


def _delay_clocks(match: MatchInPlay, seconds: float) -> None:
    for seat in match.seats:
        if seat.clock_started is not None:
            seat.clock_started += seconds
