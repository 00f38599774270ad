"""Reading matches as one viewer. No query here selects a live seed or state, or another seat's private fields."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import msgspec
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from foundation.db import sql
from foundation.refusals import Refusal
from games.clocks import deadlines
from games.models import Archive, LiveSeat, LiveStep, Match, Origin, Ruling, Status
from games.models.live import AWAITED
from games.queries import archives
from games.queries.schemas import MatchClock, MatchRuling, MatchSeat, MatchState
from games.rules.contract import Event, Result
from games.rules.position import witnessed

_COLUMNS = """
    terms.id, terms.game, terms.rules, CAST(terms.options AS text), terms.status, terms.rated, terms.origin,
    terms.per_turn, terms.commitment, terms.ending, terms.listed,
    play.version, play.turn, play.to_move, play.deadline, play.ends_at, play.paused_at, play.view,
    own.view, own.deadline, own.bank,
    CASE WHEN own.action IS NULL AND own.left_at IS NULL THEN own.legal ELSE '[]' END
"""
_NAMED = f"""
    SELECT {_COLUMNS} FROM games_match terms
    LEFT JOIN games_livematch play ON play.match_id = terms.id
    LEFT JOIN games_liveseat own ON own.match_id = terms.id AND own.player_id = %s
    WHERE terms.id = ANY(%s)
"""
_INBOX = f"""
    SELECT {_COLUMNS} FROM games_liveseat own
    JOIN games_livematch play ON play.match_id = own.match_id JOIN games_match terms ON terms.id = own.match_id
    WHERE own.player_id = %s AND own.turn IS NOT NULL AND own.action IS NULL AND own.left_at IS NULL
    ORDER BY own.deadline, own.id LIMIT {{limit}} OFFSET {{start}}
"""
_SEATS = """
    SELECT seat.match_id, seat.number, seat.player_id, player.username, player.kind, seat.accepted, seat.forfeit,
        seat.rank, seat.score, seat.tiebreak
    FROM games_seat seat LEFT JOIN accounts_user player ON player.id = seat.player_id
    WHERE seat.match_id = ANY(%s) ORDER BY seat.number
"""
_ROUND_EVENTS = """
    SELECT step.match_id, step.turn, step.events
    FROM games_livematch play JOIN games_livestep step ON step.match_id = play.match_id AND step.round = play.round
    WHERE play.match_id = ANY(%s) ORDER BY step.version
"""

_decode = msgspec.json.decode
_decode_events = msgspec.json.Decoder(list[Event]).decode


def match_with_id(match_id: str) -> Match:
    if match := Match.objects.filter(pk=match_id).first():
        return match
    raise _no_such_match(match_id)


def state_of(match_id: str, viewer_id: int | None) -> MatchState:
    if states := states_of([match_id], viewer_id):
        return states[0]
    raise _no_such_match(match_id)


def states_of(match_ids: Sequence[str], viewer_id: int | None) -> list[MatchState]:
    """In the order given, with the same few queries however many there are."""
    rows = {row[0]: row for row in sql.fetch(_NAMED, [viewer_id or 0, list(match_ids)])}
    return _states([rows[match_id] for match_id in match_ids if match_id in rows], viewer_id)


def inbox(player_id: int, start: int = 0, limit: int = 100) -> list[MatchState]:
    """The matches that await the player's move, soonest deadline first."""
    return _states(sql.fetch(_INBOX.format(limit=int(limit), start=int(start)), [player_id]), player_id)


def awaited_seats() -> QuerySet[LiveSeat]:
    """For counting and for deadlines; a seat's view, legal list and move are its player's alone."""
    return LiveSeat.objects.filter(AWAITED).defer("view", "legal", "action")


def add_round_events(states: Sequence[MatchState]) -> None:
    """Give matches in play the events of their current round."""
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
    turns = [(turn, _decode_events(events)) for turn, events in live.values_list("turn", "events")]
    if not turns and (archive := Archive.objects.select_related("match").filter(pk=match_id).first()):
        turns = [(step.turn if step else 0, events) for step, _table, events in archives.retrace(archive)]
    return [event for turn, events in turns if turn > after for event in witnessed(events, seat, turn)]


def _no_such_match(match_id: str) -> Refusal:
    return Refusal(404, "not_found", _("There is no match “%(id)s”.") % {"id": match_id[:40]})


def _states(rows: list[Any], viewer_id: int | None) -> list[MatchState]:
    if not rows:
        return []
    seats = defaultdict(list)
    for seat in sql.fetch(_SEATS, [[row[0] for row in rows]]):
        seats[seat[0]].append(seat)
    states = [_state(row, seats[row[0]], viewer_id) for row in rows]
    if over := {state.id: state for state in states if state.ending}:
        _add_endings(over)
    return states


def _state(row: Any, seats: list[Any], viewer_id: int | None) -> MatchState:
    match_id, game, rules, options, status, rated, origin, per_turn, commitment, ending, listed = row[:11]
    version, turn, to_move, deadline, ends_at, paused_at, public, private, own_deadline, bank, legal = row[11:]
    if own_deadline is not None and paused_at is None:
        deadline = deadlines.earliest(own_deadline, ends_at)
    return MatchState(
        id=match_id,
        game=game,
        rules=rules,
        options=_decode(options),
        status=status,
        rated=bool(rated),
        origin=origin,
        friendly=origin != Origin.TOURNAMENT,
        listed=bool(listed),
        clock=MatchClock(per_turn, paused_at is not None, ends_at and deadlines.moment(ends_at), bank),
        seats=[MatchSeat(seat[3], seat[4], bool(seat[5]), seat[6] or None) for seat in seats],
        seat=next((seat[1] for seat in seats if viewer_id is not None and seat[2] == viewer_id), None),
        version=version,
        turn=turn or 0,
        to_move=_decode(to_move or "[]"),
        deadline=deadline and deadlines.moment(deadline),
        commitment=commitment,
        view=_decode(public or "{}") | _decode(private or "{}"),
        legal=_decode(legal or "[]"),
        result=Result(*zip(*(seat[7:] for seat in seats), strict=True)) if status == Status.FINISHED else None,
        ending=ending or None,
        ruling=None,
    )


def _add_endings(states: dict[str, MatchState]) -> None:
    for archive in Archive.objects.filter(pk__in=states).select_related("match").defer("steps"):
        state = states[archive.pk]
        state.turn, state.view = archive.turn, dict(archives.final_table(archive).view(state.seat))
    for ruling in Ruling.objects.filter(match_id__in=states).select_related("by"):
        by = ruling.by.username if ruling.by else None
        states[ruling.match_id].ruling = MatchRuling(ruling.ranks, ruling.reason, by, ruling.made_at)
