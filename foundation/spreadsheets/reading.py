"""Reads bytes or pasted text as a table. Every reader of files starts here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from foundation.spreadsheets import delimited, workbooks
from foundation.spreadsheets.cells import Row
from foundation.spreadsheets.decoding import decode
from foundation.spreadsheets.file_limits import Limits
from foundation.spreadsheets.headers import Column, Header, find_header
from foundation.spreadsheets.problems import Problem, Unreadable
from foundation.spreadsheets.sheets import Sheet, is_remark
from foundation.text.phrases import gettext_noop

EMPTY = gettext_noop("The file is empty.")
OTHER_SHEET = gettext_noop(
    "Only the sheet “%(read)s” was read. The sheet “%(other)s” has the same columns: save it as a file of its own "
    "if you want it too."
)
LINES_ABOVE = gettext_noop(
    "“%(value)s” was taken as the header, so the lines above it were not read. If they are data, delete this line."
)

ROWS_SEARCHED_FOR_HEADER = 30
SHEETS_SEARCHED = 30


@dataclass(frozen=True, slots=True)
class Grid:
    header: Header | None
    rows: Iterator[Row]
    """The data below the header, or all of it if there is none. Read as it is used, so it may raise `Unreadable`."""
    problems: tuple[Problem, ...] = ()

    def __contains__(self, key: str) -> bool:
        return self.header is not None and key in self.header.places

    def select(self, *keys: str) -> Iterator[tuple[int, list[str]]]:
        """Each row's line and its cells in these columns. A missing cell or column reads as empty."""
        known = self.header.places if self.header else {}
        places = [known.get(key, -1) for key in keys]
        for line, cells in self.rows:
            width = len(cells)
            yield line, [cells[place] if 0 <= place < width else "" for place in places]


@dataclass(frozen=True, slots=True)
class _Candidate:
    sheet: Sheet
    head: list[Row]
    header: Header | None
    refusal: Unreadable | None

    @property
    def merit(self) -> tuple[int, ...]:
        if self.header is None:
            return (0, self.refusal is not None or bool(self.head))
        return (1, self.head[-1][0] > self.header.line, *self.header.merit)


def read_table(source: bytes | str, columns: tuple[Column, ...], limits: Limits) -> Grid:
    """Find the sheet, separator and header row under which most of `columns` appear. Raises `Unreadable`."""
    candidates = [_look_at(sheet, columns, limits) for sheet in _sheets(source, limits)[:SHEETS_SEARCHED]]
    best = max(candidates, key=lambda candidate: candidate.merit, default=None)
    if best and best.refusal:
        raise best.refusal
    if not best or not best.head:
        raise Unreadable("file_empty", EMPTY)
    # A sheet too large to look at may be the one that is meant.
    for other in candidates:
        if other.refusal and other.sheet.name and not best.header:
            raise other.refusal
    return Grid(best.header, _data(best.sheet, best.header, limits), tuple(_passed_over(best, candidates)))


def _sheets(source: bytes | str, limits: Limits) -> list[Sheet]:
    limits.check_size(len(source))
    if isinstance(source, str):
        return delimited.readings(source, limits)
    if workbooks.is_workbook(source):
        return workbooks.sheets(source, limits)
    return delimited.readings(decode(source), limits)


def _look_at(sheet: Sheet, columns: tuple[Column, ...], limits: Limits) -> _Candidate:
    head: list[Row] = []
    refusal = None
    try:
        for row in islice(sheet.rows(limits), ROWS_SEARCHED_FOR_HEADER + 1):
            head.append(row)
    except Unreadable as error:
        refusal = error
    return _Candidate(sheet, head, find_header(head[:ROWS_SEARCHED_FOR_HEADER], columns), refusal)


def _data(sheet: Sheet, header: Header | None, limits: Limits) -> Iterator[Row]:
    for line, cells in sheet.rows(limits):
        if header and (line <= header.line or _repeats(header, cells)):
            continue
        if not is_remark(cells):
            yield line, cells


def _repeats(header: Header, cells: tuple[str, ...]) -> bool:
    for place in header.places.values():
        if place >= len(cells) or cells[place].casefold() != header.cells[place].casefold():
            return False
    return True


def _passed_over(best: _Candidate, candidates: Sequence[_Candidate]) -> Iterator[Problem]:
    """Report the places where data may have been left unread."""
    if not best.header:
        return
    # In a single column, a run of titles looks just like a run of names.
    lines = {line for line, _ in best.head}
    if len(best.header.cells) == 1 and {best.header.line - 1, best.header.line - 2} <= lines:
        yield Problem.at(best.header.line, LINES_ABOVE, value=best.header.cells[0])
    for other in candidates:
        if other.sheet.name == best.sheet.name or not other.header:
            continue
        if other.header.places.keys() == best.header.places.keys() and other.head[-1][0] > other.header.line:
            yield Problem.at(best.header.line, OTHER_SHEET, read=best.sheet.name, other=other.sheet.name)
