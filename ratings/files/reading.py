"""Reading a results file: find its layout, read that into rows, and make matches of the rows."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time
from functools import cache
from typing import NamedTuple

from foundation.spreadsheets import Limits, Problem, Unreadable, name_key
from foundation.spreadsheets.date_order import AHEAD_OF_UTC, DateCell, settle_order
from foundation.spreadsheets.dates import DateOrder, read_date
from foundation.spreadsheets.numbers import read_numbers
from foundation.text.phrases import gettext_noop
from ratings.files import grouping
from ratings.files.dividing import add_dividing_columns, check_other_columns
from ratings.files.games import rows_of_game
from ratings.files.guessing import guess_roles
from ratings.files.layout import UPLOAD_LIMITS, Answers, PastMatch, ResultRow, Results
from ratings.files.match_rows import check_for_more_players, read_match_rows
from ratings.files.placing import Scoring
from ratings.files.play_log import is_play_log, read_play_log
from ratings.files.player_rows import read_player_rows
from ratings.files.roles import Roles, check_layout, named_roles
from ratings.files.table import Table, open_table

NO_RESULTS = gettext_noop("There are no results below the header.")
NO_PLAYS = gettext_noop("This BG Stats export has no plays.")

NO_DAY = date(2000, 1, 1)  # for matches with no dates, which are then taken in file order
EXAMPLES = 3

MatchRows = tuple[str, list[ResultRow]]  # a match's id, or "", and its rows


class ColumnUse(NamedTuple):
    heading: str
    role: str
    examples: list[str]


def read_results(
    source: bytes | str, *, date_order: DateOrder | None = None, limits: Limits = UPLOAD_LIMITS
) -> Results:
    return ResultsFile(source, Answers(date_order), limits).read()


class ResultsFile:
    """Opening raises `Unreadable` if no answer could make the file readable."""

    def __init__(self, source: bytes | str, answers: Answers, limits: Limits = UPLOAD_LIMITS) -> None:
        limits.check_size(len(source))
        self.source, self.answers = source, answers
        self.table: Table | None = None
        self.roles = self.named = Roles()
        if is_play_log(source):
            return
        headings = [part for _, text in answers.columns if isinstance(text, str) for part in text.split("+")]
        self.table = open_table(source, headings, limits)
        if not self.table.rows:
            raise Unreadable("no_results", NO_RESULTS)
        self.named = named_roles(self.table, answers.columns)
        self.roles = guess_roles(self.table, self.named, answers.game)
        if self._has_a_player_a_row and "match" not in self.named:
            add_dividing_columns(self.table, self.roles)

    @property
    def columns(self) -> list[ColumnUse]:
        """How each column is understood. A BG Stats export has none."""
        if self.table is None:
            return []
        roles = self.roles.by_column()
        columns = []
        for index, heading in enumerate(self.table.headings):
            examples = list(dict.fromkeys(cell[:40] for cell in self.table.sample(index)))
            columns.append(ColumnUse(heading, roles.get(index, "ignore"), examples[:EXAMPLES]))
        return columns

    @property
    def has_dates(self) -> bool:
        return self.table is None or "played_at" in self.roles

    @property
    def _has_a_player_a_row(self) -> bool:
        return len(self.roles.players) == 1

    def read(self, now: datetime | None = None) -> Results:
        """Matches in time order, then file order. One with a faulty line is left out whole.

        Raises a `Question` if it needs another answer.
        """
        groups, problems, lowest_wins = self._rows()
        rows = _with_first_spellings(groups)
        dates = self._dates(rows, now or datetime.now(UTC))
        scoring = Scoring(read_numbers({row.score for row in rows}), lowest_wins)
        matches: list[PastMatch] = []
        for number, group in enumerate(self._single_matches(groups, dates, problems), start=1):
            match_id, seats = group
            match_id = " / ".join(filter(None, [match_id, *seats[0].table])) or str(number)
            for found in grouping.match_of(match_id, seats, dates, scoring):
                if isinstance(found, Problem):
                    problems.append(found)
                else:
                    matches.append(found)
        matches.sort(key=lambda match: (match.played_at, match.line))
        problems.sort(key=lambda problem: problem.line)
        return Results(tuple(matches), tuple(problems), self.has_dates)

    def _rows(self) -> tuple[list[MatchRows], list[Problem], bool]:
        """The rows by match id, the problems met so far, and whether the lowest score wins."""
        table, roles, answers = self.table, self.roles, self.answers
        if table is None:
            log = read_play_log(self.source, answers.game)
            if not log.matches and not log.problems:
                raise Unreadable("no_results", NO_PLAYS)
            return log.matches, log.problems, log.lowest_wins or answers.lowest_wins
        check_layout(table, roles)
        if "game" in roles:
            table = rows_of_game(table, roles["game"][0], answers.game)
        if not self._has_a_player_a_row:
            check_for_more_players(table, roles)
            groups, problems = read_match_rows(table, roles)
            return groups, [*table.problems, *problems], answers.lowest_wins
        if "match" not in self.named:
            check_other_columns(table, roles)
        by_id, problems = read_player_rows(table, roles)
        return list(by_id.items()), [*table.problems, *problems], answers.lowest_wins

    def _dates(self, rows: list[ResultRow], now: datetime) -> grouping.Dates:
        if self.has_dates:
            return _read_dates(rows, self.answers.date_order, now)
        return grouping.Dates({"": datetime.combine(self.answers.played_on or NO_DAY, time(), UTC)}, {})

    def _single_matches(
        self, groups: list[MatchRows], dates: grouping.Dates, problems: list[Problem]
    ) -> Iterator[MatchRows]:
        """Split the rows that share an id into matches, and add to `problems` where that fails."""
        if not self._has_a_player_a_row:
            yield from groups
            return
        ids_are_enough = "match" in self.roles and self.has_dates
        for match_id, rows in groups:
            for group in grouping.split_by_date(match_id, rows, dates):
                if isinstance(group, Problem):
                    problems.append(group)
                elif ids_are_enough:
                    yield match_id, group
                elif runs := grouping.runs_of(group):
                    yield from ((match_id, run) for run in runs)
                else:
                    problems.append(Problem.at(group[0].line, grouping.SEVERAL, match=match_id or group[0].date))


def _with_first_spellings(groups: list[MatchRows]) -> list[ResultRow]:
    """Give each player the spelling that comes first in the file. Returns all the rows, in file order."""
    in_file_order = sorted((row for _, rows in groups for row in rows), key=lambda row: row.line)
    key_of = cache(name_key)
    spellings: dict[str, str] = {}
    for row in in_file_order:
        spellings.setdefault(key_of(row.player), row.player)
    for _, rows in groups:
        for index, row in enumerate(rows):
            if (spelling := spellings[key_of(row.player)]) != row.player:
                rows[index] = row._replace(player=spelling)
    return in_file_order


def _read_dates(rows: list[ResultRow], chosen: DateOrder | None, now: datetime) -> grouping.Dates:
    first_lines: dict[str, int] = {}
    for row in rows:
        first_lines.setdefault(row.date, row.line)
    cells = [DateCell(line, text, read_date(text)) for text, line in first_lines.items()]
    order = chosen or settle_order(cells, now)
    dates = grouping.Dates({}, {})
    for _, text, readings in cells:
        moment = readings.under(order)
        if moment and readings.is_short and not chosen and moment > now + AHEAD_OF_UTC:
            dates.faults[text] = grouping.FUTURE_YEAR
        elif moment:
            dates.times[text] = moment
        elif readings.under(None) and order != "year-first":
            dates.faults[text] = grouping.WRONG_ORDER
        else:
            dates.faults[text] = grouping.BAD_DATE if text else grouping.NO_DATE
    return dates
