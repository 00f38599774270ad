"""A request that is sent twice counts once: the first leaves a receipt, and the second gets what the first made."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import sha256
from typing import TypeVar

from django.db import transaction
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _

from foundation.db.locks import take_lock
from foundation.db.sql import to_json
from foundation.models import Receipt
from foundation.refusals import Refusal

Made = TypeVar("Made", bound=Model)


@dataclass(frozen=True)
class Key:
    """Requests with equal `parts` are one request, for ever or for as long as the key `lasts`.

    Receipts outlive releases, so never change the parts of a key that is in use.
    With a `fingerprint`, a request that has the key but another fingerprint is refused.
    """

    parts: Sequence[object]
    lasts: timedelta | None = None
    fingerprint: str = ""

    @property
    def digest(self) -> str:
        return sha256(to_json(self.parts).encode()).hexdigest()


@transaction.atomic
def once(key: Key | None, rows: QuerySet[Made], make: Callable[[], Made], now: datetime) -> tuple[Made, bool]:
    """Call `make`, unless an earlier request with this key did. Returns the row, and whether it is new.

    With no key, `make` is always called.
    """
    if key is None:
        return make(), True
    take_lock(f"receipt:{key.digest}")
    if earlier := find(key, rows, now):
        return earlier, False
    made = make()
    remember(key, made.pk, now)
    return made, True


@transaction.atomic
def claim(key: Key, now: datetime) -> bool:
    """True for the first request only. It guards work that is too slow to do under the lock of `once`."""
    take_lock(f"receipt:{key.digest}")
    if outcome_of(key, now):
        return False
    remember(key, "claimed", now)
    return True


def find(key: Key, rows: QuerySet[Made], now: datetime) -> Made | None:
    """What an earlier request made, if it is still among `rows`. Hold a lock from here until `remember`."""
    made_id = outcome_of(key, now)
    return rows.filter(pk=made_id).first() if made_id else None


def outcome_of(key: Key, now: datetime) -> str | None:
    receipt = Receipt.objects.filter(digest=key.digest).exclude(expires_at__lt=now).first()
    if receipt is None:
        return None
    if key.fingerprint and key.fingerprint != receipt.fingerprint:
        raise Refusal(409, "key_reused", _("This form or key was already used for a different act. Start afresh."))
    return receipt.made_id


def remember(key: Key, outcome: int | str, now: datetime) -> None:
    """`outcome` is the id or the address of what was made."""
    expires_at = now + key.lasts if key.lasts else None
    Receipt(digest=key.digest, fingerprint=key.fingerprint, made_id=str(outcome), expires_at=expires_at).save()


def forget_expired(now: datetime) -> None:
    Receipt.objects.filter(expires_at__lt=now).delete()


def form_key(request: HttpRequest) -> str:
    """A key that repeats only if one rendered form is sent twice with the same values. Nobody else can guess it.

    Django masks the CSRF token afresh for each page, so a form needs no field for this. Without that token it is "".
    """
    if not request.POST.get("csrfmiddlewaretoken"):
        return ""
    files = [(name, upload.name, upload.size) for name, upload in request.FILES.items()]  # type: ignore[union-attr]
    return Key([request.path, sorted(request.POST.lists()), files]).digest
