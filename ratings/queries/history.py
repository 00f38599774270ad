"""A player's past in one game, and why each rating changed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, QuerySet

from ratings.ledger.players import Name, names_of
from ratings.ledger.replay import Opposition, unpack_table
from ratings.models import Change, Ledger

RECENT_LINES = 1000  # how far back the chart and the head to head look
NO_TABLE = Opposition((), (), (), ())  # of a recalibration


@dataclass(frozen=True)
class Duel:
    opponent: Name
    expected: float
    actual: float  # 1 ahead, 0.5 level, 0 behind
    points: float


@dataclass(frozen=True)
class Explained:
    player: Name
    before: float
    after: float
    deviation: float
    place: int
    table_size: int
    duels: list[Duel]  # none for a recalibration
    at: datetime
    match_id: str | None
    length: float  # of the match, as a multiple of the usual
    hosted: bool | None  # False if it was played in person; None if it was imported

    @property
    def points(self) -> float:
        return self.after - self.before


@dataclass
class Rivalry:
    opponent: Name
    ahead: int = 0
    level: int = 0
    behind: int = 0
    points: float = 0.0


def changes_of(game: str, user_id: int) -> QuerySet[Change]:
    return Change.objects.filter(ledger=game, player__user=user_id).order_by("-pk")


def reweighed_at(game: str, changes: QuerySet[Change]) -> datetime | None:
    """When the game's past was rated again by length, if this history had begun by then."""
    at = Ledger.objects.filter(game=game).values_list("reweighed_at", flat=True).first()
    if at is None:
        return None
    began = changes.values_list("result__played_at", flat=True).last()
    return at if began and began < at else None


def explain(changes: QuerySet[Change]) -> list[Explained]:
    figures = "before", "after", "deviation", "place", "table_size"
    of_match = "result__played_at", "result__match", "result__length", "result__match__hosted"
    rows = list(changes.values_list("player", "table", *figures, *of_match))
    tables = [unpack_table(row[1]) if row[1] else NO_TABLE for row in rows]
    names = names_of({row[0] for row in rows}.union(*(table.players for table in tables)))
    return [
        Explained(names[player], before, after, deviation, place, size, _duels(player, table, names), *match)
        for (player, _, before, after, deviation, place, size, *match), table in zip(rows, tables, strict=True)
    ]


def _duels(player: int, table: Opposition, names: Mapping[int, Name]) -> list[Duel]:
    ranks = dict(zip(table.players, table.ranks, strict=True))
    return [
        Duel(names[other], expected, 0.5 if rank == ranks[player] else float(ranks[player] < rank), points)
        for other, rank, expected, points in sorted(zip(*table, strict=True), key=lambda seat: seat[1])
        if other != player
    ]


def head_to_head(lines: Iterable[Explained], most: int) -> list[Rivalry]:
    """Against those met most often."""
    duels = [duel for line in lines for duel in line.duels]
    rivalries = {name: Rivalry(name) for name, _ in Counter(duel.opponent for duel in duels).most_common(most)}
    for duel in duels:
        if rivalry := rivalries.get(duel.opponent):
            rivalry.ahead += duel.actual == 1
            rivalry.level += duel.actual == 0.5
            rivalry.behind += duel.actual == 0
            rivalry.points += duel.points
    return list(rivalries.values())


def places_by_table_size(changes: QuerySet[Change]) -> dict[int, list[int]]:
    """How often each place was taken, from first down. A shared place counts as the higher."""
    counts: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for size, place, count in (
        changes.filter(table_size__gt=0).order_by().values_list("table_size", "place").annotate(Count("pk"))
    ):
        counts[size][place] = count
    return {size: [counts[size][place] for place in range(1, size + 1)] for size in sorted(counts)}
