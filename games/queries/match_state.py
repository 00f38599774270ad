"""Reading matches as one viewer. No query here selects a live seed or state, or another seat's private fields."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import msgspec
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _
from msgspec import Struct

from foundation.db import sql
from foundation.refusals import Refusal
from games.clocks import deadlines
from games.models import Archive, LiveSeat, LiveStep, Match, Origin, Ruling
from games.models.live import AWAITED
from games.queries import archives
from games.queries.schemas import MatchClock, MatchRuling, MatchSeat, MatchState, MatchStatus
from games.rules.contract import Event, Result
from games.rules.position import witnessed


class _MatchRow(Struct):
    """A match, with its live row and the viewer's own live seat. Those are None if there is none."""

    id: str
    game: str
    rules: int
    options: str
    status: MatchStatus
    rated: bool
    origin: str
    listed: bool
    matches_at_once: int
    hosted: bool
    deal_id: str | None
    per_turn: int
    commitment: str
    ending: str
    seats: str | None  # JSON: a list of `_SeatRow`s, in any order
    version: int | None
    turn: int | None
    to_move: str | None
    deadline: float | None
    ends_at: float | None
    paused_at: float | None
    public_view: str | None
    own_view: str | None
    own_deadline: float | None
    own_bank: float | None
    own_legal: str | None


class _SeatRow(Struct, order=True):
    """What anyone may know of a seat."""

    number: int
    player_id: int | None
    name: str | None
    kind: str | None
    accepted: bool
    forfeit: str
    rank: int
    score: int
    tiebreak: int


def _columns(fields: Sequence[str], table: str, **elsewhere: str) -> str:
    """The SQL that selects these fields, in order. Each is the table's column of that name unless given elsewhere."""
    return ", ".join(elsewhere.get(name, f"{table}.{name}") for name in fields)


_SEAT_COLUMNS = _columns(_SeatRow.__struct_fields__, "seat", name="player.username", kind="player.kind")
_SEATS = f"""(
    SELECT CAST(json_agg(json_build_array({_SEAT_COLUMNS})) AS text)
    FROM games_seat seat LEFT JOIN accounts_user player ON player.id = seat.player_id WHERE seat.match_id = terms.id
)"""
_MATCH_COLUMNS = _columns(
    _MatchRow.__struct_fields__,
    "terms",
    options="CAST(terms.options AS text)",
    seats=_SEATS,
    version="live.version",
    turn="live.turn",
    to_move="live.to_move",
    deadline="live.deadline",
    ends_at="live.ends_at",
    paused_at="live.paused_at",
    public_view="live.view",
    own_view="own.view",
    own_deadline="own.deadline",
    own_bank="own.bank",
    own_legal="CASE WHEN own.action IS NULL AND own.left_at IS NULL THEN own.legal END",
)

_NAMED = f"""
    SELECT {_MATCH_COLUMNS} FROM games_match terms
    LEFT JOIN games_livematch live ON live.match_id = terms.id
    LEFT JOIN games_liveseat own ON own.match_id = terms.id AND own.player_id = %s
    WHERE terms.id = ANY(%s)
"""
_INBOX = f"""
    SELECT {_MATCH_COLUMNS} FROM (
        SELECT * FROM games_liveseat WHERE player_id = %s AND turn IS NOT NULL AND action IS NULL AND left_at IS NULL
        ORDER BY deadline NULLS LAST, id LIMIT {{limit}} OFFSET {{start}}
    ) own
    JOIN games_livematch live ON live.match_id = own.match_id JOIN games_match terms ON terms.id = own.match_id
    ORDER BY own.deadline NULLS LAST, own.id
"""
_ROUND_EVENTS = """
    SELECT step.match_id, step.turn, step.events
    FROM games_livematch live JOIN games_livestep step ON step.match_id = live.match_id AND step.round = live.round
    WHERE live.match_id = ANY(%s) ORDER BY step.version
"""

_decode = msgspec.json.decode
_decode_events = msgspec.json.Decoder(list[Event]).decode


def match_with_id(match_id: str) -> Match:
    if match := Match.objects.filter(pk=match_id).first():
        return match
    raise no_such_match(match_id)


def state_of(match_id: str, viewer_id: int | None) -> MatchState:
    if states := states_of([match_id], viewer_id):
        return states[0]
    raise no_such_match(match_id)


def states_of(match_ids: Sequence[str], viewer_id: int | None) -> list[MatchState]:
    """In the order given, with the same few queries however many there are."""
    rows = {row.id: row for row in _match_rows(_NAMED, [viewer_id or 0, list(match_ids)])}
    return _states([rows[match_id] for match_id in match_ids if match_id in rows], viewer_id)


def inbox(player_id: int, start: int = 0, limit: int = 100) -> list[MatchState]:
    """The matches that await the player's move, soonest deadline first. Those with no turn clock come last."""
    return _states(_match_rows(_INBOX.format(limit=int(limit), start=int(start)), [player_id]), player_id)


def awaited_seats() -> QuerySet[LiveSeat]:
    """For counting and for deadlines; a seat's view, legal list and move are its player's alone."""
    return LiveSeat.objects.filter(AWAITED).defer("view", "legal", "action")


