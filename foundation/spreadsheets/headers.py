"""Which row is the header, and which of its cells means what."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from foundation.spreadsheets.cells import Row

_LONGEST_HEADING = 200
_LOOSE = 1000
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_PUNCTUATION = re.compile(r"[^\w\u0e00-\u0e7f]+|_")
_ASIDE = re.compile(r"[(\[][^()\[\]]*+[)\]]")
_QUESTION_NUMBER = re.compile(r"(?i)^q?\d+[.):] ?")
_FORM_WORDS = re.compile(
    r"\b(?:what is|what s|please|enter|your|the|required|optional|của bạn|là gì|vui lòng|nhập)\b"
    r"|กรุณา|โปรด|กรอก|ระบุ|ของคุณ|ของท่าน"
)
_ADDRESS = re.compile(r"\w@\w")


@dataclass(frozen=True, slots=True)
class Column:
    key: str
    words: str
    """Its headings, best first, with commas between. Case, spacing and punctuation do not count."""
    hints: str = ""
    """Words that suggest it within a longer heading, if nothing better is found."""
    weight: int = 1
    """How much it counts when one row or sheet is chosen over another."""


@dataclass(frozen=True, slots=True)
class Header:
    line: int
    cells: tuple[str, ...]
    places: dict[str, int]
    guessed: frozenset[str]
    """The keys that were found only by a hint."""
    merit: tuple[int, ...]


def find_header(rows: Sequence[Row], columns: tuple[Column, ...]) -> Header | None:
    """The first of the rows that name the most columns."""
    headers = filter(None, (_as_header(row, columns) for row in rows))
    return max(headers, key=lambda header: header.merit, default=None)


def meaning_of(heading: str, columns: tuple[Column, ...]) -> tuple[int, str] | None:
    """The rank (the lower, the surer) and key of the column that a heading names. Hints do not count."""
    best = min(_meanings(heading, columns), default=None)
    return best if best and best[0] < 2 * _LOOSE else None


def _as_header(row: Row, columns: tuple[Column, ...]) -> Header | None:
    line, cells = row
    if any(_ADDRESS.search(_ASIDE.sub("", cell[:_LONGEST_HEADING])) for cell in cells):
        return None
    claims = sorted((rank, place, key) for place, cell in enumerate(cells) for rank, key in _meanings(cell, columns))
    places: dict[str, int] = {}
    ranks: dict[str, int] = {}
    for rank, place, key in claims:
        if key not in places and place not in places.values():
            places[key], ranks[key] = place, rank
    guessed = frozenset(key for key, rank in ranks.items() if rank >= _LOOSE)
    if len(places) == len(guessed) < 2:
        return None
    # "Name:" beside a value is a label above the table more often than a heading.
    labels = sum(cells[place].endswith(":") for place in places.values())
    weight = sum(column.weight for column in columns if column.key in places)
    merit = (weight, -len(guessed), -labels, sum(map(bool, cells)), -sum(ranks.values()))
    return Header(line, cells, places, guessed, merit)


def _meanings(cell: str, columns: tuple[Column, ...]) -> Iterator[tuple[int, str]]:
    """The columns that a heading may name, each with a rank: the lower, the surer."""
    if not cell or len(cell) > _LONGEST_HEADING:
        return
    exact, unaccented = _vocabulary(columns)
    heading = _QUESTION_NUMBER.sub("", cell)
    bare = _ASIDE.sub(" ", heading)
    # Forms add asides, and often ask in two languages: "ชื่อ / Name (as on your card)".
    for doubt, part in enumerate((heading, bare, *bare.split("/")[:3])):
        if found := exact.get(_key(part)):
            yield found[0] + 100 * doubt, found[1]
            return
    if found := unaccented.get(_key(bare)):
        yield _LOOSE + found[0], found[1]
    for order, column in enumerate(columns):
        if any(_mentions(heading, hint) for hint in column.hints.split(", ") if hint):
            yield 2 * _LOOSE + order, column.key


def _mentions(heading: str, hint: str) -> bool:
    # Thai puts no spaces between words.
    return re.search(rf"(?<![a-z]){hint}(?![a-z])", words_of(heading)) is not None


@cache
def _vocabulary(columns: tuple[Column, ...]) -> tuple[dict[str, tuple[int, str]], dict[str, tuple[int, str]]]:
    """Headings to (rank, key). One Vietnamese word without its accents is only a hint: Ten and Ho are names too."""
    exact, unaccented = {}, {}
    for column in columns:
        for rank, word in enumerate(column.words.split(", ")):
            exact[_key(word)] = unaccented[_unaccented(_key(word))] = rank, column.key
            if " " in word:
                exact.setdefault(_unaccented(_key(word)), (rank, column.key))
    return exact, unaccented


def words_of(heading: str) -> str:
    """In small letters, with spaces in place of punctuation."""
    return _PUNCTUATION.sub(" ", unicodedata.normalize("NFC", _CAMEL_HUMP.sub(" ", heading)).casefold())


def _key(heading: str) -> str:
    return unicodedata.normalize("NFKC", _FORM_WORDS.sub("", words_of(heading))).replace(" ", "")


def _unaccented(word: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word)).replace("đ", "d")
