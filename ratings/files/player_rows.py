"""The layout with a row for each player of each match."""

from collections import defaultdict
from functools import cache

from foundation.spreadsheets import Problem, is_error
from foundation.spreadsheets.cells import plain_number
from foundation.text.phrases import gettext_noop
from ratings.files.joining import date_text, full_name, in_date_order, in_name_order, told_apart
from ratings.files.layout import ResultRow
from ratings.files.roles import Roles
from ratings.files.table import Table

NO_MATCH = gettext_noop("This line does not say which match it belongs to.")


def read_player_rows(table: Table, roles: Roles) -> tuple[dict[str, list[ResultRow]], list[Problem]]:
    """Rows by match id. If no column numbers the matches, they all come under the id ""."""
    id_columns = roles["match"] or roles["round"]
    date_columns = in_date_order(table, roles["played_at"])
    ranks, scores, lengths, rounds = (
        _cells(table, roles[role]) for role in ("rank", "score", "relative_length", "round")
    )
    results = _cells(table, roles["winner"] or roles["result"])
    ids, players = _cells(table, id_columns), _players(table, roles)
    plain = cache(plain_number)

    matches: dict[str, list[ResultRow]] = defaultdict(list)
    problems = []
    line_above, id_above = 0, ""
    for index, (line, cells) in enumerate(table.rows):
        match_id = "" if is_error(ids[index]) else plain(ids[index])
        date, round_ = date_text(cells, date_columns), plain(rounds[index])
        others = tuple(plain(cells[column]) for column in id_columns[1:])
        # People often write the match and its date on its first row only.
        is_placed = ranks[index] or scores[index] or (players[index] and "rank" not in roles)
        if not match_id and not date and is_placed and line_above == line - 1:
            match_id = id_above
        line_above, id_above = line, match_id
        if id_columns and not match_id:
            problems.append(Problem.at(line, NO_MATCH))
            continue
        rows = matches[match_id]
        if rows:
            date, round_ = date or rows[-1].date, round_ or rows[-1].round
            others = tuple(cell or above for cell, above in zip(others, rows[-1].table, strict=True))
        outcome = ranks[index], scores[index], results[index]
        rows.append(ResultRow(line, date, players[index], *outcome, lengths[index], round_, others))
    return matches, problems


def _cells(table: Table, columns: list[int]) -> list[str]:
    """The cells of the first of these columns, or empty ones if there is none."""
    if not columns:
        return [""] * len(table.rows)
    return [cells[columns[0]] for _, cells in table.rows]


def _players(table: Table, roles: Roles) -> list[str]:
    columns = in_name_order(table, roles["player"], roles["surname"])
    names = [full_name(cells, columns) for _, cells in table.rows]
    if "player_id" not in roles:
        return names
    people = list(zip(names, _cells(table, roles["player_id"]), strict=True))
    distinct = told_apart(people)
    return [distinct[person] for person in people]
