"""Log lines that hold no secret: a request is named by its route, and a fault by its kind and place."""

import json
import logging
from datetime import UTC, datetime
from typing import Any

from foundation import failures
from foundation.text.controls import without_controls


def route_of(request: Any) -> str:
    """The request's route. Its path is never logged, since it may hold the key of a reset link or a calendar."""
    match = getattr(request, "resolver_match", None)
    return f"/{match.route}" if match else "other"


def _fields(record: logging.LogRecord) -> dict[str, str]:
    message = record.getMessage()
    if hasattr(request := getattr(record, "request", None), "path"):
        message = message.replace(request.path, route_of(request))  # type: ignore[union-attr]
    fields = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname,
        "logger": record.name,
        "message": message,
    }
    if record.exc_info and record.exc_info[1]:
        fields["fault"] = failures.describe(record.exc_info[1])
    return fields


class Repeats(logging.Filter):
    """Lets the same warning or error through twice a minute: in an outage, every request and retry has one."""

    def __init__(self) -> None:
        super().__init__()
        self._period = 0.0
        self._seen: set[int] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno < logging.WARNING:
            return True
        if (period := record.created // 30) != self._period:
            self._period, self._seen = period, set()
        line = hash(tuple((_fields(record) | {"time": ""}).values()))
        is_new = line not in self._seen
        self._seen.add(line)
        return is_new


class Text(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = _fields(record)
        line = "{time} {level} {logger}: {message} {fault}".format_map({"fault": ""} | fields)
        return without_controls(line).rstrip()


class Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(_fields(record))
