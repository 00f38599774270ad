"""A tournament's log, which is also what makes an act harmless when it is submitted twice."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from foundation.refusals import Refusal
from games.play.rulings import MAX_REASON
from tournaments.locking import changing
from tournaments.models import Act, ActKind, Tournament
from tournaments.models.log import PRIVATE_KINDS
from tournaments.policy import access

MAX_KEY = 100
COUNTS_ONCE_WITHIN = timedelta(minutes=5)


@dataclass(frozen=True)
class Intent:
    """Who acts, when and why. Requests with one `key` are one act; give each rendering of a form its own."""

    by: User
    now: datetime
    reason: str = ""
    key: str = ""


def perform(
    tournament: Tournament,
    intent: Intent,
    kind: ActKind,
    deed: Callable[[Act], bool],
    *particulars: object,
    needs_reason: bool = False,
    adds_up: bool = False,
) -> Act | None:
    """Do a manager's deed once, under the tournament's lock. It fills in the act, and says whether it changed anything.

    A repeat gives the earlier act; a deed that changed nothing gives None and is not logged.
    """
    access.check_manager(intent.by, tournament)
    reason = checked_reason(intent, needed=needs_reason)
    fingerprint = sha256(repr((kind.value, particulars)).encode()).hexdigest()
    with changing(tournament, intent.now):
        if earlier := _earlier(tournament, intent, fingerprint, adds_up):
            return earlier
        act = tournament.acts.create(
            kind=kind, by=intent.by, reason=reason, made_at=intent.now, key=intent.key, fingerprint=fingerprint
        )
        if not deed(act):
            act.delete()
            return None
        act.save()
        return act


def checked_reason(intent: Intent, *, needed: bool = False) -> str:
    reason = intent.reason.strip()
    if len(reason) > MAX_REASON or (needed and not reason):
        raise Refusal(422, "reason_needed", _("Give a reason of at most 500 characters. It goes in the log."))
    if len(intent.key) > MAX_KEY or not intent.key.isprintable():
        raise Refusal(422, "invalid_key", _("An idempotency key is at most 100 printable characters."))
    return reason


def _earlier(tournament: Tournament, intent: Intent, fingerprint: str, adds_up: bool) -> Act | None:
    if intent.key:
        earlier = tournament.acts.filter(key=intent.key).first()
        if earlier and earlier.fingerprint != fingerprint:
            raise Refusal(409, "key_reused", _("This form or key was already used for a different act. Start afresh."))
        return earlier
    if not adds_up:  # it sets a state, so doing it again changes nothing
        return None
    recent = tournament.acts.filter(made_at__gte=intent.now - COUNTS_ONCE_WITHIN, undone_at=None)
    return recent.filter(fingerprint=fingerprint).first()


def record(tournament: Tournament, kind: ActKind, now: datetime, **fields: Any) -> Act:
    """Log what needs no guard against repeats. The caller holds the lock."""
    return tournament.acts.create(kind=kind, made_at=now, **fields)


def log_of(tournament: Tournament, viewer: access.Viewer) -> QuerySet[Act]:
    """Newest first. All but a few kinds of act are public."""
    acts = tournament.acts.select_related("by", "player", "other")
    return acts if access.may_manage(viewer, tournament) else acts.exclude(kind__in=PRIVATE_KINDS)
