"""Rate limits. They are counted in Redis while it answers, and otherwise in this process's memory.

A limit of N a minute is a bucket that holds N and refills evenly. `settings.LIMITS` has the numbers; 0 is no limit.
"""

import ipaddress
import math
import threading
import time
from collections.abc import Hashable
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from foundation.http import long_poll, shared_counts
from foundation.refusals import Refusal

MINUTE = 60

RATES = {
    "empty_polls": gettext_lazy("Your inbox may be found empty %(most)d times a minute. Ask with “wait” instead."),
    "refused_moves": gettext_lazy("At most %(most)d of your moves a minute may be refused. Valid moves still count."),
    "new_tables": gettext_lazy("You may open %(most)d tables a minute."),
    "advice": gettext_lazy("You may ask the expert for %(most)d opinions a minute."),
    "downloads": gettext_lazy("You may download %(most)d files of records a minute."),
    "bad_tokens": gettext_lazy("An address may send %(most)d unknown tokens a minute."),
    "reads": gettext_lazy("You may make %(most)d reading requests a minute."),
    "pages": gettext_lazy("You may load %(most)d pages a minute. Try again in a moment."),
    "writes": gettext_lazy("You may make %(most)d writing requests a minute, besides moves."),
}


class Buckets:
    """Each bucket is kept as the time at which it will be full again, so a full one needs no room."""

    def __init__(self) -> None:
        self._full_at: dict[Hashable, float] = {}
        self._swept_at = 0.0
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._full_at)

    def take(self, key: Hashable, per_minute: int, now: float) -> float:
        """Count one request. Returns 0 if it is allowed, or else the seconds to wait."""
        with self._lock:
            if now - self._swept_at > MINUTE:
                self._full_at = {key: at for key, at in self._full_at.items() if at > now}
                self._swept_at = now
            full_at = max(self._full_at.get(key, now), now) + MINUTE / per_minute
            if (wait := full_at - now - MINUTE) > 1e-4:  # more than rounding adds
                return wait
            self._full_at[key] = full_at
            return 0

    def refill(self, key: Hashable) -> None:
        with self._lock:
            self._full_at.pop(key, None)

    def refill_all(self) -> None:
        with self._lock:
            self._full_at.clear()


BUCKETS = Buckets()
SHARED_BUCKETS = shared_counts.SharedBuckets()


def allowance(limit: str, user: Any) -> int:
    """The user's limit. 0 means no limit, and staff always get 0."""
    return 0 if getattr(user, "is_superuser", False) else int(settings.LIMITS[limit])


def spend(limit: str, user: Any, request: HttpRequest | None = None) -> None:
    """Count one against the account or, for a visitor, against the request's address."""
    most = allowance(limit, user)
    if not most or (request and long_poll.is_asked_again(request)):
        return
    key = _key(limit, user, request)
    try:
        wait = SHARED_BUCKETS.take(key, most)
    except shared_counts.Unavailable:
        wait = BUCKETS.take(key, most, time.monotonic())
    if wait:
        raise too_many(limit, RATES[limit] % {"most": most}, wait)


def forgive(limit: str, user: Any) -> None:
    BUCKETS.refill(_key(limit, user))
    SHARED_BUCKETS.refill(_key(limit, user))


def _key(limit: str, user: Any, request: HttpRequest | None = None) -> str:
    who = getattr(user, "pk", None)
    if who is None and request:
        who = address_of(request)
    return f"{limit}:{who}"


def limit_open_boards(request: HttpRequest) -> None:
    """If a page's view has held its reply, count it among those that its reader keeps waiting."""
    hold = request.META.get(long_poll.HOLD)
    if hold and (most := allowance("open_boards", request.user)):
        detail = _("You may have %(most)d boards open at a time.") % {"most": most}
        crowd = long_poll.Crowd(_key("open_boards", request.user, request), most, too_many("open_boards", detail, 5))
        request.META[long_poll.HOLD] = hold._replace(crowd=crowd)


def hold_within_limit(request: HttpRequest, user: Any, topic: str, seconds: float) -> None:
    """`long_poll.hold`, for a topic that is one account's own."""
    crowd = None
    if seconds > 0 and (most := allowance("open_waits", user)):
        detail = _("You may have %(most)d requests waiting at a time. One is enough.") % {"most": most}
        crowd = long_poll.Crowd(topic, most, too_many("open_waits", detail, 2))
    long_poll.hold(request, [topic], seconds, crowd)


def too_many(limit: str, detail: str, seconds: float) -> Refusal:
    return Refusal(429, "rate_limited", detail, retry_after=math.ceil(seconds), limit=limit)


def address_of(request: HttpRequest) -> str:
    """The address to count against. For IPv6 it is the /64 network, since one household has all of it."""
    given = str(request.META.get("REMOTE_ADDR", ""))
    try:
        address = ipaddress.IPv6Address(given)
    except ValueError:
        return given
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
