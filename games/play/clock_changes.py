"""Changes to running clocks: pauses, extensions and vacations. Matches that are over are passed by."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Coalesce, Least

from accounts.models import User
from foundation.http import long_poll
from games import topics
from games.models import LiveMatch, LiveSeat, Seat, Status
from games.referee import store
from games.referee.match_in_play import MatchInPlay


def pause(match_ids: Iterable[str], now: datetime) -> None:
    """Stop turn clocks, banks and the match's limit. Players may still move."""
    with _retimed(match_ids) as sittings:
        for sitting in sittings:
            sitting.play.paused_at = sitting.play.paused_at or now.timestamp()


def resume(match_ids: Iterable[str], now: datetime) -> None:
    with _retimed(match_ids) as sittings:
        for sitting in sittings:
            if sitting.play.paused_at is None:
                continue
            length = max(0, now.timestamp() - sitting.play.paused_at)
            _delay_clocks(sitting, length)
            if sitting.play.ends_at is not None:
                sitting.play.ends_at += length
            sitting.play.paused_at = None


def extend(match_ids: Iterable[str], by: timedelta) -> None:
    """Move the limit and share the time out among the banks; with no limit, lengthen the running turns."""
    seconds = by.total_seconds()
    with _retimed(match_ids) as sittings:
        for sitting in sittings:
            if sitting.play.ends_at is None:
                _delay_clocks(sitting, seconds)
                continue
            sitting.play.ends_at += seconds
            for chair in sitting.chairs:
                if chair.bank is not None:
                    chair.bank = max(0, chair.bank + seconds / len(sitting.chairs))


def start_clocks_later(match_ids: list[str], by: timedelta) -> None:
    """In the transaction that dealt them; their limits stay. It loads no match, which would take as long again."""
    seconds = by.total_seconds()
    later = F("deadline") + seconds
    ticking = LiveSeat.objects.filter(match__in=match_ids, clock_started__isnull=False)
    ticking.update(clock_started=F("clock_started") + seconds, deadline=later)
    deadline = Least(later, Coalesce("ends_at", later))
    LiveMatch.objects.filter(pk__in=match_ids, wake_at=F("deadline")).update(deadline=deadline, wake_at=deadline)


def apply_rest(player: User) -> None:
    """Work out the player's deadlines afresh, after their vacation has begun or ended."""
    seats = Seat.objects.filter(player=player, match__status=Status.PLAYING, match__allows_rest=True)
    with _retimed(seats.values_list("match_id", flat=True)):
        pass


@contextmanager
def _retimed(match_ids: Iterable[str]) -> Iterator[list[MatchInPlay]]:
    with transaction.atomic():
        docket = store.Docket(store.claim_named(match_ids))
        yield docket.sittings
        for sitting in docket.sittings:
            sitting.reset_deadlines()
            sitting.play.version += 1
        docket.save(docket.sittings)
        long_poll.wake(topics.of_match(sitting.play.match_id) for sitting in docket.sittings)


def _delay_clocks(sitting: MatchInPlay, seconds: float) -> None:
    for chair in sitting.chairs:
        if chair.clock_started is not None:
            chair.clock_started += seconds
