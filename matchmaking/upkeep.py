"""Keeps wishes up to date: they lapse, want another table when one ends, and stop if their player is absent."""

from collections import defaultdict
from datetime import datetime

from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from games.clocks.misses import MISSES_TO_FORFEIT
from games.models import Forfeit, LiveSeat, Seat
from matchmaking.models import Ending, Placement, Wish

AT_ONCE = 100


def end_lapsed(now: datetime) -> None:
    lapsed = Wish.objects.filter(ending="", lapses_at__lte=now)
    if lapsed.exists():
        with transaction.atomic():
            free = list(lapsed.select_for_update(no_key=True, skip_locked=True).values_list("pk", flat=True)[:900])
            Wish.objects.filter(pk__in=free).update(ending=Ending.LAPSED)


def release_seats(now: datetime) -> bool:
    """Look at the seats where a player is done, by the match's end or by a forfeit. Says whether more may be left."""
    # While `leaving` is set, the referee has yet to write down the forfeit.
    in_play = LiveSeat.objects.filter(Q(left_at=None) | Q(leaving__gt=""), pk=OuterRef("seat_id"))
    done = Placement.objects.filter(~Exists(in_play))
    wish_ids = set(done.values_list("wish_id", flat=True)[:AT_ONCE])
    if not wish_ids:
        return False
    with transaction.atomic():
        wishes = list(Wish.objects.filter(pk__in=wish_ids).select_for_update(no_key=True, skip_locked=True))
        placements = list(done.filter(wish__in=wishes).select_related("seat").order_by("pk"))
        seats_by_wish = defaultdict(list)
        for placement in placements:
            seats_by_wish[placement.wish_id].append(placement.seat)
        Placement.objects.filter(pk__in=[placement.pk for placement in placements]).delete()
        for wish in wishes:
            if not wish.ending:
                _update_after(wish, seats_by_wish[wish.pk], now)
    return len(placements) >= AT_ONCE


def _update_after(wish: Wish, seats: list[Seat], now: datetime) -> None:
    for seat in seats:
        # A short match can end before its third miss, and an absent player must not be seated for ever.
        was_there = seat.own_moves or seat.forfeit == Forfeit.RESIGNED
        wish.missed_turns = 0 if was_there else wish.missed_turns + seat.timeouts
        if seat.forfeit == Forfeit.ABSENT or wish.missed_turns >= MISSES_TO_FORFEIT:
            wish.ending = Ending.ABSENT
    if wish.keep:
        if not wish.wanted:
            wish.waiting_since = now
        wish.wanted = max(wish.tables - wish.placements.count(), 0)
    wish.save(update_fields=["missed_turns", "ending", "waiting_since", "wanted"])
