"""A results file as headings and rows, even if none of its headings is known."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from string import ascii_uppercase

from foundation.spreadsheets import Column, Limits, Problem, read_table
from foundation.spreadsheets.cells import Row
from foundation.spreadsheets.dates import read_date
from foundation.spreadsheets.numbers import read_numbers
from foundation.spreadsheets.reading import ROWS_SEARCHED_FOR_HEADER
from ratings.files.headings import COLUMNS

SAMPLE_SIZE = 200


@dataclass(frozen=True, slots=True)
class Table:
    header_line: int  # 0 if the file has no header
    headings: tuple[str, ...]  # a column with no heading goes by its letter
    rows: list[Row]  # each has a cell under every heading
    problems: tuple[Problem, ...]

    def filled_cells(self, column: int) -> Iterator[str]:
        return (cells[column] for _, cells in self.rows if cells[column])

    def sample(self, column: int) -> list[str]:
        return list(islice(self.filled_cells(column), SAMPLE_SIZE))

    def holds_numbers(self, column: int) -> bool:
        cells = set(self.sample(column))
        return 2 * len(read_numbers(cells)) > len(cells)

    def holds_dates(self, column: int) -> bool:
        cells = self.sample(column)[:20]
        return 2 * sum(map(_is_date, cells)) > len(cells)

    def filled_down(self, column: int) -> list[str]:
        """The column's cells, where an empty one repeats the one above."""
        filled, above = [], ""
        for _, cells in self.rows:
            above = cells[column] or above
            filled.append(above)
        return filled


def open_table(source: bytes | str, named_headings: Iterable[str], limits: Limits) -> Table:
    """`named_headings` are those that the file's owner has mentioned. They help to find the header."""
    named = tuple(Column(f"named {text}", text.replace(",", " ")) for text in named_headings if len(text) > 1)
    grid = read_table(source, COLUMNS + named, limits)
    if grid.header and len(grid.header.places) > 1:
        return _table((grid.header.line, grid.header.cells), list(grid.rows), grid.problems)
    rows = list(grid.rows)
    if grid.header and len(grid.header.cells) >= _usual_width(rows):
        return _table((grid.header.line, grid.header.cells), rows, grid.problems)
    if grid.header:  # one known word in a short line is a title
        rows = list(read_table(source, (), limits).rows)
    return _under_first_full_row(rows)


def _under_first_full_row(rows: list[Row]) -> Table:
    width = _usual_width(rows)
    for index, (line, cells) in enumerate(rows[:ROWS_SEARCHED_FOR_HEADER]):
        if len(cells) >= width and 2 * sum(map(bool, cells)) > width:
            if _is_data(cells):
                break
            return _table((line, cells), [row for row in rows[index + 1 :] if row[1] != cells], ())
    return _table((0, ()), rows, ())


def _is_data(cells: tuple[str, ...]) -> bool:
    """Headings are words, or places that count up from 1."""
    numbers = read_numbers(cells)
    values = [numbers[cell] for cell in cells if cell in numbers]
    return any(map(_is_date, cells)) or len(values) == 1 or values != list(range(1, len(values) + 1))


def _is_date(cell: str) -> bool:
    """A bare number may be anything, so it does not count."""
    readings = read_date(cell)
    return bool(readings.under(None) or readings.year_first) and not read_numbers([cell])


def _usual_width(rows: list[Row]) -> int:
    widths = Counter(len(cells) for _, cells in rows[:SAMPLE_SIZE])
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _table(header: Row, rows: list[Row], problems: tuple[Problem, ...]) -> Table:
    header_line, headings = header
    width = max(len(headings), max((len(cells) for _, cells in rows), default=0))
    # Only as far as the header and the usual row reach, or one stray cell would make every row long.
    width = min(width, max(len(headings), _usual_width(rows))) if headings else width
    for index, (line, cells) in enumerate(rows):
        if len(cells) < width:
            rows[index] = line, cells + ("",) * (width - len(cells))
    headings += ("",) * (width - len(headings))
    return Table(header_line, tuple(text or _letter(index) for index, text in enumerate(headings)), rows, problems)


def _letter(index: int) -> str:
    first, second = divmod(index, len(ascii_uppercase))
    return ascii_uppercase[first - 1 : first] + ascii_uppercase[second]
