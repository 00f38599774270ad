"""The role of each column, and whether those roles make a layout that can be read."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from foundation.spreadsheets import Question, Unreadable, name_key
from foundation.spreadsheets.ordinals import read_rank
from foundation.text.phrases import gettext_noop
from ratings.files.layout import MOST_SEATS
from ratings.files.table import Table

NO_HEADER = gettext_noop("No header row was found. Say what each column is.")
MISSING_COLUMNS = gettext_noop(
    "The header on line %(line)s has no column for %(missing)s that is known by its heading. Say what each column is."
)
UNEVEN = gettext_noop(
    "The columns of players (%(players)s) and those of their ranks or scores (%(values)s) do not pair up. "
    "Say what each column is."
)
NO_SUCH_ROLE = gettext_noop("“%(role)s” is not a role that a column can have.")
NO_SUCH_HEADING = gettext_noop("No column is headed “%(heading)s”. The headings are: %(headings)s.")
ONE_COLUMN_ONLY = gettext_noop("Columns cannot be joined for %(role)s. Name one column.")

ROLES = (
    *("match", "round", "played_at", "game", "player", "surname", "player_id"),
    *("rank", "score", "result", "winner", "loser", "relative_length", "ignore"),
)
JOINABLE = ("match", "played_at", "player", "ignore")


class UnclearColumns(Question):
    def __init__(self, template: str, /, **values: str | int) -> None:
        super().__init__("unclear_columns", template, **values)


@dataclass
class Roles:
    """Each role's columns, by index. A place is a role too, and is named by its number: "1", "2".

    A role has an entry for each seat, and an entry has several columns if they are joined.
    """

    entries: dict[str, list[tuple[int, ...]]] = field(default_factory=dict)

    def __contains__(self, role: str) -> bool:
        return role in self.entries

    def __getitem__(self, role: str) -> list[int]:
        return [column for entry in self.entries.get(role, ()) for column in entry]

    def add(self, role: str, *columns: int | None) -> None:
        """Add each column as an entry of its own."""
        for column in columns:
            if column is not None:
                self.entries.setdefault(role, []).append((column,))

    def drop(self, *roles: str) -> None:
        for role in roles:
            self.entries.pop(role, None)

    def by_column(self) -> dict[int, str]:
        return {column: role for role in self.entries for column in self[role]}

    @property
    def players(self) -> list[tuple[int, ...]]:
        return self.entries.get("player", [])

    @property
    def places(self) -> list[tuple[int, int]]:
        """The place and column of each finisher, best first. A loser comes after all the others."""
        places = [(1, column) for column in self["winner"]]
        for role in filter(str.isdigit, self.entries):
            places += [(int(role), column) for column in self[role]]
        last = max((place for place, _ in places), default=1) + 1
        return sorted(places) + [(last, column) for column in self["loser"]]


def named_roles(table: Table, named: Iterable[tuple[str, str | int]]) -> Roles:
    """The roles that the file's owner has given. A heading that stands twice is taken from left to right."""
    roles = Roles()
    for name, heading in named:
        role = role_named(name)
        if isinstance(heading, int):
            columns: tuple[int, ...] = (heading,)
            if not 0 <= heading < len(table.headings):
                continue
        else:
            columns = _columns_headed(table, heading, taken=roles.by_column())
        if len(columns) > 1 and role not in JOINABLE:
            raise Unreadable("bad_column", ONE_COLUMN_ONLY, role=role)
        roles.entries.setdefault(role, []).append(columns)
    return roles


def role_named(name: str) -> str:
    if 0 < read_rank(name) <= MOST_SEATS:
        return str(read_rank(name))
    if name not in ROLES:
        raise Unreadable("bad_role", NO_SUCH_ROLE, role=name)
    return name


def _columns_headed(table: Table, text: str, taken: Iterable[int]) -> tuple[int, ...]:
    keys = [name_key(heading) for heading in table.headings]
    used = set(taken)
    columns = []
    for heading in [text] if name_key(text) in keys else text.split("+"):
        found = [column for column, key in enumerate(keys) if key == name_key(heading)]
        if not found:
            raise Unreadable("bad_column", NO_SUCH_HEADING, heading=heading, headings=", ".join(table.headings))
        columns.append(min(found, key=used.__contains__))
        used.add(columns[-1])
    return tuple(columns)


def check_layout(table: Table, roles: Roles) -> None:
    """Raises `UnclearColumns` unless the roles say who met whom, and how it ended."""
    if missing := _missing(roles):
        if not table.header_line:
            raise UnclearColumns(NO_HEADER)
        raise UnclearColumns(MISSING_COLUMNS, line=table.header_line, missing=", ".join(missing))
    for values in (roles["rank"], roles["score"]):
        if roles.players and values and len(values) != len(roles.players):
            raise UnclearColumns(UNEVEN, players=len(roles.players), values=len(values))


def _missing(roles: Roles) -> list[str]:
    if not roles.players:
        if max(len(roles.places), len(roles["rank"]), len(roles["score"])) > 1:
            return []
        missing = ["player"]
    else:
        missing = []
    if not any(role in roles for role in ("rank", "score", "result", "winner")):
        missing.append("rank")
    if len(roles.players) < 2 and not any(role in roles for role in ("match", "round", "played_at")):
        missing.append("match")
    return missing
