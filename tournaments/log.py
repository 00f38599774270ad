"""A tournament's log. An act that is submitted twice is carried out and logged once."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from foundation import idempotency
from foundation.refusals import Refusal
from games.play.rulings import MAX_REASON
from tournaments.locking import changing
from tournaments.models import Act, ActKind, Tournament
from tournaments.models.log import PRIVATE_KINDS
from tournaments.policy import access, situations

MAX_KEY = 100
COUNTS_ONCE_WITHIN = timedelta(minutes=5)


@dataclass(frozen=True)
class Intent:
    """Who acts, when and why. Requests with one `key` are one act; give each rendering of a form its own."""

    by: User
    now: datetime
    reason: str = ""
    key: str = ""
    situation: str = ""  # what the page described; see tournaments.policy.situations


def perform(
    tournament: Tournament,
    intent: Intent,
    kind: ActKind,
    deed: Callable[[Act], bool],
    *particulars: object,
    needs_reason: bool = False,
    adds_up: bool = False,
) -> Act | None:
    """Call `deed` once, under the tournament's lock. It fills in the act, and says whether it changed anything.

    A repeat gives the earlier act; a deed that changed nothing gives None and is not logged.
    """
    access.check_manager(intent.by, tournament)
    reason = checked_reason(intent, needed=needs_reason)
    fingerprint = sha256(repr((kind.value, particulars)).encode()).hexdigest()
    with changing(tournament, intent.now, to_cancel=kind == ActKind.CANCEL):
        sent_key = _sent_key(tournament, intent.key, fingerprint)
        content_key = idempotency.Key(["same act", tournament.pk, fingerprint], COUNTS_ONCE_WITHIN)
        earlier = None
        if intent.key:
            earlier = idempotency.find(sent_key, tournament.acts.all(), intent.now)
        elif adds_up:  # any other act sets a state, so doing it again changes nothing
            earlier = idempotency.find(content_key, tournament.acts.filter(undone_at=None), intent.now)
        if earlier:
            return earlier

        situations.check(tournament, intent.situation)
        act = tournament.acts.create(kind=kind, by=intent.by, reason=reason, made_at=intent.now)
        if not deed(act):
            act.delete()
            return None
        act.save()
        if intent.key:
            idempotency.remember(sent_key, act.pk, intent.now)
        if adds_up:
            idempotency.remember(content_key, act.pk, intent.now)
        return act


def checked_reason(intent: Intent, *, needed: bool = False) -> str:
    reason = intent.reason.strip()
    if len(reason) > MAX_REASON or (needed and not reason):
        raise Refusal(422, "reason_needed", _("Give a reason of at most 500 characters. It goes in the log."))
    if len(intent.key) > MAX_KEY or not intent.key.isprintable():
        raise Refusal(422, "invalid_key", _("An idempotency key is at most 100 printable characters."))
    return reason


def record(tournament: Tournament, kind: ActKind, now: datetime, *, key: str = "", **fields: Any) -> Act:
    """Log what the caller has already done, under the lock. A `key` that is still unused now stands for this act."""
    act = tournament.acts.create(kind=kind, made_at=now, **fields)
    if key and not act_with_key(tournament, key, now):
        idempotency.remember(_sent_key(tournament, key), act.pk, now)
    return act


def act_with_key(tournament: Tournament, key: str, now: datetime) -> Act | None:
    return idempotency.find(_sent_key(tournament, key), tournament.acts.all(), now) if key else None


def _sent_key(tournament: Tournament, key: str, fingerprint: str = "") -> idempotency.Key:
    return idempotency.Key(["act", tournament.pk, key], fingerprint=fingerprint)


def log_of(tournament: Tournament, viewer: access.Viewer) -> QuerySet[Act]:
    """Newest first. All but a few kinds of act are public."""
    acts = tournament.acts.select_related("by", "player", "other")
    return acts if access.may_manage(viewer, tournament) else acts.exclude(kind__in=PRIVATE_KINDS)
