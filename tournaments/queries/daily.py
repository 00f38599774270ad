"""Reading the daily deal: its shape, a player's progress and streak, and the monthly table."""

from collections import Counter
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, NamedTuple

from django.db.models import Count, Q, Sum

from accounts.models import User
from games.models import Ending, Seat
from games.rules.contract import Game
from tournaments.models import DailySwitch, Entry, EntryStatus, Status, Tournament
from tournaments.queries import standings

USUAL_SEATS = 4
TURNS = 20  # of the player's own, which take about five minutes

_TOURNAMENT = "match__fixture__round__tournament"
_PLAYED = Q(forfeit="", match__ending=Ending.PLAYED)
_STILL_OPEN = Q(forfeit="", match__finished_at=None)


class MonthRow(NamedTuple):
    rank: int
    player_id: int
    points: float
    days: int


def is_on() -> bool:
    return not DailySwitch.objects.filter(is_on=False).exists()


def day_of(moment: datetime) -> date:
    return moment.astimezone(UTC).date()


def start_of(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)


def seats_in(rules: Game[Any]) -> int:
    return max(rules.min_seats, min(USUAL_SEATS, rules.max_seats))


def deals_in(rules: Game[Any]) -> int:
    seats = seats_in(rules)
    return max(1, round(TURNS / rules.visits(seats, rules.settle(seats, rules.short_options))))


def tournament_on(day: date, game: str) -> Tournament | None:
    return Tournament.objects.filter(day=day, game=game).first()


def deals_left(player: User, day: date) -> dict[str, int]:
    """By game, for those that the player has begun."""
    seats = Seat.objects.filter(player=player, **{f"{_TOURNAMENT}__day": day}).order_by()
    return dict(seats.values_list("match__game").annotate(left=Count("pk", filter=_STILL_OPEN)))


def streak(player: User, today: date) -> int:
    """Days in a row on which the player got through a daily deal of any game. Today does not break it yet."""
    days = _days_finished(player)
    day = today if today in days else today - timedelta(days=1)
    length = 0
    while day in days:
        length, day = length + 1, day - timedelta(days=1)
    return length


def _days_finished(player: User) -> set[date]:
    """With no deal left open or cut off by the limit, and not all of them resigned."""
    seats = Seat.objects.filter(player=player, **{f"{_TOURNAMENT}__day__isnull": False}).order_by()
    unfinished = _STILL_OPEN | Q(forfeit="", match__ending=Ending.LIMIT)
    counted = seats.values(f"{_TOURNAMENT}__day", "match__game").annotate(
        played=Count("pk", filter=_PLAYED), unfinished=Count("pk", filter=unfinished)
    )
    return {row[f"{_TOURNAMENT}__day"] for row in counted.filter(played__gt=0, unfinished=0)}


def monthly_table(game: str, month: date) -> list[MonthRow]:
    """Each player's points, added up over the month. A day that is still open counts as it stands."""
    dailies = Tournament.objects.filter(game=game, day__year=month.year, day__month=month.month)
    entries = Entry.objects.exclude(status=EntryStatus.DISQUALIFIED).order_by()
    points: dict[int, float] = {}
    days: Counter[int] = Counter()
    closed = entries.filter(tournament__in=dailies.filter(status=Status.FINISHED))
    for player_id, total, count in closed.values_list("player").annotate(Sum("points"), Count("pk")):
        points[player_id], days[player_id] = total or 0, count
    for tournament in dailies.filter(status=Status.RUNNING):
        player_of = dict(entries.filter(tournament=tournament).values_list("pk", "player"))
        for standing in standings.standings_of(tournament, may_lag=True):
            if player_id := player_of.get(standing.player):
                points[player_id] = points.get(player_id, 0) + standing.points
                days[player_id] += 1

    rows: list[MonthRow] = []
    for player_id in sorted(points, key=lambda player_id: (-round(points[player_id], 4), player_id)):
        total = round(points[player_id], 4)
        rank = rows[-1].rank if rows and rows[-1].points == total else len(rows) + 1
        rows.append(MonthRow(rank, player_id, total, days[player_id]))
    return rows


def latest_day_before(day: date, game: str) -> date | None:
    """The latest earlier day on which anyone played."""
    return Tournament.objects.filter(game=game, day__lt=day).order_by("day").values_list("day", flat=True).last()
