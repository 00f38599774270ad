"""Text to rows, under each separator that it might have been written with."""

import csv
import re
from collections.abc import Iterator
from functools import partial

from foundation.spreadsheets.file_limits import Limits
from foundation.spreadsheets.problems import Unreadable
from foundation.spreadsheets.sheets import RawRow, Sheet
from foundation.text.phrases import gettext_noop

OPEN_QUOTE = gettext_noop('The quotation mark (") that opens a cell on line %(line)s is never closed.')
LONG_LINE = gettext_noop("Line %(line)s is longer than %(limit)s characters, so this is probably not a table.")

LONGEST_LINE = 100_000
_SEPARATORS = "\t;,|"
_WHOLE_LINES = "\x1f"
_DECLARED = re.compile(r'(?i)"?sep=([^\w"])"?[,;\t ]*')
# In a pasted list, a comma and a space are more often part of a name ("Lee, Ana") than a separator.
_SIGNS = {"\t": "\t", ";": ";", ",": ",[^ ]", "|": r"\|"}


def readings(text: str, limits: Limits) -> list[Sheet]:
    """The text as one sheet for each possible separator, the likeliest first."""
    lines = _lines(text, limits)
    if declared := _DECLARED.fullmatch(lines[0]):
        lines[0], separators = "", [declared[1]]
    else:
        separators = _likely_separators([line[:1000] for line in lines[:200] if line.strip()])
    return [Sheet("", partial(_rows, lines, separator)) for separator in separators]


def _lines(text: str, limits: Limits) -> list[str]:
    text = text.lstrip("\ufeff").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    # Spreadsheets may save any number of empty rows below a table.
    end = text.find("\n", len(text.rstrip(_SEPARATORS + " \n\x1a")))
    text = text[:end] if end >= 0 else text
    limits.check_rows(text.count("\n") + 1)
    return text.split("\n")


def _likely_separators(sample: list[str]) -> list[str]:
    lines_with = {separator: sum(bool(re.search(sign, line)) for line in sample) for separator, sign in _SIGNS.items()}
    lines_with[_WHOLE_LINES] = 0
    present = [separator for separator in _SEPARATORS if any(separator in line for line in sample)]
    return sorted([_WHOLE_LINES, *present], key=lambda separator: -lines_with[separator])


def _rows(lines: list[str], separator: str) -> Iterator[RawRow]:
    index = 0
    while index < len(lines):
        line = lines[index]
        if len(line) > LONGEST_LINE:
            raise Unreadable("not_a_table", LONG_LINE, line=index + 1, limit=LONGEST_LINE)
        cells, used = _quoted_row(lines, index, separator) if '"' in line else (line.split(separator), 1)
        yield index + 1, cells
        index += used


def _quoted_row(lines: list[str], start: int, separator: str) -> tuple[list[str], int]:
    """The row that begins at `start`, and how many lines it takes up."""
    rest = (lines[index] + "\n" for index in range(start, len(lines)))
    reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        # Text after a closing quote is harmless. A quote left open would swallow the lines below.
        cells = next(csv.reader([lines[start] + "\n"], delimiter=separator, skipinitialspace=True))
        if cells[-1].endswith("\n"):
            raise Unreadable("open_quote", OPEN_QUOTE, line=start + 1) from None
        return cells, 1
