"""Tournaments, entries, rounds and standings as the API and the exports give them. Stages count from 1 here."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

import msgspec
from django.db.models import Count, OuterRef, QuerySet, Subquery, prefetch_related_objects
from msgspec import Struct
from msgspec.structs import asdict

from accounts.models import User
from tournaments import formats
from tournaments.models import Act, Ending, Entry, EntryStatus, Fixture, Round, RoundStatus, Table, Tournament
from tournaments.policy import access, plans
from tournaments.policy.plans import TournamentPlan
from tournaments.queries import standings, win_chances

TournamentStatus = Literal["draft", "registration", "running", "finished", "cancelled"]


class TournamentState(TournamentPlan, kw_only=True):
    """`ending` is a code and `reason` a sentence, once it is over. `entry` is the status of the caller's own."""

    id: str
    status: TournamentStatus
    organiser: str
    entrants: int
    waiting: int
    entry: str | None
    paused: bool
    started_at: datetime | None
    finished_at: datetime | None
    ends_by: datetime | None
    ending: str | None
    reason: str | None
    previous: str | None
    recurrence: str | None
    edition: int | None


class EntryState(Struct):
    player: str
    status: str
    entered_at: datetime
    checked_in: bool
    seed: int | None
    rating: float | None
    team: str | None
    place: int | None
    withdrawn_by_ban: bool


class SeatingReason(Struct):
    code: str
    players: list[str]


class TableState(Struct):
    """`players` are in the seat order of the first match. In a bracket, `advance` of them go on."""

    number: int
    slot: str
    players: list[str]
    matches: list[str]
    advance: int | None
    reasons: list[SeatingReason]


class RoundState(Struct):
    id: int
    stage: int
    number: int
    status: str
    tables: list[TableState]
    byes: list[str]
    started_at: datetime | None
    ends_at: datetime | None
    finished_at: datetime | None
    publishes_at: datetime | None


class RoundScore(Struct):
    round: int
    kind: str
    points: float
    rank: int | None


class StandingState(Struct):
    """`split` names what puts this row ahead of the next. `points` is the sum of `rounds` and `adjustment`.

    In a duplicate stage, `deals` are the points for each deal, null while it is open, and luck may have moved their
    sum by `margin` either way.
    """

    rank: int
    player: str
    points: float
    tiebreaks: dict[str, float]
    split: str | None
    status: str
    stage: int | None
    group: int | None
    adjustment: float
    rounds: list[RoundScore]
    chance_to_win: float | None
    chance_of_cut: float | None
    deals: list[float | None]
    margin: float | None
    withdrawn_by_ban: bool


class ActState(Struct):
    """`by` is null for what the site did by itself."""

    id: int
    kind: str
    by: str | None
    reason: str
    at: datetime
    player: str | None
    other: str | None
    match: str | None
    details: dict[str, Any]
    undone_at: datetime | None


def tournament_states(tournaments: Sequence[Tournament], viewer: access.Viewer) -> list[TournamentState]:
    entries = Entry.objects.filter(tournament__in=tournaments).order_by()
    counts = {(pk, status): n for pk, status, n in entries.values_list("tournament", "status").annotate(Count("pk"))}
    own = dict(entries.filter(player=viewer).values_list("tournament", "status")) if isinstance(viewer, User) else {}
    prefetch_related_objects([one for one in tournaments if one.recurrence_id], "recurrence")
    previous = _previous_editions(tournaments)
    return [
        TournamentState(
            **asdict(plans.plan_of(one)),
            id=one.pk,
            status=msgspec.convert(str(one.status), TournamentStatus),
            organiser=one.organiser.username,
            entrants=counts.get((one.pk, EntryStatus.ENTERED), 0),
            waiting=counts.get((one.pk, EntryStatus.WAITING), 0),
            entry=own.get(one.pk),
            paused=one.paused_at is not None,
            started_at=one.started_at,
            finished_at=one.finished_at,
            ends_by=one.ends_by,
            ending=Ending(one.ending).code if one.ending else None,
            reason=one.reason or None,
            previous=previous.get(one.pk),
            recurrence=one.recurrence_id,
            edition=one.edition,
        )
        for one in tournaments
    ]


