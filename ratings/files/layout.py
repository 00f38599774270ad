"""What a results file is read into, what its owner may say about it, and its limits."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import NamedTuple

from foundation.spreadsheets import Limits, Problem
from foundation.spreadsheets.dates import DateOrder
from foundation.spreadsheets.file_limits import MB

UPLOAD_LIMITS = Limits(size=10 * MB, rows=200_000, unpacked_size=100 * MB, cells=2_000_000)
COMMAND_LIMITS = Limits(size=200 * MB, rows=4_000_000, unpacked_size=1000 * MB, cells=20_000_000)
MOST_SEATS = 64
LONGEST_NAME = 100
SHORTEST_MATCH, LONGEST_MATCH = 0.01, 100

HEADER = ("match", "played_at", "player", "rank")


@dataclass(frozen=True, slots=True)
class Answers:
    """What the file's owner has said about it. The reader works out the rest, or asks."""

    date_order: DateOrder | None = None
    columns: Sequence[tuple[str, str | int]] = ()  # a role, and a heading or a column's index
    lowest_wins: bool = False
    game: str = ""  # the one to take from a file of several
    played_on: date | None = None  # for a file with no dates


class ResultRow(NamedTuple):
    """One player in one match, as the cells spell it. Every layout is read into these."""

    line: int
    date: str
    player: str
    rank: str = ""
    score: str = ""
    result: str = ""  # won, lost or drew, or the winner's name
    length: str = ""
    round: str = ""
    table: tuple[str, ...] = ()  # the other cells that tell its match from those with the same id


@dataclass(frozen=True, slots=True)
class PastMatch:
    id: str
    """As in the file. Clubs that number each evening's matches from 1 repeat it, so it is unique only with the time."""
    played_at: datetime
    players: tuple[str, ...]
    ranks: tuple[int, ...]
    line: int = field(default=0, compare=False)
    length: float = 1.0  # as a multiple of the game's usual match


@dataclass(frozen=True, slots=True)
class Results:
    matches: tuple[PastMatch, ...]
    problems: tuple[Problem, ...]
    has_dates: bool = True
