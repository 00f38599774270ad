"""Standings and results as files, in which no name can run as a formula."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from msgspec import Struct, json
from msgspec.structs import astuple

from foundation.spreadsheets import write_csv
from games.models import Seat
from games.models import Status as MatchStatus
from tournaments.models import RoundStatus, Tournament
from tournaments.queries import cache, schemas, standings


class SeatResult(Struct):
    """One seat of one finished match. `match`, `played_at`, `player` and `rank` are what `slowplay rate` reads."""

    stage: int
    round: int
    table: int
    match: str
    played_at: datetime
    seat: int
    player: str
    rank: int
    score: int
    forfeit: str


_ROUND = "match__fixture__round"
_ORDER = (f"{_ROUND}__stage", f"{_ROUND}__number", "match__fixture__table__number")
_COLUMNS = (*_ORDER, "match", "match__finished_at", "number", "player__username", "rank", "score", "forfeit")


def result_rows(tournament: Tournament) -> QuerySet[Any, Any]:
    """In the order played, after rulings. Void matches, redrawn rounds and deals still in play are left out."""
    seats = Seat.objects.filter(**{f"{_ROUND}__tournament": tournament}, match__status=MatchStatus.FINISHED)
    seats = seats.exclude(**{f"{_ROUND}__status": RoundStatus.VOID}).exclude(match__deal__published=False)
    return seats.order_by(*_ORDER, "match__fixture__number", "match", "number").values_list(*_COLUMNS)


def as_results(rows: Sequence[Any]) -> list[SeatResult]:
    return [SeatResult(stage + 1, *rest) for stage, *rest in rows]


def results_csv(tournament: Tournament) -> bytes:
    def write() -> bytes:
        return write_csv(SeatResult.__struct_fields__, map(astuple, _all_results(tournament)))

    return cache.large_file(tournament, "results.csv", write)


def results_json(tournament: Tournament) -> bytes:
    return cache.large_file(tournament, "results.json", lambda: json.encode(_all_results(tournament)))


def _all_results(tournament: Tournament) -> list[SeatResult]:
    return as_results(list(result_rows(tournament)))


def standings_json(tournament: Tournament, stage: int | None = None) -> bytes:
    def write() -> bytes:
        return json.encode(schemas.standing_states(tournament, standings.standings_of(tournament, stage)))

    return cache.large_file(tournament, f"standings-{stage}.json", write)


def standings_csv(tournament: Tournament, stage: int | None = None) -> bytes:
    return cache.large_file(tournament, f"standings-{stage}.csv", lambda: _write_standings(tournament, stage))


def _write_standings(tournament: Tournament, stage: int | None) -> bytes:
    rows = standings.with_entries(standings.standings_of(tournament, stage))
    tiebreaks = list(dict.fromkeys(name for row, _ in rows for name in row.tiebreaks))
    headings = ["rank", "player", "points", *tiebreaks, "stage", "status"]
    # Only where it says something, so that every other file keeps the columns that programs know.
    has_bans = any(entry.withdrawn_by_ban for _, entry in rows)
    if has_bans:
        headings.append("withdrawn_by_ban")
    lines: list[list[Any]] = []
    for row, entry in rows:
        figures = [round(row.tiebreaks[name], 4) if name in row.tiebreaks else None for name in tiebreaks]
        stage_number = None if row.stage is None else row.stage + 1
        line = [row.rank, entry.player.username, round(row.points, 4), *figures, stage_number, entry.status]
        if has_bans:
            line.append("true" if entry.withdrawn_by_ban else "false")
        lines.append(line)
    return write_csv(headings, lines)
