"""Dates and times as people and spreadsheets spell them.

dateutil's parser fills in whatever is missing and picks an order for 01/02 by itself, and this must do neither.
"""

import re
import unicodedata
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone
from typing import Literal

DateOrder = Literal["day-first", "month-first", "year-first"]

_BUDDHIST_ERA = 543
_SERIAL_EPOCH = date(1899, 12, 30)
_EMPTY_DATES = (_SERIAL_EPOCH, date(1899, 12, 31))  # what a spreadsheet shows for a zero, or a time alone
_YEARS = range(1500, 2200)
_MONTHS = (
    "january jan มกราคม มค",
    "february feb กุมภาพันธ์ กพ",
    "march mar มีนาคม มีค",
    "april apr เมษายน เมย",
    "may พฤษภาคม พค",
    "june jun มิถุนายน มิย",
    "july jul กรกฎาคม กค",
    "august aug สิงหาคม สค",
    "september sept sep กันยายน กย",
    "october oct ตุลาคม ตค",
    "november nov พฤศจิกายน พย",
    "december dec ธันวาคม ธค",
)
_MONTH_NUMBERS = {name: number for number, names in enumerate(_MONTHS, start=1) for name in names.split()}
_ZONES = {"z": 0, "utc": 0, "gmt": 0, "ict": 7}

_ISO = re.compile(r"(19|20)\d\d-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?", re.ASCII)
_CLOCK = re.compile(
    r"(?:(?<=\d)t|(?<![\d:.+]))(?P<hour>\d\d?)"
    r"(?:(?:[:h]|\.(?=\d\d(?: ?น| ?[ap]m|$)))(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?"
    r"|h|(?= ?[ap]\.?m))"
    r" ?(?P<half>[ap]\.?m\.?|sa\b|ch\b)?(?:น\.?)? ?(?P<zone>z|utc|gmt|ict)?"
    r" ?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?(?![\d/]))?"
)
_FILLER = re.compile(
    r"\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b|(?<=\d)(?:st|nd|rd|th)\b|\b(?:of|at|the)\b"
    r"|(?:วัน)?(?:จันทร์|อังคาร|พุธ|พฤหัสบดี|ศุกร์|เสาร์|อาทิตย์)|วันที่|ที่|เวลา|[พค]\.? ?ศ\.?"
    r"|thứ (?:hai|ba|tư|năm|sáu|bảy|[2-7])|chủ nhật|ngày|năm|lúc"
)
_THAI_ABBREVIATION = re.compile(r"(?<=[ก-๎])\. ?(?=[ก-๎])")
_PIECE = re.compile(r"\d+|[^\d\s,./-]+")


@dataclass(frozen=True, slots=True)
class Readings:
    """What a cell means under each order, in UTC. Most spellings mean the same under all."""

    day_first: datetime | None
    month_first: datetime | None
    year_first: datetime | None = None  # only for a short date
    is_short: bool = False  # its year has two digits, as in 24-11-30

    def under(self, order: DateOrder | None) -> datetime | None:
        if order == "day-first":
            return self.day_first
        if order == "month-first":
            return self.month_first
        if order == "year-first" and self.is_short:
            return self.year_first
        if order == "year-first" and self.depends_on_order:
            return None
        return self.day_first or self.month_first

    @property
    def depends_on_order(self) -> bool:
        """Whether the day and the month can change places, and give another date."""
        return bool(self.day_first and self.month_first and self.day_first != self.month_first)


def read_date(cell: str) -> Readings:
    """A time with no offset is in UTC, and a date with no time is its midnight."""
    if _ISO.fullmatch(cell):  # A large file is nearly always in this form, and may have a time for each match.
        moment = _moment(cell, "day-first")
        return Readings(moment, moment)
    text = _plain(cell) if len(cell) <= 80 else ""
    day_first, month_first = _moment(text, "day-first"), _moment(text, "month-first")
    if _is_short(_pieces(_CLOCK.sub(" ", text, count=1))):
        return Readings(day_first, month_first, _moment(text, "year-first"), is_short=True)
    return Readings(day_first, month_first)


def _is_short(pieces: list[str]) -> bool:
    return len(pieces) == 3 and len(pieces[2]) <= 2 and len(pieces[0]) <= 2 and pieces[0].isdigit()


def _pieces(text: str) -> list[str]:
    return _PIECE.findall(_THAI_ABBREVIATION.sub("", _FILLER.sub(" ", text)))


def _plain(cell: str) -> str:
    text = unicodedata.normalize("NFKC", cell).lower().lstrip("'")
    text = re.sub(r"\d", lambda digit: str(int(digit[0])), text)
    return re.sub("[‐-―−]", "-", text)


def _moment(text: str, order: DateOrder) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text) if _ISO.fullmatch(text) else _counted(text) or _spelled(text, order)
        if moment.year not in _YEARS or moment.date() in _EMPTY_DATES:
            return None
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return None


def _counted(text: str) -> datetime | None:
    """A spreadsheet's count of days, or Unix seconds or milliseconds."""
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        seconds = round(float(text.replace(",", ".")) * 86400)
        return datetime.combine(_SERIAL_EPOCH, time()) + timedelta(seconds=seconds)
    if re.fullmatch(r"\d{9,10}(\.\d+)?", text):
        return datetime.fromtimestamp(float(text), UTC)
    if re.fullmatch(r"\d{13}", text):
        return datetime.fromtimestamp(int(text) / 1000, UTC)
    return None


def _spelled(text: str, order: DateOrder) -> datetime:
    if re.fullmatch(r"\d{8}t\d{4}.*", text):
        return datetime.fromisoformat(text.upper())
    if clock := _CLOCK.search(text):
        return datetime.combine(_day(f"{text[: clock.start()]} {text[clock.end() :]}", order), _time(clock))
    return datetime.combine(_day(text, order), time())


def _time(clock: re.Match[str]) -> time:
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"][0] in "pc" else 0)
    zone = timezone(timedelta(hours=_ZONES[clock["zone"]])) if clock["zone"] else None
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        zone = timezone(-offset if clock["sign"] == "-" else offset)
    microsecond = int((clock["fraction"] or "").ljust(6, "0")[:6])
    return time(hour, int(clock["minute"] or 0), int(clock["second"] or 0), microsecond, zone)


def _day(text: str, order: DateOrder) -> date:
    match _pieces(text):
        case [digits] if len(digits) == 8:
            return _date(digits[:4], digits[4:6], digits[6:])
        case [day, "tháng" | "thg" | "th", month, year]:
            return _date(year, month, day)
        case [year, month, day] if order == "year-first" or (len(year) == 4 and year.isdigit()):
            return _date(year, month, day)
        case [first, second, year]:
            month_leads = first in _MONTH_NUMBERS or (second not in _MONTH_NUMBERS and order == "month-first")
            return _date(year, first, second) if month_leads else _date(year, second, first)
    raise ValueError(text)


def _date(year: str, month: str, day: str) -> date:
    return date(_year(year, thai=not month.isascii()), _MONTH_NUMBERS.get(month) or int(month), int(day))


def _year(digits: str, *, thai: bool) -> int:
    year = int(digits)
    if len(digits) != 2:
        return year - _BUDDHIST_ERA if year >= 2400 else year
    if thai and year >= 40:
        return 2500 + year - _BUDDHIST_ERA
    if 50 <= year < 80:
        raise ValueError(f"{digits} is 19{digits} to some, and the Buddhist year 25{digits} to others")
    return year + (2000 if year < 50 else 1900)
