"""A grid of text from any source, and which of its rows carry data."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from foundation.spreadsheets.cells import Row, tidy
from foundation.spreadsheets.file_limits import Limits

RawRow = tuple[int, Sequence[str]]

_RULE = re.compile(r"[-=_*~+|:.,;–—─ ]*|```\w*")
_REMARK = re.compile(
    r"(?i)(?:(?:grand |sub-?)?totals?|count|รวม(?:ทั้งหมด|ทั้งสิ้น)?|จำนวน|tổng(?: cộng| số)?)"
    r"(?:[\W\d]|players|entries|entrants|participants|matches|rows|คน|người|trận)*"
    r"|\(?\d+ (?:players|entries|entrants|participants|matches|rows|records|คน|người)\)?"
    r"|(?:generated|exported|printed|downloaded|last updated)\b.+|page \d+(?: ?(?:of|/) ?\d+)?|end of \w+"
    r"|(?:notes?|source|หมายเหตุ|ghi chú) ?:.*|(?:#|//) \D.*"
)
_DATA = re.compile(r"@|\d[-/.]\d+[-/.]\d")


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    raw_rows: Callable[[], Iterable[RawRow]]

    def rows(self, limits: Limits) -> Iterator[Row]:
        """Tidied rows, without empty cells at their ends. Blank rows and ruled lines are left out."""
        # Most cells repeat: the cache saves both the work and a copy of each.
        tidied = lru_cache(maxsize=200_000)(tidy)
        for line, raw in self.raw_rows():
            cells = list(map(tidied, raw))
            while cells and not cells[-1]:
                cells.pop()
            limits.check_columns(len(cells))
            if not all(map(_RULE.fullmatch, cells)):
                yield line, tuple(cells)


def is_remark(cells: tuple[str, ...]) -> bool:
    """Whether a row is a total, a page footer or a comment. "Total" beside an email or a date is a player."""
    first = next(filter(None, cells))
    return _REMARK.fullmatch(first) is not None and not any(_DATA.search(cell) for cell in cells if cell != first)
