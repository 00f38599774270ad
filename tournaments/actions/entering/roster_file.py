"""A roster, from a file or pasted lines, as players and problems by line. It knows nothing of accounts."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from foundation.spreadsheets import Column, Grid, Limits, Problem, Unreadable, is_error, name_key, read_table
from foundation.text.phrases import gettext_noop

NO_PLAYERS = gettext_noop("No players were found. Give one a line: a name, an email address, or both.")
NOBODY = gettext_noop("This line has no name and no email address.")
BAD_EMAIL = gettext_noop("“%(value)s” is not an email address. Correct it or leave it empty.")
BAD_NAME = gettext_noop("“%(value)s” is a spreadsheet error or has lost its letters. Type the name again.")
LONG_NAME = gettext_noop("“%(value)s” is too long for a name: the limit is %(limit)s characters.")
REPEATED = gettext_noop("“%(value)s” is already on line %(first)s, and is entered only once.")
NAMESAKE = gettext_noop(
    "“%(value)s” is already on line %(first)s with another email address, and is entered only once. "
    "If they are two people, make their names differ."
)

LIMITS = Limits()
LONGEST_NAME = 100
COLUMNS = (
    Column(
        "email",
        "email, email address, mail, mail address, contact email, player email, email id, "
        "อีเมล, อีเมล์, อีเมลล์, ที่อยู่อีเมล, เมล, địa chỉ email, thư điện tử, địa chỉ thư điện tử, hộp thư",
        hints="email, e mail, อีเมล",
    ),
    Column(
        "username",
        "user name, user, login, account, account name, handle, slowplay name, slowplay user name, "
        "ชื่อผู้ใช้, ชื่อผู้ใช้งาน, ชื่อบัญชี, tên đăng nhập, tên người dùng, tên tài khoản, tài khoản",
        hints="user name, username",
    ),
    Column(
        "name",
        "full name, name, player name, participant name, entrant name, member name, display name, name surname, "
        "name and surname, first and last name, first name last name, "
        "ชื่อ นามสกุล, ชื่อ สกุล, ชื่อและนามสกุล, ชื่อจริง นามสกุล, ชื่อเต็ม, ชื่อผู้เล่น, ชื่อผู้สมัคร, ชื่อผู้เข้าแข่งขัน, ชื่อ, "
        "họ và tên, họ tên, tên đầy đủ, tên người chơi, tên vận động viên, tên, "
        "player, participant, entrant, competitor, member, attendee, person, names, players, participants, entrants, "
        "ผู้เล่น, ผู้สมัคร, ผู้เข้าแข่งขัน, รายชื่อ, người chơi, người tham gia, vận động viên, vđv, thí sinh, kỳ thủ",
        hints="name, ชื่อ, tên",
    ),
    Column("first", "first name, given name, given names, forename, first, ชื่อจริง"),
    Column("middle", "middle name, ชื่อกลาง, tên đệm, tên lót"),
    Column("last", "last name, surname, family name, last, นามสกุล, สกุล"),
    Column("leading_last", "họ, họ đệm, họ lót, họ và tên đệm, họ và tên lót, họ và chữ lót"),
    Column("nickname", "nickname, screen name, gamertag, ชื่อเล่น, biệt danh"),
)

_LOCAL_PART = r"[\w.!#$%&'*+/=?^`{}~-]{1,64}"
_EMAIL = re.compile(rf"(?!\.|.*\.[.@]){_LOCAL_PART}@(?:[^\W_][\w-]{{0,62}}\.){{1,8}}[^\W\d_][\w-]{{1,62}}")
# Anything meant as an address, so that a mistyped one is reported instead of being taken for a name.
_ADDRESS = re.compile(r'(?<![^\s<(\[,;|":])(?:mailto:)?([^\s<>()\[\],;|":@]+@[^\s<>()\[\],;|"]*)')
_BULLET = re.compile(r"^(?:\d{1,5}[.)] ?(?!\d)|[-*•–] )")
_NOT_A_NAME = re.compile(r"(?i)[\d\s.,:/+()T-]*(?:[ap]m)?")
_NO_VALUE = {"-", "--", "–", "—", "?", "n/a", "#n/a", "na", "no", "none", "null", "nan", "ไม่มี", "không", "không có"}
_AROUND_NAME = ' ,;|:<>"-–—'


@dataclass(frozen=True, slots=True)
class RosterLine:
    name: str
    """Empty where the line gives only an email address."""
    email: str
    """In lower case, or empty."""
    line: int
    username: str = ""
    """Only from a column headed so."""


@dataclass(frozen=True, slots=True)
class Roster:
    players: tuple[RosterLine, ...]
    problems: tuple[Problem, ...]


def is_email(text: str) -> bool:
    return len(text) <= 254 and _EMAIL.fullmatch(text) is not None


def read_roster(source: bytes | str, *, limits: Limits = LIMITS) -> Roster:
    """Each person once, in the file's order. A line with a problem gives no player. Raises `Unreadable`."""
    table = read_table(source, COLUMNS, limits)
    headed = table.header is not None and len(table.header.cells) > 1
    players: list[RosterLine] = []
    problems = list(table.problems)
    seen: dict[tuple[str, str], RosterLine] = {}
    for player in _from_columns(table) if headed or "username" in table or "email" in table else _from_lines(table):
        limits.check_rows(len(players) + len(problems))
        if problem := _fault(player) or _repeat(player, seen):
            problems.append(problem)
        else:
            players.append(player)
            for mark in _marks(player):
                seen.setdefault(mark, player)
    if not players and not problems:
        raise Unreadable("no_players", NO_PLAYERS)
    return Roster(tuple(players), tuple(problems))


