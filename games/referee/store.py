"""The referee's SQL: lock many matches, load them and write them back, each in a few statements."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import asdict

from accounts.availability.quiet_hours import Rest
from accounts.models import Kind, User
from foundation.db import sql
from games.catalogue import offering_of, rules_of
from games.clocks import deadlines
from games.models import LiveMatch, LiveSeat
from games.referee import history
from games.referee.history import Step
from games.referee.match_in_play import MatchInPlay
from games.referee.orders_in_force import OrderedMove, OrdersInForce
from games.referee.rows import MatchRow, SeatRow
from games.rules.contract import Result
from games.rules.position import Position

# Columns are selected in the order of their row's fields, so the two cannot drift apart.
_MATCH_COLUMNS = ", ".join(f"live.{name}" for name in MatchRow.__struct_fields__)
_SEAT_COLUMNS = ", ".join(SeatRow.__struct_fields__)

_CLAIMS = f"""
    SELECT terms.game, terms.rules, CAST(terms.options AS text), terms.per_turn, terms.allows_rest, {_MATCH_COLUMNS}
    FROM games_livematch live JOIN games_match terms ON terms.id = live.match_id
"""
_WITH_MOVES = f"""{_CLAIMS} JOIN games_liveseat seat ON seat.match_id = live.match_id
    WHERE seat.due_since IS NOT NULL AND live.retry_at <= %s ORDER BY seat.due_since LIMIT {{limit}}
    FOR UPDATE OF live SKIP LOCKED
"""
_WITH_TIMERS = f"""{_CLAIMS} WHERE live.wake_at <= %s AND live.retry_at <= %s ORDER BY live.wake_at LIMIT {{limit}}
    FOR UPDATE OF live SKIP LOCKED
"""
_UNLOCKED = f"{_CLAIMS} WHERE live.match_id = %s"
_NAMED = f"{_CLAIMS} WHERE live.match_id = ANY(%s) ORDER BY live.match_id FOR UPDATE OF live"
_SEATS = f"SELECT {_SEAT_COLUMNS} FROM games_liveseat WHERE match_id = ANY(%s) ORDER BY id FOR UPDATE"
_STEPS = "SELECT match_id, step FROM games_livestep WHERE match_id = ANY(%s) AND step <> '' ORDER BY match_id, version"
_ORDERS = "SELECT seat_id, orders, round, passed, played FROM games_seatorders WHERE seat_id = ANY(%s)"

_FIXED_IN_MATCH = ("seed",)
_FIXED_IN_SEAT = ("match_id", "number", "player_id", "kind")
_decode_step = msgspec.json.Decoder(Step).decode


class Claim(NamedTuple):
    """A match's locked row, and the terms that it is played on."""

    row: MatchRow
    game: str
    rules: int
    options: str
    per_turn: int
    allows_rest: bool

    @property
    def needs_replay(self) -> bool:
        """It was dealt, but its cached state is missing or was written by other code."""
        return self.row.turn > 0 and not history.is_current(rules_of(self.game, self.rules), self.row.state)


def claim_with_moves(now: float, limit: int) -> list[Claim]:
    return _claims(sql.fetch(_WITH_MOVES.format(limit=limit), [now]))


def claim_with_timers(expired_by: float, now: float, limit: int) -> list[Claim]:
    return _claims(sql.fetch(_WITH_TIMERS.format(limit=limit), [expired_by, now]))


def claim_named(match_ids: Iterable[str]) -> list[Claim]:
    """Lock these matches, waiting for any other transaction that holds them."""
    return _claims(sql.fetch(_NAMED, [list(match_ids)]))


def _claims(rows: list[Any]) -> list[Claim]:
    claims = {}
    for game, rules, options, per_turn, allows_rest, *columns in rows:
        row = MatchRow(*columns)
        # A match comes once for each seat that has moved.
        claims[row.match_id] = Claim(row, game, rules, options, per_turn, allows_rest)
    return list(claims.values())


class LockedMatches:
    """Claimed matches, loaded. Their seats are locked too, so a move cannot slip in beside a timeout."""

    def __init__(self, claims: Sequence[Claim]) -> None:
        seats = defaultdict(list)
        self._seats_as_loaded: dict[int, SeatRow] = {}
        for columns in sql.fetch(_SEATS, [[claim.row.match_id for claim in claims]]):
            seat = SeatRow(*columns)
            seats[seat.match_id].append(seat)
            self._seats_as_loaded[seat.id] = SeatRow(*columns)

        self.matches: list[MatchInPlay] = []
        self.waiting_ids: list[str] = []  # of tables that have not been dealt
        resting = []
        for claim in claims:
            if claim.row.match_id not in seats:
                self.waiting_ids.append(claim.row.match_id)
                continue
            match = _load(claim, seats[claim.row.match_id])
            self.matches.append(match)
            if deadlines.stops_for_rest(claim.per_turn, claim.allows_rest):
                resting.append(match)
        load_rests(resting)
        _load_orders(self.matches)

    def save(self, matches: Sequence[MatchInPlay]) -> None:
        changed_seats = []
        for match in matches:
            match.update_rows()
            changed_seats += [seat for seat in match.seats if seat != self._seats_as_loaded[seat.id]]
        sql.update("games_livematch", [_without(match.row, _FIXED_IN_MATCH) for match in matches])
        sql.update("games_liveseat", [_without(seat, _FIXED_IN_SEAT) for seat in changed_seats])
        _add_steps(matches)