def _previous_editions(tournaments: Sequence[Tournament]) -> dict[str, str]:
    """The id of the edition before each, by its own id."""
    later = [one.pk for one in tournaments if one.edition and one.edition > 1]
    if not later:
        return {}
    before = Tournament.objects.filter(recurrence=OuterRef("recurrence"), edition=OuterRef("edition") - 1)
    return dict(Tournament.objects.filter(pk__in=later).values_list("pk", Subquery(before.values("pk"))))


def entry_state(entry: Entry) -> EntryState:
    return EntryState(
        player=entry.player.username,
        status=entry.status,
        entered_at=entry.entered_at,
        checked_in=entry.checked_in_at is not None,
        seed=entry.seed,
        rating=entry.rating,
        team=entry.team or None,
        place=entry.place,
        withdrawn_by_ban=entry.withdrawn_by_ban,
    )


def rounds_seen_by(tournament: Tournament, viewer: access.Viewer) -> QuerySet[Round]:
    """Only managers see a draft."""
    hidden = [RoundStatus.VOID] if access.may_manage(viewer, tournament) else [RoundStatus.VOID, RoundStatus.DRAFT]
    return tournament.rounds.exclude(status__in=hidden).defer("field", "absent")


def round_states(tournament: Tournament, rounds: Sequence[Round]) -> list[RoundState]:
    if not rounds:
        return []
    matches, tables = defaultdict(list), defaultdict(list)
    for table_id, match_id in Fixture.objects.filter(round__in=rounds).values_list("table", "pk"):
        matches[table_id].append(match_id)
    stored = list(Table.objects.filter(round__in=rounds))
    # Not by way of their entries: someone who was replaced may have none left.
    sitters = User.objects.filter(pk__in={player for table in stored for player in table.players})
    of_account = dict(sitters.values_list("pk", "username"))
    of_entry = dict(tournament.entries.values_list("pk", "player__username"))
    for table in stored:
        players = [of_account[player] for player in table.players]
        seated = dict(zip(table.entries, players, strict=True))
        reasons = [SeatingReason(one["code"], [seated[p] for p in one.get("players", ())]) for one in table.reasons]
        state = TableState(table.number, table.slot, players, matches[table.pk], table.advance, reasons)
        tables[table.round_id].append(state)
    return [_round_state(one, tables[one.pk], [of_entry[bye[0]] for bye in one.byes]) for one in rounds]


def _round_state(one: Round, tables: list[TableState], byes: list[str]) -> RoundState:
    times = one.started_at, one.ends_at, one.finished_at, one.publishes_at
    return RoundState(one.pk, one.stage + 1, one.number, one.status, tables, byes, *times)


def standing_states(tournament: Tournament, rows: Sequence[formats.Standing]) -> list[StandingState]:
    chances = win_chances.chances_of(tournament)
    return [
        StandingState(
            rank=row.rank,
            player=entry.player.username,
            points=row.points,
            tiebreaks=row.tiebreaks,
            split=row.split,
            status=entry.status,
            withdrawn_by_ban=entry.withdrawn_by_ban,
            stage=None if row.stage is None else row.stage + 1,
            group=row.group,
            adjustment=row.adjustment,
            rounds=[RoundScore(line.round, line.kind, line.points, line.rank) for line in row.lines],
            chance_to_win=chances[entry.pk].win if entry.pk in chances else None,
            chance_of_cut=chances[entry.pk].cut if entry.pk in chances else None,
            deals=_deal_points(row),
            margin=row.margin,
        )
        for row, entry in standings.with_entries(rows)
    ]


def _deal_points(row: formats.Standing) -> list[float | None]:
    deals = [deal for line in row.lines for deal in line.deals]
    return [None if deal.kind == "open" else deal.points for deal in deals]


def act_state(act: Act) -> ActState:
    by, player, other = (user.username if user else None for user in (act.by, act.player, act.other))
    return ActState(
        act.pk, act.kind, by, act.reason, act.made_at, player, other, act.match_id, act.details, act.undone_at
    )
