"""Whether a file's dates put the day, the month or the year first."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

from foundation.spreadsheets.dates import DateOrder, Readings
from foundation.spreadsheets.problems import Question
from foundation.text.phrases import gettext_noop

AMBIGUOUS = gettext_noop(
    "The date “%(value)s” on line %(line)s could be %(day_first)s or %(month_first)s, and the rest of the file does "
    "not settle it. Say whether the day or the month comes first."
)
MAYBE_YEAR_FIRST = gettext_noop(
    "The date “%(value)s” on line %(line)s may have its year first, and would then be %(year_first)s. "
    "Say whether the year, the day or the month comes first."
)

_YEAR = timedelta(days=365)
AHEAD_OF_UTC = timedelta(hours=14)  # a time with no zone is read as UTC


class DateCell(NamedTuple):
    line: int
    text: str
    readings: Readings


class AmbiguousDates(Question):
    """Holds one date that depends on the order, and what it is under each. An impossible reading is None."""

    def __init__(self, template: str, cell: DateCell) -> None:
        self.line, self.value = cell.line, cell.text
        self.day_first = _day_of(cell.readings.day_first)
        self.month_first = _day_of(cell.readings.month_first)
        self.year_first = _day_of(cell.readings.year_first)
        days = {order.replace("-", "_"): day.isoformat() for order, day in self.choices.items()}
        super().__init__("ambiguous_dates", template, line=self.line, value=self.value, **days)

    @property
    def choices(self) -> dict[str, date]:
        days = {"day-first": self.day_first, "month-first": self.month_first, "year-first": self.year_first}
        return {order: day for order, day in days.items() if day}


def settle_order(cells: Sequence[DateCell], now: datetime) -> DateOrder | None:
    """The order that the file's dates must have, or None if it makes no difference. Raises `AmbiguousDates`."""
    if _year_may_come_first(cells, now):
        for cell in cells:
            if cell.readings.year_first not in (None, cell.readings.under(None)):
                raise AmbiguousDates(MAYBE_YEAR_FIRST, cell)
    proven: set[DateOrder] = set()
    for cell in cells:
        if cell.readings.day_first and not cell.readings.month_first:
            proven.add("day-first")
        elif cell.readings.month_first and not cell.readings.day_first:
            proven.add("month-first")
    if len(proven) == 1:
        return proven.pop()
    for cell in cells:
        if cell.readings.depends_on_order:
            raise AmbiguousDates(AMBIGUOUS, cell)
    return None


def _year_may_come_first(cells: Sequence[DateCell], now: datetime) -> bool:
    """The year usually comes last, so this is true only if that gives unlikely dates."""
    short = [cell for cell in cells if cell.readings.is_short]
    usual, year_first = _times(short, None), _times(short, "year-first")
    if not year_first or len(year_first) < 0.9 * len(usual):
        return False
    if len(year_first) > len(usual) or max(usual) > now + AHEAD_OF_UTC:
        return True
    if max(year_first) > now + AHEAD_OF_UTC:
        return False
    usual_span, span = _span(_times(cells, None)), _span(_times(cells, "year-first"))
    if usual_span >= 10 * _YEAR:
        return span < usual_span
    # A few evenings of one month, when misread, fall on the same day of several years.
    return len(set(usual)) >= 3 and usual_span > 10 * span and usual_span > _YEAR


def _times(cells: Sequence[DateCell], order: DateOrder | None) -> list[datetime]:
    return [time for cell in cells if (time := cell.readings.under(order))]


def _span(times: list[datetime]) -> timedelta:
    return max(times) - min(times)


def _day_of(time: datetime | None) -> date | None:
    return time.date() if time else None
