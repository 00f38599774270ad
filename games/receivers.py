"""Frees seats and resets clocks when an account changes, and queues the notices of matches."""

from datetime import datetime
from typing import Any

from django.dispatch import receiver

from accounts import signals as account_signals
from accounts.models import User
from games import notices, signals
from games.models import Dispute, Match, RefusedMove, Remark, SeatOrders, TalkMute
from games.play import clock_changes, forfeits
from games.setup import friendlies
from notifications import outbox

outbox.check(notices.CHECK)(notices.still_news)


@receiver([account_signals.accounts_closed, account_signals.accounts_banned])
def free_seats(users: list[User], now: datetime, **_: Any) -> None:
    forfeits.remove_players(users, now)


@receiver(account_signals.accounts_closed)
def forget_refused_moves(users: list[User], **_: Any) -> None:
    RefusedMove.objects.filter(player__in=users).delete()


@receiver(account_signals.accounts_closed)
def forget_standing_orders(users: list[User], **_: Any) -> None:
    SeatOrders.objects.filter(seat__player__in=users).delete()


@receiver(account_signals.accounts_closed)
def forget_disputes(users: list[User], **_: Any) -> None:
    Dispute.objects.filter(by__in=users).delete()


@receiver(account_signals.player_blocked)
def end_invitations(by: User, blocked: User, now: datetime, **_: Any) -> None:
    friendlies.end_invitations(by, blocked, now)


@receiver(account_signals.accounts_closed)
def forget_talk(users: list[User], **_: Any) -> None:
    Remark.objects.filter(player__in=users).delete()
    TalkMute.objects.filter(player__in=users).delete()


@receiver(account_signals.vacation_changed)
def retime_clocks(user: User, **_: Any) -> None:
    clock_changes.apply_rest(user)


@receiver(signals.turns_opened)
def note_turns(turns: list[signals.OpenedTurn], now: datetime, **_: Any) -> None:
    notices.note_turns(turns, now)


@receiver(signals.invited)
def note_invitation(match: Match, players: list[User], now: datetime, **_: Any) -> None:
    notices.note_invitation(match, players, now)


@receiver(signals.called_off)
def note_calling_off(match: Match, now: datetime, **_: Any) -> None:
    notices.note_calling_off(match, now)


@receiver(signals.results_changed)
def note_results(match_ids: list[str], now: datetime, **_: Any) -> None:
    notices.note_results(match_ids, now)
