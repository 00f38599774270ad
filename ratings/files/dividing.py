"""The further columns that tell matches apart, in a file with a row for each player.

A heading alone cannot say: “Year” may be the season or a pupil's class. So a column counts if it cuts the rows of one
match id into whole matches.
"""

from collections import defaultdict

from foundation.spreadsheets.cells import plain_number
from foundation.spreadsheets.dates import read_date
from foundation.spreadsheets.ordinals import read_rank
from foundation.text.phrases import gettext_noop
from ratings.files.headings import meaning
from ratings.files.roles import Roles, UnclearColumns
from ratings.files.table import Table

MAY_DIVIDE = gettext_noop(
    "The match on line %(line)s has several first and second places. Say whether the column “%(heading)s” tells "
    "matches apart."
)

Group = list[int]  # indexes of rows
_DIVIDERS = ("match", "table", "round", "year", "month", "event", "id")


def add_dividing_columns(table: Table, roles: Roles) -> None:
    keys = {column: meaning(table.headings[column]).key for column in _spare_columns(table, roles)}
    candidates = [column for column, key in keys.items() if key in _DIVIDERS]
    if not candidates:
        return
    ranks, groups = _ranks(table, roles), _groups(table, roles)
    for column in sorted(candidates, key=lambda column: _DIVIDERS.index(keys[column])):
        if keys[column] == "id" and ("match" in roles or "round" in roles):
            continue  # it numbers the rows or the players
        cells = table.filled_down(column)
        parts = [_divided(group, cells) for group in groups]
        new_parts = [part for pieces in parts if len(pieces) > 1 or keys[column] == "id" for part in pieces]
        if _are_matches(new_parts, ranks, keys[column]):
            roles.add("match", column)
            groups = [part for pieces in parts for part in pieces]


def _are_matches(parts: list[Group], ranks: list[int], key: str) -> bool:
    """A heading such as “Table” is believed unless it leaves most players alone. A vaguer one needs more."""
    if key in ("match", "table", "round"):
        return 2 * sum(len(part) > 1 for part in parts) >= len(parts) > 0
    return 2 * sum(_is_whole(part, ranks) for part in parts) > len(parts)


def check_other_columns(table: Table, roles: Roles) -> None:
    """Raises `UnclearColumns` if a column with an unknown heading seems to tell matches apart."""
    spare = _spare_columns(table, roles)
    if not spare or "rank" not in roles or "match" not in roles:
        return
    ranks = _ranks(table, roles)
    doubled = [group for group in _groups(table, roles) if looks_like_several([ranks[row] for row in group])]
    for column in spare if doubled else ():
        cells = table.filled_down(column)
        parts = [_divided(group, cells) for group in doubled]
        if all(len(pieces) > 1 and all(_is_whole(part, ranks) for part in pieces) for pieces in parts):
            raise UnclearColumns(MAY_DIVIDE, line=table.rows[doubled[0][0]][0], heading=table.headings[column])


def looks_like_several(ranks: list[int]) -> bool:
    return ranks.count(1) > 1 and ranks.count(2) > 1


def _spare_columns(table: Table, roles: Roles) -> list[int]:
    used = roles.by_column()
    return [column for column in range(len(table.headings)) if column not in used]


def _ranks(table: Table, roles: Roles) -> list[int]:
    """Each row's rank. With no ranks, any row may be the winner's."""
    if "rank" not in roles:
        return [1] * len(table.rows)
    column = roles["rank"][0]
    return [read_rank(cells[column]) for _, cells in table.rows]


def _groups(table: Table, roles: Roles) -> list[Group]:
    """The rows that would be one match, by the roles so far."""
    groups = [list(range(len(table.rows)))]
    for column in roles["match"] + roles["round"] + roles["game"] + roles["played_at"]:
        cells = table.filled_down(column)
        if column in roles["played_at"]:  # one day may be spelled in two ways
            days = {cell: str(read_date(cell).under(None) or cell) for cell in set(cells)}
            cells = [days[cell] for cell in cells]
        groups = [part for group in groups for part in _divided(group, cells)]
    return groups


def _divided(group: Group, cells: list[str]) -> list[Group]:
    parts = defaultdict(list)
    for row in group:
        parts[plain_number(cells[row]).casefold()].append(row)
    return list(parts.values())


def _is_whole(part: Group, ranks: list[int]) -> bool:
    return len(part) > 1 and any(ranks[row] == 1 for row in part)
