"""The visible sheets of an xlsx, xlsb, xls or ods workbook."""

import io
import json
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from foundation.spreadsheets.file_limits import MB, Limits
from foundation.spreadsheets.problems import Unreadable
from foundation.spreadsheets.sheets import RawRow, Sheet
from foundation.text.phrases import gettext_noop

DAMAGED = gettext_noop(
    "The file is damaged, spans too many cells, or is not an xlsx, xls or ods workbook. Save it again as xlsx or CSV."
)
LOCKED = gettext_noop("The workbook is protected by a password. Save a copy without one.")

_ZIP = b"PK\x03\x04"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_PROGRAM = Path(__file__).with_name("workbook_process.py")


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _COMPOUND_FILE))


def sheets(data: bytes, limits: Limits) -> list[Sheet]:
    """A sheet past the limits refuses only when it is read, so that it does not spoil the others."""
    if data.startswith(_ZIP):
        limits.check_unpacked_size(_unpacked_size(data))
    reports = _unpack(data, limits)
    if any(report.get("locked") for report in reports):
        raise Unreadable("workbook_locked", LOCKED)
    return [Sheet(report["name"], partial(_rows, report, limits)) for report in reports]


def _unpacked_size(data: bytes) -> int:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise Unreadable("workbook_damaged", DAMAGED) from None


def _unpack(data: bytes, limits: Limits) -> list[dict[str, Any]]:
    memory = 200 * MB + 200 * limits.cells + 2 * limits.unpacked_size
    seconds = 5 + limits.cells // 200_000
    caps = (limits.rows, limits.columns, limits.cells, memory, seconds)
    command = [sys.executable, "-P", str(_PROGRAM), *map(str, caps)]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=10 * seconds, check=False)
    except subprocess.TimeoutExpired:
        raise limits.too_many_cells() from None
    if done.returncode < 0 or b"MemoryError" in done.stderr:
        raise limits.too_many_cells()
    if done.returncode:
        raise Unreadable("workbook_damaged", DAMAGED)
    return [json.loads(line) for line in done.stdout.splitlines()]


def _rows(report: dict[str, Any], limits: Limits) -> Iterator[RawRow]:
    limits.check_rows(report["height"])
    limits.check_columns(report["width"])
    if report["rows"] is None:
        raise limits.too_many_cells()
    return enumerate(report["rows"], start=1)
