"""One value from several cells: a date from its parts, and a player from a name, a surname and an id."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from foundation.spreadsheets import is_error, name_key
from foundation.spreadsheets.cells import plain_number
from ratings.files.headings import meaning
from ratings.files.table import Table

_WITH_A_MONTH = {"year": -2, "month": -1, "time": 1}
_WITH_NO_MONTH = {"year": 1, "time": 2}
_NAME_ORDER = {"leading_surname": -2, "leading_middle_name": -1, "middle_name": 1}


def in_date_order(table: Table, columns: list[int]) -> list[int]:
    keys = {column: meaning(table.headings[column]).key for column in columns}
    order = _WITH_A_MONTH if "month" in keys.values() else _WITH_NO_MONTH
    return sorted(columns, key=lambda column: order.get(keys[column], 0))


def date_text(cells: Sequence[str], columns: list[int]) -> str:
    text = ""
    for column in columns:
        if cells[column] and ":" not in text:  # a date that has its own time needs no other
            text = f"{text} {cells[column]}" if text else cells[column]
    return text


def in_name_order(table: Table, name: Sequence[int], surnames: Sequence[int]) -> list[int]:
    """The surname comes last, except under a Vietnamese heading."""
    order = dict.fromkeys(name, 0)
    for column in surnames:
        order[column] = _NAME_ORDER.get(meaning(table.headings[column]).key, 2)
    return sorted(order, key=order.__getitem__)


def full_name(cells: Sequence[str], columns: Sequence[int]) -> str:
    if len(columns) == 1:
        return cells[columns[0]]
    parts = [cells[column] for column in columns if cells[column]]
    if any(map(is_error, parts)):
        return ""
    # “Name” may hold the whole name, with the surname beside it only for sorting.
    longest = max(parts, key=len, default="")
    if " " in longest and all(f" {name_key(part)} " in f" {name_key(longest)} " for part in parts):
        return longest
    return " ".join(parts)


def told_apart(people: Iterable[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """A name for each (name, id). Where two ids share a name, each gets its id after it."""
    people = set(people)
    ids = defaultdict(set)
    for name, person in people:
        if name and person:
            ids[name_key(name)].add(plain_number(person))
    names = {}
    for name, person in people:
        is_shared = person and len(ids[name_key(name)]) > 1
        names[name, person] = f"{name} ({plain_number(person)})" if is_shared else name
    return names
