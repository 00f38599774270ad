"""The roles of the columns that the file's owner has not named, from their headings and cells."""

import re
from collections import defaultdict

from foundation.spreadsheets import name_key
from foundation.spreadsheets.dates import read_date
from foundation.spreadsheets.headers import words_of
from foundation.spreadsheets.ordinals import read_rank
from ratings.files.headings import meaning, place_heading, seat_heading
from ratings.files.placing import outcome_of, scores_in
from ratings.files.roles import Roles
from ratings.files.table import Table

_NAME_PARTS = ("middle_name", "surname", "leading_surname", "leading_middle_name")
_GAME_HEADINGS = ("game", "เกม")
_NOT_A_TITLE = re.compile(
    r"(?i).{0,2}|\S*\d\S*|[\W\d]+|.*\b(?:game|match|round|table|heat|race|final|semi\w*|quarter\w*|trận|ván) ?#?\d*\w?"
    r"|(?:เกม|นัด|รอบ|โต๊ะ).*"
)


class _Unnamed:
    """The columns that are left to guess at."""

    def __init__(self, table: Table, named: Roles) -> None:
        self.table = table
        taken = named.by_column() if table.header_line else range(len(table.headings))
        self.headings = {column: text for column, text in enumerate(table.headings) if column not in taken}
        self.meanings = {column: meaning(text) for column, text in self.headings.items()}

    def all(self, *keys: str) -> list[int]:
        """The columns with these meanings: by key, and then the surest first."""
        found = [column for column, each in self.meanings.items() if each.key in keys]
        return sorted(found, key=lambda column: (keys.index(self.meanings[column].key), self.meanings[column].doubt))

    def best(self, *keys: str) -> int | None:
        return next(iter(self.all(*keys)), None)


def guess_roles(table: Table, named: Roles, game: str) -> Roles:
    unnamed = _Unnamed(table, named)
    roles = _seats_across(unnamed, len(named.players)) or _places_across(unnamed, named) or _player_a_row(unnamed)
    _add_match(unnamed, roles, game)
    _add_date(unnamed, roles)
    roles.add("relative_length", unnamed.best("relative_length"))
    if "score" in named:
        roles.drop("rank")
    if any(len(entry) > 1 for entry in named.players):
        roles.drop("surname")
    if len(named.places) > 1:
        roles.drop("player", "rank", "score")
    return Roles(roles.entries | named.entries)


def _seats_across(unnamed: _Unnamed, named_players: int) -> Roles | None:
    """Player 1, Player 2, Score 1, Score 2. Or Home, Away, Result."""
    players, values = _seat_columns(unnamed)
    seats = named_players or len(players)
    if seats < 2:
        return None
    roles = Roles()
    roles.add("player", *players)
    for (role, _word), columns in values.items():
        if len(columns) == seats and role not in roles and (role == "score" or _are_places(unnamed.table, columns)):
            roles.add(role, *columns)
    roles.add("winner", unnamed.best("winner"))
    for column in unnamed.all("result", "score"):
        has_two_scores = any(map(scores_in, unnamed.table.sample(column)))
        if has_two_scores and players and _usually_comes_second(unnamed.headings[players[0]]):
            continue  # under “Away, Home”, 3-1 may be a win for either
        if has_two_scores or unnamed.meanings[column].key == "result":
            roles.add("result", column)
            break
    if "rank" in roles:
        roles.drop("score", "result", "winner")
    has_outcome = any(role in roles for role in ("rank", "score", "result", "winner"))
    if not has_outcome and unnamed.best("player") is not None and unnamed.best("rank", "score") is not None:
        return None  # a row for each player, which also names an opponent
    return roles


def _usually_comes_second(text: str) -> bool:
    heading = seat_heading(text)
    return heading is not None and heading.seat in ("away", "black", "opponent", "2", "b")


def _seat_columns(unnamed: _Unnamed) -> tuple[list[int], dict[tuple[str, str], list[int]]]:
    """The players' columns, and the columns of values by their role and word."""
    seats: dict[int, str] = {}
    values = defaultdict(list)
    for column, text in unnamed.headings.items():
        heading = seat_heading(text)
        if heading and heading.role == "player":
            seats[column] = heading.seat
        elif heading:
            values[heading.role, heading.word].append(column)
    plain = [column for column, seat in seats.items() if not seat]
    if plain and "opponent" in seats.values():
        return [plain[0], *(column for column, seat in seats.items() if seat == "opponent")], values
    if len(plain) > 1 and len({name_key(unnamed.headings[column]) for column in plain}) == 1:
        return plain, values
    if plain and (unnamed.best("rank") is not None or len(unnamed.all("score")) == 1):
        return [], values
    players = [column for column, seat in seats.items() if seat]
    if not players and any(role == "score" for role, _word in values):
        players = [column for column, text in unnamed.headings.items() if text.isdigit()]
    if len({seats.get(column, column) for column in players}) < len(players):
        return [], values  # “Player 1” and “Team 1”: it is unclear which are the players
    return players, values


