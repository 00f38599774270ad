"""The text of one cell: tidied on the way in, kept from becoming a formula on the way out."""

import re
import unicodedata

Row = tuple[int, tuple[str, ...]]
"""A line number, as an editor or a spreadsheet shows it, and that line's cells."""

# Includes terminal colour codes. Joiners (U+200C, U+200D) stay: emoji and several scripts need them.
_INVISIBLE = re.compile("[\0\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\ud800-\udfff]|\x1b\\[[0-9;]*m")
_ALREADY_TIDY = re.compile(r"[\w:+.@-]*", re.ASCII)
_SPACE = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_ERROR = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!|ERROR!|##+)")
_WHOLE_NUMBER = re.compile(r"(?P<digits>\d+)(?:[.,]00?)?|\d(?:[.,]\d+)?[eE]\+0?[0-5]")
_TEXT_FORMULA = re.compile(r'="([^"]*)"')

# Where the list separator is a semicolon, a spreadsheet starts a new cell in the middle of ours.
_CELL_START = r"(^|[;\t\r\n])"
_FORMULA = r"""(?=['" ]{0,99}+(?:[=+\-@＝＋－＠]|['" ]))"""
# Leading zeros, exponents, long digits and fractions, which would come back as another number or a date.
_ALTERED = r"(?='*(?:0\d+|\d+[eE]\d+|\d{12,}|\d{1,2}[/-]\d{1,2})\Z|'*[^\S ])"
_TO_GUARD = re.compile(f"{_CELL_START}{_FORMULA}|^{_ALTERED}")
_GUARDED = re.compile(f"{_CELL_START}'{_FORMULA}|^'{_ALTERED}")


def tidy(cell: str) -> str:
    """Composed letters, single plain spaces, nothing invisible, and no trace of `guard`."""
    if _ALREADY_TIDY.fullmatch(cell):
        return cell
    if "'" in cell:
        cell = _GUARDED.sub(r"\1", cell)
    elif quoted := _TEXT_FORMULA.fullmatch(cell):
        cell = quoted[1]
    return unicodedata.normalize("NFC", _SPACE.sub(" ", _INVISIBLE.sub("", cell)).strip())


def guard(text: str) -> str:
    """Put an apostrophe before whatever a spreadsheet would run or alter."""
    return _TO_GUARD.sub(r"\1'", text)


def name_key(name: str) -> str:
    """Equal for spellings of one name that differ in case, spacing or Unicode form. Accents count."""
    return unicodedata.normalize("NFKC", tidy(name)).casefold().replace("’", "'")


def plain_number(cell: str) -> str:
    """A whole number in any script's digits, or formatted as 12.0 or 1.2E+01, as "12". Anything else as it is."""
    spelled = _WHOLE_NUMBER.fullmatch(cell)
    if not spelled or (cell.isascii() and cell.isdigit()):
        return cell
    if spelled["digits"]:
        return "".join(str(int(digit)) for digit in spelled["digits"])
    number = float(cell.replace(",", "."))
    return str(int(number)) if number.is_integer() else cell


def is_error(cell: str) -> bool:
    """Whether this is what a spreadsheet shows for a failed formula."""
    return _ERROR.fullmatch(cell) is not None
