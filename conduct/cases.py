"""Making a complaint, and closing a case."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from accounts import blocks
from accounts.models import User
from conduct.models import Case, CaseKind
from foundation.db.locks import take_lock
from foundation.refusals import Refusal
from games.models import Match

MOST_COMPLAINTS_A_DAY = 10
SHARED_MATCHES = 10  # that go with a complaint about a player


def lock() -> None:
    """Keeps the search for patterns from adding to a case while it is being closed."""
    take_lock("cases")


def check_player(by: User, player: User) -> None:
    if not blocks.is_someone_else(by, player):
        raise Refusal(409, "cannot_complain", _("You can report only other players and their bots."))


def check_match(match: Match) -> None:
    """The id of a table that never began may be a secret, since it gives a seat."""
    if match.started_at is None:
        raise Refusal(409, "not_started", _("This match has not been played. Report one of its players instead."))


def complain_of_player(by: User, player: User, text: str, now: datetime) -> Case:
    """The evidence is the latest matches that the two have played together."""
    check_player(by, player)
    shared = Match.objects.filter(seats__player=by, started_at__isnull=False).filter(seats__player=player)
    return _complain(by, player, list(shared.order_by("-started_at")[:SHARED_MATCHES]), text, now)


def complain_of_match(by: User, match: Match, text: str, now: datetime) -> Case:
    check_match(match)
    return _complain(by, None, [match], text, now)


@transaction.atomic
def _complain(by: User, player: User | None, matches: list[Match], text: str, now: datetime) -> Case:
    """The same words about the same thing on the same day are one complaint."""
    take_lock(f"complaints:{by.pk}")
    recent = by.complaints.filter(opened_at__gt=now - timedelta(days=1))
    same = recent.filter(player=player, text=text)
    if player is None:
        same = same.filter(matches__in=matches)
    if earlier := same.first():
        return earlier
    if recent.count() >= MOST_COMPLAINTS_A_DAY:
        detail = _("You may send %(most)d reports a day. Try again tomorrow.") % {"most": MOST_COMPLAINTS_A_DAY}
        raise Refusal(429, "too_many_complaints", detail)
    case = by.complaints.create(kind=CaseKind.COMPLAINT, player=player, text=text, opened_at=now)
    case.matches.add(*matches)
    return case


@transaction.atomic
def close(case: Case, by: User, note: str, now: datetime) -> None:
    """Closing twice is harmless, and the first note stays."""
    lock()
    Case.objects.still_open().filter(pk=case.pk).update(closed_at=now, closed_by=by, note=note)


def forget(accounts: Iterable[User]) -> None:
    """When accounts close. A pattern by which somebody else gained stays, without the note, which may name them."""
    Case.objects.filter(Q(by__in=accounts) | Q(winner__in=accounts) | Q(player__in=accounts, winner=None)).delete()
    Case.objects.filter(player__in=accounts).update(note="")