def _are_places(table: Table, columns: list[int]) -> bool:
    """“Home rank” may be a place in the league, but a match has a first place."""
    rows = table.rows[:200]
    firsts = sum(any(read_rank(cells[column]) == 1 for column in columns) for _, cells in rows)
    return 2 * firsts > len(rows)


def _places_across(unnamed: _Unnamed, named: Roles) -> Roles | None:
    """1st, 2nd, 3rd. Or Winner, Loser."""
    if named.players or (unnamed.best("player") is not None and len(unnamed.all("rank")) == 1):
        return None
    roles = Roles()
    for column, text in unnamed.headings.items():
        key = meaning(re.sub(r"\d+$", "", text)).key
        if key in ("winner", "loser"):
            roles.add(key, column)
        elif (place := place_heading(text)) and not unnamed.table.holds_numbers(column):
            roles.add(str(place), column)
    if len(roles.places) + len(named.places) < 2 or _holds_outcomes(unnamed.table, roles["winner"]):
        return None
    roles.add("result", unnamed.best("result"))
    return roles


def _holds_outcomes(table: Table, columns: list[int]) -> bool:
    cells = {cell for column in columns for cell in table.sample(column)}
    return 2 * sum(bool(outcome_of(cell)) for cell in cells) > len(cells)


def _player_a_row(unnamed: _Unnamed) -> Roles:
    roles = Roles()
    _add_names(unnamed, roles)
    roles.add("rank", unnamed.best("rank"))
    if "rank" in roles and any(unnamed.table.filled_cells(roles["rank"][0])):
        return roles
    roles.add("score", unnamed.best("score"))
    for column in unnamed.all("winner", "result"):
        key = unnamed.meanings[column].key
        # A result of 1, 2 or 3 may be a place or a score, so that is asked.
        cells = unnamed.table.sample(column)
        if cells and (key == "winner" or sum(bool(outcome_of(cell)) for cell in cells) >= 0.9 * len(cells)):
            roles.add(key, column)
            break
    return roles


def _add_names(unnamed: _Unnamed, roles: Roles) -> None:
    names: list[int] = []
    ids = unnamed.all("player_id")
    for column in unnamed.all("player"):
        is_id = words_of(unnamed.headings[column]).strip().endswith("id")
        (ids if is_id else names).append(column)
    parts = unnamed.all(*_NAME_PARTS)
    first_name = unnamed.best("first_name")
    if first_name is not None and (not names or words_of(unnamed.headings[names[0]]) == "team"):
        names = [first_name]
    elif first_name is not None:
        parts = []  # they belong to the first name, and another column names the player in full
    if names:
        roles.add("player", names[0])
        roles.add("surname", *parts)
        roles.add("player_id", *ids[:1])
    else:
        roles.add("player", *(ids or parts)[:1])


def _add_match(unnamed: _Unnamed, roles: Roles, game: str) -> None:
    ids = unnamed.all("match", "table")
    titles = unnamed.all("title")
    for column in unnamed.all("match"):
        if name_key(unnamed.headings[column]) in _GAME_HEADINGS and _holds_titles(unnamed.table, column, game):
            ids.remove(column)
            titles.append(column)
    roles.add("game", *titles[:1])
    roles.add("match", *ids[:1])
    roles.add("round", unnamed.best("round"))


def _holds_titles(table: Table, column: int, game: str) -> bool:
    """A column headed “Game” may number the matches, or name what was played."""
    cells = set(table.filled_cells(column))
    if name_key(game) in map(name_key, cells):
        return True
    return 2 * sum(not _NOT_A_TITLE.fullmatch(cell) for cell in cells) > len(cells)


def _add_date(unnamed: _Unnamed, roles: Roles) -> None:
    table = unnamed.table
    day, time = unnamed.best("played_at"), unnamed.best("time")
    if day is None:
        spare = [column for column in unnamed.headings if column not in roles.by_column() and column != time]
        dates = list(filter(table.holds_dates, spare))
        if dates:
            roles.add("played_at", dates[0], time)
        elif time is not None and any(read_date(cell).under(None) for cell in table.sample(time)):
            roles.add("played_at", time)
    elif any(read_date(cell).under(None) for cell in table.sample(day)):
        roles.add("played_at", day, time)
    else:
        roles.add("played_at", day, unnamed.best("month"), unnamed.best("year"), time)
