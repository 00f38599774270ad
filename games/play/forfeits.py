"""Giving up a seat. It is noted here; the referee announces it and has a stand-in finish the seat."""

from collections.abc import Iterable
from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from foundation.jobs.hints import hint
from foundation.refusals import Refusal
from games.models import Forfeit, LiveSeat, Seat, Status
from games.play import result_sheets
from games.queries.match_state import match_with_id
from games.setup import friendlies


@transaction.atomic
def resign(match_id: str, player: User, now: datetime, seen_staying: int | None = None) -> None:
    """Resigning twice is harmless. At a table that is still waiting, it calls the table off.

    What it leads to depends on how many players stay. With `seen_staying`, it is refused if that number has changed.
    """
    match = match_with_id(match_id)
    seat = match.seats.filter(player=player).first()
    if seat is None:
        raise Refusal(403, "not_seated", _("You have no seat in this match."))
    if match.status == Status.WAITING:
        friendlies.decline(match_id, player, now)
    elif match.is_over and not seat.forfeit:
        raise Refusal(409, "match_over", _("This match is over."))
    elif not match.hosted:
        raise Refusal(409, "not_hosted", _("This match is played with real cards. Report its result instead."))
    if seen_staying is not None:
        _check_nobody_else_left(seat, seen_staying)
    _leave([seat.pk], Forfeit.RESIGNED, now)


def _check_nobody_else_left(seat: Seat, seen_staying: int) -> None:
    staying = LiveSeat.objects.filter(match_id=seat.match_id, left_at=None)
    locked = list(staying.order_by("pk").select_for_update().values_list("pk", flat=True))
    if seat.pk in locked and len(locked) != seen_staying:
        change = _("Another player has left since this page was opened.")
        advice = _("Nothing was done. Look again, and confirm if you still want it.")
        raise Refusal(409, "situation_changed", f"{change} {advice}")


def remove_players(players: Iterable[User], now: datetime, match_ids: Iterable[str] | None = None) -> None:
    """Forfeit the players' seats in these matches; with none named, leave every table, as a closed account does."""
    seats = Seat.objects.filter(player__in=list(players))
    if match_ids is not None:
        seats = seats.filter(match_id__in=list(match_ids))
    for seat in seats.filter(match__status=Status.WAITING).select_related("player"):
        assert seat.player is not None
        if seat.was_open:
            friendlies.leave(seat.match_id, seat.player)
        else:
            friendlies.decline(seat.match_id, seat.player, now)
    playing = seats.filter(match__status=Status.PLAYING).values_list("pk", flat=True)
    _leave(playing, Forfeit.REMOVED, now)
    result_sheets.remove_seats(playing.filter(match__hosted=False), now)


@transaction.atomic
def _leave(seat_ids: Iterable[int], reason: Forfeit, now: datetime) -> None:
    staying = LiveSeat.objects.filter(pk__in=list(seat_ids), left_at=None)
    locked = list(staying.order_by("pk").select_for_update().values_list("pk", flat=True))
    LiveSeat.objects.filter(pk__in=locked).update(left_at=now.timestamp(), leaving=reason, due_since=now.timestamp())
    hint("games.resolve_turns")