def add(matches: Sequence[MatchInPlay]) -> None:
    for match in matches:
        match.update_rows()
    sql.insert("games_livematch", [asdict(match.row) for match in matches])
    sql.insert("games_liveseat", [asdict(seat) for match in matches for seat in match.seats])
    _add_steps(matches)


def save_orders(matches: Sequence[MatchInPlay]) -> None:
    rows = []
    for match in matches:
        for number, orders in match.orders.items():
            rows.append(
                {
                    "seat_id": match.seats[number].id,
                    "passed": orders.passed,
                    "stopped": orders.stopped,
                    "stopped_in": match.position.turn if orders.stopped else 0,
                    "played": sql.to_json(orders.played),
                }
            )
    sql.update("games_seatorders", rows)


def remove(match_ids: list[str]) -> None:
    for table in ("games_livestep", "games_liveseat", "games_livematch"):
        sql.fetch(f"DELETE FROM {table} WHERE match_id = ANY(%s)", [match_ids])


def result_so_far(match_id: str, seats: int) -> Result | None:
    """Of a match that has started, read without a lock. None if it is over or not hosted."""
    claims = _claims(sql.fetch(_UNLOCKED, [match_id]))
    if not claims:
        return None
    position = _position(claims[0], seats)
    return position.game.standing(position.state)


def steps_of(match_ids: list[str]) -> dict[str, list[Step]]:
    steps: dict[str, list[Step]] = {match_id: [] for match_id in match_ids}
    for match_id, step in sql.fetch(_STEPS, [match_ids]):
        steps[match_id].append(_decode_step(step))
    return steps


def load_rests(matches: Sequence[MatchInPlay]) -> None:
    """Tell these matches of their players' quiet hours and vacations."""
    people = {seat.player_id for match in matches for seat in match.seats if seat.kind == Kind.PERSON}
    if not people:
        return
    resting = User.objects.filter(pk__in=people).exclude(quiet_from=None, away_until=None)
    rests = {user.pk: Rest.of(user) for user in resting}
    for match in matches:
        match.rests = rests


def rebuild_state(claim: Claim) -> None:
    """Replay the match, holding no lock, and cache its state unless it has moved on meanwhile."""
    row = claim.row
    if seats := LiveSeat.objects.filter(match_id=row.match_id).count():
        state = history.freeze(_position(claim, seats))
        LiveMatch.objects.filter(pk=row.match_id, version=row.version).update(state=state)


def _load(claim: Claim, seats: list[SeatRow]) -> MatchInPlay:
    position = _position(claim, len(seats))
    seats.sort(key=lambda seat: seat.number)
    return MatchInPlay(claim.row, seats, position, msgspec.json.decode(claim.options), claim.per_turn, rests={})


def _load_orders(matches: Sequence[MatchInPlay]) -> None:
    places = {}
    for match in matches:
        for seat in match.seats:
            if seat.has_orders:
                places[seat.id] = (match, seat.number)
    if not places:
        return
    for seat_id, given, round, passed, played in sql.fetch(_ORDERS, [list(places)]):
        match, number = places[seat_id]
        if shape := offering_of(match.position.game.key).orders:
            orders = msgspec.json.decode(given, type=shape)
            moves = msgspec.json.decode(played, type=list[OrderedMove])
            match.orders[number] = OrdersInForce(number, orders, round, bool(passed), moves)


def _position(claim: Claim, seats: int) -> Position:
    row, game = claim.row, rules_of(claim.game, claim.rules)
    if cached := history.thaw(game, row.seed, row.turn, row.state):
        return cached
    steps = steps_of([row.match_id])[row.match_id]
    return history.retrace(game, seats, msgspec.json.decode(claim.options), row.seed, steps)[-1].position


def _add_steps(matches: Sequence[MatchInPlay]) -> None:
    sql.insert("games_livestep", [asdict(step) for match in matches for step in match.new_steps])


def _without(row: MatchRow | SeatRow, fixed: tuple[str, ...]) -> sql.Row:
    values = asdict(row)
    for name in fixed:
        del values[name]
    return values
