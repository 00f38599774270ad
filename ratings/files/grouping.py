"""From rows to whole matches, or to the problems that keep them out."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from foundation.spreadsheets import Problem, is_error
from foundation.spreadsheets.ordinals import read_rank
from foundation.text.phrases import gettext_noop
from ratings.files.dividing import looks_like_several
from ratings.files.layout import LONGEST_MATCH, LONGEST_NAME, MOST_SEATS, SHORTEST_MATCH, PastMatch, ResultRow
from ratings.files.placing import LOST, Scoring, faults_in_places, outcome_of, ranks_of

NO_DATE = gettext_noop("Match %(match)s is left out: it has no date.")
BAD_DATE = gettext_noop("Match %(match)s is left out: “%(value)s” cannot be read as a date. Write it like 2025-01-31.")
WRONG_ORDER = gettext_noop(
    "Match %(match)s is left out: “%(value)s” has its day and month in the other order than the one chosen."
)
FUTURE_YEAR = gettext_noop("Match %(match)s is left out: “%(value)s” would be in the future. Write its year in full.")
TWO_DATES = gettext_noop("Match %(match)s is left out: its date or round here differs from that on line %(first)s.")
TWO_TABLES = gettext_noop("Match %(match)s is left out: this line puts one player apart from those on line %(first)s.")
NO_PLAYER = gettext_noop("Match %(match)s is left out: this line names no player.")
LONG_VALUE = gettext_noop("Match %(match)s is left out: “%(value)s” is longer than %(limit)s characters.")
TWO_RANKS = gettext_noop("Match %(match)s is left out: %(player)s is already on line %(first)s with another rank.")
TWO_SEATS = gettext_noop("Match %(match)s is left out: %(player)s is in it twice.")
BAD_LENGTH = gettext_noop(
    "Match %(match)s is left out: its relative length must be one number, from %(least)s to %(most)s."
)
REPEATED = gettext_noop("This line repeats line %(first)s, and is counted only once.")
ALONE = gettext_noop("Match %(match)s is left out: it has only one player.")
CROWDED = gettext_noop("Match %(match)s is left out: it has more than %(limit)s players.")
SEVERAL = gettext_noop(
    "Match %(match)s is left out: it has several first and second places, so it may be several matches. "
    "Add a column that tells them apart."
)


class Dates(NamedTuple):
    times: dict[str, datetime]  # by cell
    faults: dict[str, str]  # by cell, the template that says why it has no time


def split_by_date(match_id: str, rows: list[ResultRow], dates: Dates) -> Iterator[list[ResultRow] | Problem]:
    """Split the rows of an id that is used again on another date, round or table.

    A row on its own there is probably a typing mistake, so the group nearest to it in the file is left out too.
    """
    keys = [(dates.times.get(row.date), row.round, tuple(map(str.casefold, row.table))) for row in rows]
    groups = defaultdict(list)
    for key, row in zip(keys, rows, strict=True):
        groups[key].append(row)
    if len(groups) == 1:
        yield rows
        return
    spoiled = set()
    for index in reversed(range(len(rows))):
        row, key = rows[index], keys[index]
        if len(groups[key]) > 1 or key in spoiled:
            continue
        beside = [other for other in (index - 1, index + 1) if 0 <= other < len(rows)]
        _, nearest = min((abs(rows[other].line - row.line), other) for other in beside)
        spoiled |= {key, keys[nearest]}
        if row.date in dates.times and rows[nearest].date in dates.times:
            template = TWO_TABLES if key[:2] == keys[nearest][:2] else TWO_DATES
            yield Problem.at(row.line, template, match=match_id or row.date, first=rows[nearest].line)
    for key, group in groups.items():
        if key not in spoiled or key[0] is None:  # rows with no readable date go on, to be reported as that
            yield group


def runs_of(rows: list[ResultRow]) -> list[list[ResultRow]]:
    """Split rows that nothing else tells apart, wherever the places start again from 1.

    Gives nothing if they seem to be several matches, but not one after another.
    """
    places = [_stated_place(row) for row in rows]
    starts = [index for index in range(1, len(rows)) if places[index] < places[index - 1]]
    bounds = list(zip([0, *starts], [*starts, len(rows)], strict=True))
    if starts and all(_is_in_order(places[start:end]) for start, end in bounds):
        return [rows[start:end] for start, end in bounds]
    return [] if looks_like_several(places) else [rows]


def _stated_place(row: ResultRow) -> int:
    if outcome := outcome_of(row.result):
        return 2 if outcome == LOST else 1
    return read_rank(row.rank)


def _is_in_order(places: list[int]) -> bool:
    return len(places) > 1 and all(0 < place <= position for position, place in enumerate(places, start=1))


def match_of(match_id: str, rows: list[ResultRow], dates: Dates, scoring: Scoring) -> Iterator[PastMatch | Problem]:
    """The match, unless it has a fault, and its problems."""
    if faults := _faults(match_id, rows, dates, scoring):
        yield from faults
        return
    seats: dict[str, ResultRow] = {}
    for row in rows:
        first = seats.setdefault(row.player, row)
        if first is row:
            continue
        if first.line == row.line:
            yield Problem.at(row.line, TWO_SEATS, match=match_id, player=row.player)
            return
        if _outcome(first, scoring) != _outcome(row, scoring):
            yield Problem.at(row.line, TWO_RANKS, match=match_id, player=row.player, first=first.line)
            return
        yield Problem.at(row.line, REPEATED, first=first.line)
    line = rows[0].line
    if (length := _length(rows)) is None:
        yield Problem.at(line, BAD_LENGTH, match=match_id, least=str(SHORTEST_MATCH), most=LONGEST_MATCH)
    elif len(seats) < 2:
        yield Problem.at(line, ALONE, match=match_id)
    elif len(seats) > MOST_SEATS:
        yield Problem.at(line, CROWDED, match=match_id, limit=MOST_SEATS)
    elif isinstance(ranks := ranks_of(match_id, list(seats.values()), scoring), Problem):
        yield ranks
    else:
        yield PastMatch(match_id, dates.times[rows[0].date], tuple(seats), ranks, line, length)


def _outcome(row: ResultRow, scoring: Scoring) -> object:
    return read_rank(row.rank) or (scoring.values.get(row.score), outcome_of(row.result))


def _faults(match_id: str, rows: list[ResultRow], dates: Dates, scoring: Scoring) -> list[Problem]:
    """The first fault of each line."""
    # A match with too many players is reported as such, since looking for its winners by name would be slow.
    in_places = faults_in_places(match_id, rows, scoring) if len(rows) <= 2 * MOST_SEATS else {}
    faults: dict[int, Problem] = {}
    for index, row in enumerate(rows):
        if fault := _fault(match_id, row, dates) or in_places.get(index):
            faults.setdefault(row.line, fault)
    if not faults and len(rows) > 2 * MOST_SEATS:
        return [Problem.at(rows[0].line, CROWDED, match=match_id, limit=MOST_SEATS)]
    return list(faults.values())


def _fault(match_id: str, row: ResultRow, dates: Dates) -> Problem | None:
    if row.date not in dates.times:
        return Problem.at(row.line, dates.faults[row.date], match=match_id, value=row.date)
    if not row.player or is_error(row.player):
        return Problem.at(row.line, NO_PLAYER, match=match_id)
    for value in (row.player, match_id):
        if len(value) > LONGEST_NAME:
            return Problem.at(row.line, LONG_VALUE, match=match_id, value=value, limit=LONGEST_NAME)
    return None


def _length(rows: list[ResultRow]) -> float | None:
    """It may stand on any of a match's rows. Gives None if it is faulty."""
    try:
        given = {float(seat.length.replace(",", ".")) for seat in rows if seat.length}
    except ValueError:
        return None
    length = given.pop() if given else 1.0
    return length if not given and SHORTEST_MATCH <= length <= LONGEST_MATCH else None
