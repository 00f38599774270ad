"""Reads records from a file: one, one a line, or a JSON list of them."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from games.records import BadRecord

MAX_BYTES = 64 * 2**20
MAX_DEPTH = 32

_BLANKS = re.compile(r"[\s\ufeff]*")  # files joined with `cat` keep their byte-order marks


def records_in_file(path: Path) -> Iterator[tuple[int, object]]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadRecord(f"The file cannot be read: {error.strerror}.") from None
    return records_in(content)


def record_in_file(path: Path, match_id: str | None) -> object:
    """The record with this id, or else the first."""
    if record := _on_a_line_of_its_own(path, match_id):
        return record
    for _, found in records_in_file(path):
        if match_id is None or (isinstance(found, dict) and found.get("id") == match_id):
            return found
    raise BadRecord(f"The file holds no match {match_id!r:.60}.")


def _on_a_line_of_its_own(path: Path, match_id: str | None) -> object:
    """A quick look through a file as Slowplay writes them, which may be of any size."""
    mark = b'"id":' if match_id is None else f'"id":{json.dumps(match_id)},'.encode()
    with suppress(OSError, BadRecord), path.open("rb") as file:
        while (line := file.readline(MAX_BYTES)).startswith(b'{"format":'):
            if mark in line[:100]:
                return next(records_in(line))[1]
    return None


def records_in(content: bytes) -> Iterator[tuple[int, object]]:
    """Each record as decoded JSON, with the line on which it, or its list, begins."""
    found = False
    for line, value in _values(_text_of(content)):
        for record in value if isinstance(value, list) else [value]:
            found = True
            yield line, record
    if not found:
        raise BadRecord("The file holds no record.")


def _text_of(content: bytes) -> str:
    if len(content) > MAX_BYTES:
        raise BadRecord(f"The file is larger than {MAX_BYTES // 2**20} MB; split it.")
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        raise BadRecord(f"The file is not UTF-8, UTF-16 or UTF-32 text (at byte {error.start}).") from None


def _values(text: str) -> Iterator[tuple[int, object]]:
    line, start, end = 1, 0, 0
    while (blanks := _BLANKS.match(text, end)) and blanks.end() < len(text):
        line, start = line + text.count("\n", start, blanks.end()), blanks.end()
        value, end = _decode(text, start, line)
        yield line, value


def _decode(text: str, start: int, line: int) -> tuple[object, int]:
    too_deep = BadRecord(f"The JSON from line {line} is nested more than {MAX_DEPTH} deep.")
    try:
        value, end = json.JSONDecoder().raw_decode(text, start)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise BadRecord(f"The JSON from line {line} is malformed at {place}: {error.msg}.") from None
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise BadRecord(f"The JSON from line {line} holds a number with too many digits.") from None
    if _is_too_deep(value):
        raise too_deep
    return value, end


def _is_too_deep(value: object) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_DEPTH):
        children = (child for item in level for child in (item.values() if isinstance(item, dict) else item))
        level = [child for child in children if isinstance(child, dict | list)]
    return bool(level)
