"""Counts that all web processes share through Redis. Without Redis, each process counts for itself."""

import json
import logging
import math
import threading
import time
from contextlib import suppress
from functools import cache
from typing import Any

from django.conf import settings
from django.core.cache.backends.base import DEFAULT_TIMEOUT
from django.core.cache.backends.locmem import LocMemCache

from foundation import redis_connection

logger = logging.getLogger(__name__)

TIMEOUT = 0.1  # seconds
RETRY_AFTER = 2.0  # seconds
REFILL_DELAY = 0.25  # seconds for which refills are gathered

# The same sums as `rate_limits.Buckets.take`, in milliseconds by Redis's clock. Returns the wait.
_TAKE = """
    local clock = redis.call('TIME')
    local now = clock[1] * 1000 + clock[2] / 1000
    local full_at = ARGV[2] == 'refill' and now or tonumber(redis.call('GET', KEYS[1])) or now
    full_at = math.min(math.max(full_at, now), now + 60000) + 60000 / ARGV[1]
    local wait = full_at - now - 60000
    if wait > 1 then return math.ceil(wait) end
    redis.call('SET', KEYS[1], string.format('%.3f', full_at), 'PX', math.ceil(full_at - now))
    return 0
"""


class Unavailable(Exception):
    """There is no Redis, or it does not answer."""


class _Redis:
    """After a failure, one request in every few seconds tries Redis again, and no other waits for it."""

    def __init__(self, url: str) -> None:
        self._client = redis_connection.client(url, TIMEOUT)
        self._retry_at = 0.0

    def ask(self, *command: Any) -> Any:
        if self._retry_at:
            if time.monotonic() < self._retry_at:
                raise Unavailable
            self._retry_at = time.monotonic() + RETRY_AFTER
        try:
            answer = self._client.execute_command(*command)  # type: ignore[no-untyped-call]
        except Exception as error:
            logger.warning("Each web process counts rate limits alone until Redis answers (%s).", type(error).__name__)
            self._retry_at = time.monotonic() + RETRY_AFTER
            raise Unavailable from None
        self._retry_at = 0.0
        return answer


_redis_at = cache(_Redis)


def _ask(*command: Any) -> Any:
    if not settings.REDIS_URL:
        raise Unavailable
    return _redis_at(settings.REDIS_URL).ask(*command)


class SharedBuckets:
    def __init__(self) -> None:
        self._refilled: set[str] = set()  # not yet told to Redis
        self._is_sending = False
        self._lock = threading.Lock()

    def take(self, key: str, per_minute: int) -> float:
        """Count one request. Returns 0 if it is allowed, or else the seconds to wait."""
        with self._lock:
            mode = "refill" if key in self._refilled else "keep"
            self._refilled.discard(key)
        return float(_ask("EVAL", _TAKE, 1, f"slowplay:limit:{key}", per_minute, mode)) / 1000

    def refill(self, key: str) -> None:
        """Redis is told from another thread, since an inbox with turns must not wait for it."""
        if not settings.REDIS_URL:
            return
        with self._lock:
            self._refilled.add(key)
            if not self._is_sending:
                self._is_sending = True
                threading.Timer(REFILL_DELAY, self._send_refills).start()

    def _send_refills(self) -> None:
        with self._lock:
            keys = [f"slowplay:limit:{key}" for key in self._refilled]
            self._refilled.clear()
            self._is_sending = False
        if keys:
            with suppress(Unavailable):
                _ask("DEL", *keys)


class CacheSharingSignInLimits(LocMemCache):
    """Memory, except for allauth's counts of attempts, which it keeps in the default cache."""

    SHARED = "allauth:rl:"

    def get(self, key: Any, default: Any = None, version: int | None = None) -> Any:
        if str(key).startswith(self.SHARED):
            with suppress(Unavailable):
                stored = _ask("GET", key)
                return default if stored is None else json.loads(stored)
        return super().get(key, default, version)

    def set(self, key: Any, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None) -> None:
        if str(key).startswith(self.SHARED):
            with suppress(Unavailable):
                _ask("SET", key, json.dumps(value), "EX", math.ceil(timeout))
        super().set(key, value, timeout, version)

    def delete(self, key: Any, version: int | None = None) -> bool:
        if str(key).startswith(self.SHARED):
            with suppress(Unavailable):
                _ask("DEL", key)
        return super().delete(key, version)
