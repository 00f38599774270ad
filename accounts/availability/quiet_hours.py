"""When a person is not expected to move: their nightly quiet hours and their vacation."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from accounts.models import User

Span = tuple[datetime, datetime]


@dataclass(frozen=True)
class Rest:
    zone: ZoneInfo
    quiet: tuple[time, time] | None = None
    away: Span | None = None
    earlier: tuple[Span, ...] = ()  # vacations before `away`: a clock may have been running since before them

    @classmethod
    def of(cls, user: User) -> "Rest":
        quiet = away = None
        if user.quiet_from is not None and user.quiet_until is not None and user.quiet_from != user.quiet_until:
            quiet = (user.quiet_from, user.quiet_until)
        if user.away_from and user.away_until:
            away = (user.away_from, user.away_until)
        earlier = tuple((datetime.fromisoformat(a), datetime.fromisoformat(b)) for a, b in user.earlier_vacations)
        return cls(ZoneInfo(user.time_zone or "UTC"), quiet, away, earlier)

    @property
    def vacations(self) -> tuple[Span, ...]:
        return (*self.earlier, self.away) if self.away else self.earlier

    def quiet_ends(self, moment: datetime) -> datetime:
        """The first moment from this one on that is outside quiet hours."""
        for start, end in self._nights(moment):
            return end if start <= moment else moment
        return moment

    def deadline(self, start: datetime, allowed: timedelta) -> datetime:
        """When a clock that stops for quiet hours and vacation has run for `allowed`."""
        while True:
            spans = (next(self._nights(start), None), *self.vacations)
            pauses = [pause for pause in spans if pause and pause[1] > start]
            if not pauses or min(pauses)[0] >= start + allowed:
                return start + allowed
            stops, resumes = min(pauses)
            allowed -= max(stops - start, timedelta())
            start = resumes

    def _nights(self, moment: datetime) -> Iterator[Span]:
        """The next quiet spans that end after the moment."""
        if self.quiet is None:
            return
        begins, ends = self.quiet
        for days in range(-1, 3):
            day = moment.astimezone(self.zone).date() + timedelta(days=days)
            start = datetime.combine(day, begins, self.zone).astimezone(UTC)
            end = datetime.combine(day + timedelta(days=ends < begins), ends, self.zone).astimezone(UTC)
            if end > max(moment, start):
                yield start, end
