"""From the rows that share a match id to whole matches, or to the problems that keep them out."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from foundation.spreadsheets import Problem, is_error
from foundation.spreadsheets.ordinals import read_rank
from foundation.text.phrases import gettext_noop
from ratings.files.layout import LONGEST_MATCH, LONGEST_NAME, MOST_SEATS, SHORTEST_MATCH, PastMatch

NO_DATE = gettext_noop("Match %(match)s is left out: it has no date.")
BAD_DATE = gettext_noop("Match %(match)s is left out: “%(value)s” cannot be read as a date. Write it like 2025-01-31.")
WRONG_ORDER = gettext_noop(
    "Match %(match)s is left out: “%(value)s” has its day and month in the other order than the one chosen."
)
TWO_DATES = gettext_noop("Match %(match)s is left out: its date or round here differs from that on line %(first)s.")
NO_PLAYER = gettext_noop("Match %(match)s is left out: this line names no player.")
LONG_VALUE = gettext_noop("Match %(match)s is left out: “%(value)s” is longer than %(limit)s characters.")
NO_RANK = gettext_noop("Match %(match)s is left out: %(player)s has no rank.")
BAD_RANK = gettext_noop("Match %(match)s is left out: “%(value)s” is not a rank. Write 1 for first, 2 for second.")
TWO_RANKS = gettext_noop("Match %(match)s is left out: %(player)s is already on line %(first)s with another rank.")
BAD_LENGTH = gettext_noop(
    "Match %(match)s is left out: its relative length must be one number, from %(least)s to %(most)s."
)
REPEATED = gettext_noop("This line repeats line %(first)s, and is counted only once.")
ALONE = gettext_noop("Match %(match)s is left out: it has only one player.")
CROWDED = gettext_noop("Match %(match)s is left out: it has more than %(limit)s players.")


class ResultRow(NamedTuple):
    """One row, as its cells spell it."""

    line: int
    date: str
    round: str
    player: str
    rank: str
    length: str


class Dates(NamedTuple):
    times: dict[str, datetime]  # by cell
    in_other_order: set[str]  # cells that would have a time if day and month changed places


def matches_of(match_id: str, rows: list[ResultRow], dates: Dates) -> Iterator[PastMatch | Problem]:
    sittings, slips = _sittings(match_id, rows, dates.times)
    yield from slips
    for sitting in sittings:
        faults = [fault for seat in sitting if (fault := _fault(match_id, seat, dates))]
        yield from faults or _match(match_id, sitting, dates.times[sitting[0].date])


def _sittings(
    match_id: str, rows: list[ResultRow], times: dict[str, datetime]
) -> tuple[list[list[ResultRow]], list[Problem]]:
    """Split the rows of an id that is used again on another date or round.

    A row on its own there is a slip of the pen, and spoils the sitting nearest to it in the file.
    """
    keys = [(times.get(seat.date), seat.round) for seat in rows]
    sittings: dict[tuple[datetime | None, str], list[ResultRow]] = defaultdict(list)
    for key, seat in zip(keys, rows, strict=True):
        sittings[key].append(seat)
    spoiled, slips = set(), []
    for index in reversed(range(len(rows)) if len(sittings) > 1 else ()):
        seat = rows[index]
        if len(sittings[keys[index]]) == 1 and keys[index] not in spoiled:
            beside = [other for other in (index - 1, index + 1) if 0 <= other < len(rows)]
            _, nearest = min((abs(rows[other].line - seat.line), other) for other in beside)
            spoiled |= {keys[index], keys[nearest]}
            if seat.date in times and rows[nearest].date in times:
                slips.append(Problem.at(seat.line, TWO_DATES, match=match_id, first=rows[nearest].line))
    # Rows with no readable date go on, to be reported as that.
    return [seats for key, seats in sittings.items() if key not in spoiled or key[0] is None], slips


def _fault(match_id: str, seat: ResultRow, dates: Dates) -> Problem | None:
    if seat.date not in dates.times:
        template = WRONG_ORDER if seat.date in dates.in_other_order else BAD_DATE if seat.date else NO_DATE
        return Problem.at(seat.line, template, match=match_id, value=seat.date)
    if not seat.player or is_error(seat.player):
        return Problem.at(seat.line, NO_PLAYER, match=match_id)
    for value in (seat.player, match_id):
        if len(value) > LONGEST_NAME:
            return Problem.at(seat.line, LONG_VALUE, match=match_id, value=value, limit=LONGEST_NAME)
    if not read_rank(seat.rank):
        template = BAD_RANK if seat.rank else NO_RANK
        return Problem.at(seat.line, template, match=match_id, player=seat.player, value=seat.rank)
    return None


def _match(match_id: str, rows: list[ResultRow], played_at: datetime) -> Iterator[PastMatch | Problem]:
    seats: dict[str, ResultRow] = {}
    for seat in rows:
        first = seats.setdefault(seat.player, seat)
        if read_rank(first.rank) != read_rank(seat.rank):
            yield Problem.at(seat.line, TWO_RANKS, match=match_id, player=seat.player, first=first.line)
            return
        if first is not seat:
            yield Problem.at(seat.line, REPEATED, first=first.line)
    if (length := _length(rows)) is None:
        yield Problem.at(rows[0].line, BAD_LENGTH, match=match_id, least=str(SHORTEST_MATCH), most=LONGEST_MATCH)
    elif 2 <= len(seats) <= MOST_SEATS:
        ranks = tuple(read_rank(seat.rank) for seat in seats.values())
        yield PastMatch(match_id, played_at, tuple(seats), ranks, rows[0].line, length)
    else:
        yield Problem.at(rows[0].line, ALONE if len(seats) < 2 else CROWDED, match=match_id, limit=MOST_SEATS)


def _length(rows: list[ResultRow]) -> float | None:
    """It may stand on any of a match's rows. Gives None if it is faulty."""
    try:
        given = {float(seat.length.replace(",", ".")) for seat in rows if seat.length}
    except ValueError:
        return None
    length = given.pop() if given else 1.0
    return length if not given and SHORTEST_MATCH <= length <= LONGEST_MATCH else None
