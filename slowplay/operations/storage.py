"""Whether the database can store anything. A full disk or a stuck writer leaves reading unharmed."""

import math
import shutil
import time
from pathlib import Path

from django.db import connection

STALLED_AFTER = 5  # seconds without a write; the web process tries one every second
FULL_DISK_REMEMBERED = 60  # seconds
LEAST_FREE_BYTES = 16 * 2**20
POSTGRES_DISK_FULL = "53100"


class Writes:
    """What this process has seen of its own writes."""

    def __init__(self) -> None:
        self._worked_at: float | None = None
        self._disk_full_at = -math.inf

    def note_success(self) -> None:
        self._worked_at = time.monotonic()

    def note_error(self, error: BaseException) -> None:
        """On a full disk a small update may still find room, so one success does not clear this."""
        cause = error.__cause__
        is_postgres_full = getattr(cause, "sqlstate", None) == POSTGRES_DISK_FULL
        if is_postgres_full or getattr(cause, "sqlite_errorname", None) == "SQLITE_FULL":
            self._disk_full_at = time.monotonic()

    def state(self) -> str:
        now = time.monotonic()
        if now - self._disk_full_at < FULL_DISK_REMEMBERED or _sqlite_disk_is_full():
            return "disk_full"
        if self._worked_at is not None and now - self._worked_at > STALLED_AFTER:
            return "failing"
        return "ok"


def _sqlite_disk_is_full() -> bool:
    if connection.vendor != "sqlite":
        return False
    return shutil.disk_usage(Path(connection.settings_dict["NAME"]).parent).free < LEAST_FREE_BYTES


WRITES = Writes()