def _from_columns(table: Grid) -> Iterator[RosterLine]:
    keys = [column.key for column in COLUMNS]
    guessed = table.header.guessed if table.header else frozenset()
    # Beside a column that surely names the player, "Club name" does not.
    if "name" in guessed and any(key in table for key in ("first", "nickname", "username")):
        keys.remove("name")
    for line, values in table.select(*keys):
        cells = dict(zip(keys, values, strict=True))
        email = unicodedata.normalize("NFKC", cells["email"])
        # A guessed column may be "Email me the results?".
        if email.lower() in _NO_VALUE or ("email" in guessed and "@" not in email):
            email = ""
        yield _player(line, _full_name(cells), email, cells["username"].removeprefix("@"))


def _player(line: int, name: str, email: str, username: str) -> RosterLine:
    """Put right what was typed into the wrong column, or as `Name <email>` into one."""
    if _EMAIL.fullmatch(username):  # Google Forms heads its collected addresses "Username".
        email, username = email or username, ""
    if len(found := _addressed(name)) == 1 and _EMAIL.fullmatch(found[0][1]):
        name, email = found[0][0], email or found[0][1]
    if len(found := _addressed(email)) == 1 and (_is_bracketed(email) or not found[0][0]):
        name, email = name or found[0][0], found[0][1]
    return RosterLine(name or username, email.lower(), line, username)


def _is_bracketed(address: str) -> bool:
    """Whether the address is in brackets. If not, "ana lee@example.org" must not pass as a name and an address."""
    return address.endswith((">", ")", "]"))


def _full_name(cells: dict[str, str]) -> str:
    name = cells.get("name", "")
    last = cells["last"] or cells["leading_last"]
    if last and name != last and f" {last} " in f" {name} ":
        return name
    given = (cells["first"] or name) if last else (name or cells["first"])
    if cells["leading_last"]:
        parts = (last, cells["middle"], given)
    else:
        parts = (given, cells["middle"], last) if last else (given, "", "")
    return " ".join(filter(None, parts)) or cells["nickname"]


def _from_lines(table: Grid) -> Iterator[RosterLine]:
    """With no header, an address is known by its @, and the name is the first text that is not a number or a date."""
    rows = list(table.rows)
    for line, cells in rows:
        texts = [_BULLET.sub("", cell) for cell in cells if not _NOT_A_NAME.fullmatch(cell) or cell.isalpha()]
        texts = texts or [cell for cell in cells if cell][-1:]
        found = _addressed("|".join(texts))
        if not found and len(rows) == 1 and len(names := re.split(r"[,;|]", "|".join(texts))) > 2:
            found = [(name.strip(), "") for name in names if name.strip()]
        for name, email in found or [(texts[0].strip(" ,;"), "")]:
            yield RosterLine(name, email.lower(), line)


def _addressed(text: str) -> list[tuple[str, str]]:
    """Each address in a text, with the name before it; a lone address may have its name after it instead."""
    *pieces, after = _ADDRESS.split(text)
    names, addresses = [_bare(piece) for piece in pieces[::2]], pieces[1::2]
    if names == [""]:
        names = [_bare(after)]
    return [(name, address.rstrip(".")) for name, address in zip(names, addresses, strict=True)]


def _bare(text: str) -> str:
    text = text.lstrip(_AROUND_NAME + ")]").rstrip(_AROUND_NAME + "([")
    if text.startswith("(") and text.endswith(")"):
        text = text[1:-1]
    return text.partition("|")[0].strip(' "')


def _fault(player: RosterLine) -> Problem | None:
    if not player.name and not player.email:
        return Problem.at(player.line, NOBODY)
    if is_error(player.name) or "\ufffd" in player.name or set(player.name) - {" "} == {"?"}:
        return Problem.at(player.line, BAD_NAME, value=player.name)
    for name in (player.name, player.username):
        if len(name) > LONGEST_NAME:
            return Problem.at(player.line, LONG_NAME, value=name, limit=LONGEST_NAME)
    if player.email and not is_email(player.email):
        return Problem.at(player.line, BAD_EMAIL, value=player.email)
    return None


def _marks(player: RosterLine) -> dict[tuple[str, str], str]:
    """The player's user name, address and name, each in the form that is compared and as it was written."""
    written = {"username": player.username, "email": player.email, "name": player.name}
    return {(kind, name_key(value)): value for kind, value in written.items() if value}


def _repeat(player: RosterLine, seen: dict[tuple[str, str], RosterLine]) -> Problem | None:
    for (kind, key), value in _marks(player).items():
        first = seen.get((kind, key))
        if first is None or (kind == "name" and first.username and player.username):
            continue
        namesake = kind == "name" and first.email and player.email
        return Problem.at(player.line, NAMESAKE if namesake else REPEATED, value=value, first=first.line)
    return None