def most_urgent_first(seats: QuerySet[LiveSeat]) -> QuerySet[LiveSeat]:
    """In the inbox's order."""
    return seats.order_by(F("deadline").asc(nulls_last=True), "pk")


def add_round_events(states: Sequence[MatchState]) -> None:
    """Give matches in play the events of their current round."""
    states = [state for state in states if state.view]  # a sealed match shows a spectator none
    if not states:
        return
    by_match = defaultdict(list)
    for match_id, turn, events in sql.fetch(_ROUND_EVENTS, [[state.id for state in states]]):
        by_match[match_id].append((turn, _decode_events(events)))
    for state in states:
        seen = [event for turn, events in by_match[state.id] for event in witnessed(events, state.seat, turn)]
        state.events = [event for event in seen if event["round"] == state.view.get("round")]


def events_of(match_id: str, seat: int | None, after: int = -1) -> list[dict[str, Any]]:
    """What the seat, or a spectator, witnessed in the turns after `after`. The deal is turn 0."""
    live = LiveStep.objects.filter(match_id=match_id, turn__gt=after).order_by("version")
    archived = Archive.objects.filter(pk=match_id).select_related("match")
    if seat is None:
        sealed = Match.objects.filter(pk=match_id).sealed()
        live, archived = live.exclude(match__in=sealed), archived.exclude(match__in=sealed)
    turns = [(turn, _decode_events(events)) for turn, events in live.values_list("turn", "events")]
    if not turns and (archive := archived.first()):
        turns = [(moment.turn, moment.events) for moment in archives.retrace(archive)]
    return [event for turn, events in turns if turn > after for event in witnessed(events, seat, turn)]


def no_such_match(match_id: str) -> Refusal:
    return Refusal(404, "not_found", _("There is no match “%(id)s”.") % {"id": match_id[:40]})


def _match_rows(query: str, params: Sequence[Any]) -> list[_MatchRow]:
    return [_MatchRow(*columns) for columns in sql.fetch(query, params)]


def _states(rows: list[_MatchRow], viewer_id: int | None) -> list[MatchState]:
    states = [_state(row, viewer_id) for row in rows]
    if over := {state.id: state for state in states if state.ending}:
        _add_endings(over)
    if on_shared_deals := [row.id for row in rows if row.deal_id]:
        _hide_sealed(states, on_shared_deals)
    return states


def _state(row: _MatchRow, viewer_id: int | None) -> MatchState:
    seats = sorted(_SeatRow(*columns) for columns in _decode(row.seats or "[]"))
    is_paused = row.paused_at is not None
    deadline = row.deadline
    if row.own_deadline is not None and not is_paused:
        deadline = deadlines.earliest(row.own_deadline, row.ends_at)
    return MatchState(
        id=row.id,
        game=row.game,
        rules=row.rules,
        options=_decode(row.options),
        status=row.status,
        rated=bool(row.rated),
        origin=row.origin,
        friendly=row.origin != Origin.TOURNAMENT,
        listed=bool(row.listed),
        matches_at_once=row.matches_at_once,
        hosted=bool(row.hosted),
        clock=MatchClock(row.per_turn, is_paused, _moment(row.ends_at), row.own_bank),
        seats=[MatchSeat(seat.name, seat.kind, bool(seat.accepted), seat.forfeit or None) for seat in seats],
        seat=_seat_of(viewer_id, seats),
        version=row.version,
        turn=row.turn or 0,
        to_move=_decode(row.to_move or "[]"),
        deadline=_moment(deadline),
        commitment=row.commitment,
        view=_decode(row.public_view or "{}") | _decode(row.own_view or "{}"),
        legal=_decode(row.own_legal or "[]"),
        result=_result(seats) if row.status == "finished" else None,
        ending=row.ending or None,
        ruling=None,
        has_record=False,
    )


def _seat_of(viewer_id: int | None, seats: list[_SeatRow]) -> int | None:
    if viewer_id is None:  # or a visitor would be given an open seat
        return None
    return next((seat.number for seat in seats if seat.player_id == viewer_id), None)


def _moment(seconds: float | None) -> datetime | None:
    return None if seconds is None else deadlines.moment(seconds)


def _result(seats: list[_SeatRow]) -> Result:
    return Result(
        ranks=tuple(seat.rank for seat in seats),
        scores=tuple(seat.score for seat in seats),
        tiebreaks=tuple(seat.tiebreak for seat in seats),
    )


def _hide_sealed(states: list[MatchState], match_ids: list[str]) -> None:
    sealed = set(Match.objects.filter(pk__in=match_ids).sealed().values_list("pk", flat=True))
    for state in states:
        if state.id in sealed:
            state.has_record = False
            if state.seat is None:
                state.view = {}


def _add_endings(states: dict[str, MatchState]) -> None:
    ended = Archive.objects.filter(pk__in=states).select_related("match")
    for archive in ended.only("seed", "turn", "state", "match__game", "match__rules"):
        state = states[archive.pk]
        state.has_record = True
        state.turn = archive.turn
        state.view = dict(archives.final_position(archive).view(state.seat))
    rulings = Ruling.objects.filter(match_id__in=states)
    for match_id, ranks, reason, by, at in rulings.values_list("match", "ranks", "reason", "by__username", "made_at"):
        states[match_id].ruling = MatchRuling(ranks, reason, by, at)
