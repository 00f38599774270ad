"""Scores as people and spreadsheets write them: 12, +12, −12, (12), 1,250, 12,5, 1½, 12 pts."""

import re
import unicodedata
from collections.abc import Iterable

_UNITS = re.compile(r"[$€£฿₫]|(?:points?|pts?\.?|chips?|คะแนน|แต้ม|điểm|%)$")
_NEGATIVE = re.compile(r"\((.+)\)|(.+)-")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*")
_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d\d?)?")
_LONGEST = 40


def read_numbers(cells: Iterable[str]) -> dict[str, float]:
    """The value of each cell that holds a number.

    1,250 and 1.250 are over a thousand, unless another cell uses that mark for decimals.
    """
    texts = {cell: _plain(cell) for cell in cells if len(cell) <= _LONGEST}
    decimal_marks = {_last_mark(text) for text in texts.values() if _shows_decimals(text)}
    numbers = {}
    for cell, text in texts.items():
        if _GROUPED.fullmatch(text) and (_last_mark(text) not in decimal_marks or text.count(_last_mark(text)) > 1):
            text = re.sub("[.,]", "", text)
        text = _with_decimal_point(text)
        if _NUMBER.fullmatch(text):
            numbers[cell] = float(text)
    return numbers


def _plain(cell: str) -> str:
    text = unicodedata.normalize("NFKC", cell.replace("½", ".5")).lower()
    text = re.sub(r"[ '’]", "", _UNITS.sub("", re.sub("[‐-―−]", "-", text)))
    if negative := _NEGATIVE.fullmatch(text):
        text = "-" + (negative[1] or negative[2])
    return re.sub(r"\d", lambda digit: str(int(digit[0])), text)


def _last_mark(text: str) -> str:
    return "," if text.rfind(",") > text.rfind(".") else "."


def _shows_decimals(text: str) -> bool:
    if _last_mark(text) not in text or _GROUPED.fullmatch(text):
        return False
    return _NUMBER.fullmatch(_with_decimal_point(text)) is not None


def _with_decimal_point(text: str) -> str:
    whole, mark, decimals = text.rpartition(_last_mark(text))
    if not mark:
        return text
    if _GROUPED.fullmatch(whole) and mark not in whole:
        whole = re.sub("[.,]", "", whole)
    return f"{whole}.{decimals}"
