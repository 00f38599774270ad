"""A season's table, worked out from its events' final places and kept until one of them changes."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

import msgspec
from django.core.cache import cache
from django.db.models import Count, QuerySet, prefetch_related_objects
from msgspec import Struct
from msgspec.structs import asdict

from accounts.models import Kind, User
from foundation.spreadsheets import write_csv
from tournaments.formats import season_table
from tournaments.formats.season_table import Finisher, SeasonRow
from tournaments.models import Entry, EntryStatus, Season, Status, Tournament
from tournaments.policy import seasons
from tournaments.queries.cache import KEPT_SECONDS


class SeasonState(seasons.SeasonPlan, kw_only=True):
    """`champions` is empty until it is finished. Players who are level at the top share the title."""

    id: str
    organiser: str
    status: Literal["running", "finished"]
    events_finished: int
    finished_at: datetime | None
    champions: list[str]


class SeasonResult(Struct):
    """`points` is `ahead_of` divided by `rivals`, who are the rest of the tournament's field."""

    tournament: str
    place: int
    ahead_of: int
    rivals: int
    points: float
    counts: bool


class SeasonStanding(Struct):
    """`events` is how many the player has played. `points` is the sum of the `results` that count."""

    rank: int
    player: str
    points: float
    events: int
    results: list[SeasonResult]


def finished_events(season: Season) -> QuerySet[Tournament]:
    return season.events.filter(status=Status.FINISHED).order_by("starts_at", "pk")


def unfinished_events(season: Season) -> QuerySet[Tournament]:
    """Those that a season waits for. A draft is not one of them."""
    return season.events.filter(status__in=[Status.REGISTRATION, Status.RUNNING])


def table_of(season: Season) -> list[SeasonRow]:
    """Best first. A row's `player` is an account's id."""
    version, best_of = Season.objects.values_list("version", "best_of").get(pk=season.pk)
    key = f"season:{season.pk}"
    kept_version, content = cache.get(key, (None, b""))
    if kept_version == version:
        return msgspec.msgpack.decode(content, type=list[SeasonRow])
    rows = season_table.table(_fields(season), best_of)
    cache.set(key, (version, msgspec.msgpack.encode(rows)), KEPT_SECONDS)
    return rows


def _fields(season: Season) -> dict[str, list[Finisher]]:
    entries = Entry.objects.filter(tournament__in=finished_events(season), place__isnull=False)
    entries = entries.order_by("tournament__starts_at", "tournament")
    fields: dict[str, list[Finisher]] = {}
    for event, player, kind, place, status in entries.values_list(
        "tournament", "player", "player__kind", "place", "status"
    ):
        assert place is not None
        finisher = Finisher(None if kind == Kind.HOUSE else player, place, status == EntryStatus.DISQUALIFIED)
        fields.setdefault(event, []).append(finisher)
    return fields


def champions_of(season: Season) -> list[User]:
    """Nobody, until the season is over."""
    if not season.is_over:
        return []
    return sorted(season.champions.all(), key=lambda player: player.pk)


def season_states(listed: Sequence[Season]) -> list[SeasonState]:
    prefetch_related_objects(listed, "champions")
    finished = Tournament.objects.filter(season__in=listed, status=Status.FINISHED)
    counts = dict(finished.values_list("season").annotate(Count("pk")))
    return [
        SeasonState(
            **asdict(seasons.plan_of(season)),
            id=season.pk,
            organiser=season.organiser.username,
            status="finished" if season.is_over else "running",
            events_finished=counts.get(season.pk, 0),
            finished_at=season.finished_at,
            champions=[player.username for player in champions_of(season)],
        )
        for season in listed
    ]


def standing_states(rows: Sequence[SeasonRow]) -> list[SeasonStanding]:
    names = dict(User.objects.filter(pk__in=[row.player for row in rows]).values_list("pk", "username"))
    states = []
    for row in rows:
        results = [
            SeasonResult(score.event, score.place, score.ahead_of, score.rivals, score.points, score.counts)
            for score in row.scores
        ]
        states.append(SeasonStanding(row.rank, names[row.player], row.points, len(results), results))
    return states


def standings_csv(season: Season) -> bytes:
    """After the totals comes a column for each event, with what it gave, whether or not that counts."""
    rows, events = table_of(season), list(finished_events(season))
    names = dict(User.objects.filter(entries__tournament__season=season).distinct().values_list("pk", "username"))
    headings = [f"{number}. {event.name}" for number, event in enumerate(events, 1)]
    lines: list[list[Any]] = []
    for row in rows:
        given = {score.event: round(score.points, 4) for score in row.scores}
        totals = [row.rank, names.get(row.player, ""), round(row.points, 4), len(row.scores)]
        lines.append(totals + [given.get(event.pk) for event in events])
    return write_csv(["rank", "player", "points", "events", *headings], lines)
