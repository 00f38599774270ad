"""What a tournament is waiting for: which tables, who, and for how long."""

from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any, Literal

from msgspec import Struct

from foundation.failures import FLAGGED_AFTER
from games.clocks import deadlines
from games.models import LiveMatch
from games.queries import match_state
from tournaments.models import RoundStatus, Tournament
from tournaments.queries import open_matches, real_tables

# `forgotten`: paused, or left as a draft, for long. `failing`: the site keeps failing on it; see the server's log.
# In person, `overdue`: past the round's limit. `reported`: one report awaits a second. `disputed`: the reports differ.
Flag = Literal["paused", "forgotten", "failing", "overdue", "reported", "disputed"]


class AwaitedPlayer(Struct):
    player: str
    since: datetime
    seconds: int  # on their clock, which stands still during a pause
    deadline: datetime | None
    misses: int  # in a row


class OpenMatch(Struct):
    match: str
    round: int
    table: int
    awaited: list[AwaitedPlayer]
    paused_at: datetime | None
    flags: list[Flag]


class Holdups(Struct):
    """`matches` come flagged ones first, then the longest wait first; at most 200 of the `open_matches`."""

    waiting_for: Literal["start", "tables", "review", "resume", "director"] | None
    since: datetime | None
    flags: list[Flag]
    open_matches: int
    matches: list[OpenMatch]


MOST_SHOWN = 200


def holdups_of(tournament: Tournament, now: datetime) -> Holdups:
    flags: list[Flag] = ["failing"] if tournament.is_flagged else []
    if tournament.is_over or tournament.is_coming:
        return Holdups("start" if tournament.is_coming else None, None, flags, 0, [])
    find_open = _open_sheets if tournament.in_person else _open_matches
    held = sorted(find_open(tournament, now), key=_urgency)
    shown, latest = held[:MOST_SHOWN], tournament.rounds.exclude(status=RoundStatus.VOID).last()
    if paused_at := tournament.paused_at:
        flags += ["paused", *_forgotten(tournament, paused_at, now)]
        return Holdups("resume", paused_at, flags, len(held), shown)
    if latest and latest.status == RoundStatus.DRAFT:
        return Holdups("review", latest.drawn_at, flags + _forgotten(tournament, latest.drawn_at, now), 0, [])
    return Holdups("tables" if held else "director", latest.started_at if latest else None, flags, len(held), shown)


def _forgotten(tournament: Tournament, since: datetime, now: datetime) -> list[Flag]:
    """Whether it has waited longer than a turn may last, counted as at least 15 minutes and at most a day."""
    return ["forgotten"] if now - since > timedelta(seconds=min(86_400, max(900, tournament.per_turn))) else []


def _urgency(match: OpenMatch) -> tuple[int, int]:
    is_stuck = "failing" in match.flags or "disputed" in match.flags
    return -len(match.flags) - 2 * is_stuck, -max((one.seconds for one in match.awaited), default=0)


def _open_matches(tournament: Tournament, now: datetime) -> list[OpenMatch]:
    open_ones = open_matches.open_fixtures(tournament).values("match")
    seats: dict[str, list[Any]] = defaultdict(list)
    awaited = match_state.awaited_seats().filter(match__in=open_ones).order_by("number")
    for match_id, *seat in awaited.values_list("match", "player__username", "clock_started", "deadline", "misses"):
        seats[match_id].append(seat)
    found = []
    place = "match__fixture__round__number", "match__fixture__table__number"
    live = LiveMatch.objects.filter(match__in=open_ones).order_by(*place, "pk")
    for match_id, round_number, table, paused, failures in live.values_list("pk", *place, "paused_at", "failures"):
        paused_at = deadlines.moment(paused) if paused else None
        flags: list[Flag] = ["paused", *_forgotten(tournament, paused_at, now)] if paused_at else []
        flags += ["failing"] if failures >= FLAGGED_AFTER else []
        players = [_awaited(*seat, until=paused or now.timestamp()) for seat in seats[match_id]]
        found.append(OpenMatch(match_id, round_number, table, players, paused_at, flags))
    return found


def _open_sheets(tournament: Tournament, now: datetime) -> list[OpenMatch]:
    found = []
    for sheet in real_tables.open_sheets(tournament, now):
        table = sheet.fixture.table
        paused_at = table.paused_at or tournament.paused_at
        flags: list[Flag] = ["paused", *_forgotten(tournament, paused_at, now)] if paused_at else []
        if sheet.is_overdue:
            flags.append("overdue")
        if sheet.is_reported:
            flags.append("disputed" if sheet.reports_differ else "reported")
        found.append(
            OpenMatch(
                match=sheet.fixture.pk,
                round=sheet.fixture.round.number,
                table=table.number,
                awaited=[],
                paused_at=paused_at,
                flags=flags,
            )
        )
    return found


def _awaited(name: str, started: float, deadline: float | None, misses: int, *, until: float) -> AwaitedPlayer:
    ends = deadlines.moment(deadline) if deadline else None
    return AwaitedPlayer(name, deadlines.moment(started), max(0, round(until - started)), ends, misses)
