"""Time off, during which a player's turn clocks stop. It is bounded, since the others at the table are waiting."""

from datetime import datetime, timedelta
from math import ceil

from django.db import transaction
from django.utils.translation import gettext as _

from accounts import signals
from accounts.availability.quiet_hours import Rest, Span
from accounts.models import User
from foundation.db.locks import take_lock
from foundation.refusals import Refusal

LONGEST_DAYS = 21
DAYS_A_YEAR = 30
_YEAR = timedelta(days=365)
_FIELDS = ["away_from", "away_until", "earlier_vacations"]


def is_away(user: User, now: datetime) -> bool:
    return user.away_until is not None and user.away_until > now


def days_left(user: User, now: datetime) -> int:
    """The vacation days left of the allowance for any 365 days. A day that has begun counts as a whole day."""
    used = sum(max(1, ceil((end - start) / timedelta(days=1))) for start, end in _of_past_year(user, now))
    return max(0, DAYS_A_YEAR - used)


def longest_possible(user: User, now: datetime) -> int:
    return min(LONGEST_DAYS, days_left(user, now))


@transaction.atomic
def begin_vacation(user: User, days: int, now: datetime) -> None:
    _lock(user)
    if is_away(user, now):
        raise Refusal(409, "already_away", _("You are already on vacation."))
    if not (most := longest_possible(user, now)):
        raise Refusal(422, "vacation_used_up", _("You have no vacation days left."))
    if not 1 <= days <= most:
        raise Refusal(422, "invalid_vacation", _("Choose a number of days from 1 to %(most)s.") % {"most": most})
    user.earlier_vacations = [[start.isoformat(), end.isoformat()] for start, end in _of_past_year(user, now)]
    user.away_from, user.away_until = now, now + timedelta(days=days)
    _save(user)


@transaction.atomic
def end_vacation(user: User, now: datetime) -> None:
    """The days that have not begun go back to the allowance."""
    _lock(user)
    if is_away(user, now):
        user.away_until = now
        _save(user)


def _of_past_year(user: User, now: datetime) -> list[Span]:
    return [span for span in Rest.of(user).vacations if span[0] > now - _YEAR]


def _lock(user: User) -> None:
    take_lock(f"vacation:{user.pk}")
    user.refresh_from_db(fields=_FIELDS)


def _save(user: User) -> None:
    user.save(update_fields=_FIELDS)
    signals.vacation_changed.send(User, user=user)
