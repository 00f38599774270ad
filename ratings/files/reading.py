"""A results file's rows, grouped by match id and dated."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import chain

from foundation.spreadsheets import Grid, Limits, Problem, Unreadable, is_error, name_key, read_table
from foundation.spreadsheets.cells import plain_number
from foundation.spreadsheets.dates import DateOrder, read_date, settle_order
from foundation.text.phrases import gettext_noop
from ratings.files.grouping import Dates, ResultRow, matches_of
from ratings.files.layout import COLUMNS, HEADER, UPLOAD_LIMITS, Results

NO_HEADER = gettext_noop("No header row was found. Head the columns match, played_at, player and rank.")
MISSING_COLUMNS = gettext_noop(
    "The header on line %(line)s has no column for %(missing)s. Head the columns match, played_at, player and rank."
)
NO_RESULTS = gettext_noop("There are no results below the header.")
NO_MATCH = gettext_noop("This line does not say which match it belongs to.")


def read_results(
    source: bytes | str, *, date_order: DateOrder | None = None, limits: Limits = UPLOAD_LIMITS
) -> Results:
    """Matches in time order, then file order. One with a faulty line is left out whole, as a part would be untrue.

    Raises `AmbiguousDates` if it needs `date_order`, and its parent `Unreadable` if the file cannot be read at all.
    """
    table = read_table(source, COLUMNS, limits)
    _check_header(table)
    seats = _seats_by_match(table)
    if not seats:
        raise Unreadable("no_results", NO_RESULTS)
    problems = [*table.problems, *(Problem.at(seat.line, NO_MATCH) for seat in seats.pop("", []))]
    dates = _read_dates(chain.from_iterable(seats.values()), date_order)
    matches = []
    for match_id, rows in seats.items():
        for found in matches_of(match_id, rows, dates):
            if isinstance(found, Problem):
                problems.append(found)
            else:
                matches.append(found)
    matches.sort(key=lambda match: (match.played_at, match.line))
    return Results(tuple(matches), tuple(sorted(problems, key=lambda problem: problem.line)))


def _check_header(table: Grid) -> None:
    if table.header is None:
        raise Unreadable("no_header", NO_HEADER)
    stand_ins = {"match": ("table", "round", "id"), "played_at": ("time",)}
    if missing := [key for key in HEADER if not any(name in table for name in (key, *stand_ins.get(key, ())))]:
        raise Unreadable("missing_columns", MISSING_COLUMNS, line=table.header.line, missing=", ".join(missing))


def _seats_by_match(table: Grid) -> dict[str, list[ResultRow]]:
    """Rows by match, each player under the first spelling of their name."""
    id_column = next(key for key in ("match", "table", "round", "id") if key in table)
    seats: dict[str, list[ResultRow]] = defaultdict(list)
    spellings: dict[str, str] = {}
    first_spelling = cache(lambda name: spellings.setdefault(name_key(name), name))
    plain_id = cache(plain_number)
    above = (0, "")
    for line, cells in table.select(id_column, "played_at", "time", "round", "player", "rank", "relative_length"):
        match_id, date, time, round_, player, rank, length = cells
        match_id = "" if is_error(match_id) else plain_id(match_id)
        date = f"{date} {time}".strip() if time and ":" not in date else date
        # People often write the match and its date on its first row only.
        if not match_id and not date and rank and above[0] == line - 1:
            match_id = above[1]
        if earlier := seats[match_id]:
            date, round_ = date or earlier[-1].date, round_ or earlier[-1].round
        earlier.append(ResultRow(line, date, round_, first_spelling(player), rank, length))
        above = line, match_id
    return seats


def _read_dates(seats: Iterable[ResultRow], order: DateOrder | None) -> Dates:
    first_lines: dict[str, int] = {}
    for seat in seats:
        first_lines.setdefault(seat.date, seat.line)
    dates = [(line, cell, read_date(cell)) for cell, line in first_lines.items()]
    order = order or settle_order(dates)
    times = {cell: time for _, cell, readings in dates if (time := readings.under(order))}
    return Dates(times, {cell for _, cell, readings in dates if cell not in times and readings.under(None)})
