"""The referee's SQL: claim many matches, load them as sittings, write them back, each in a few statements."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import asdict, astuple

from accounts.availability.quiet_hours import Rest
from accounts.models import Kind, User
from foundation.db import sql
from games.catalogue import rules_of
from games.clocks import deadlines
from games.referee import history
from games.referee.history import Step
from games.referee.match_in_play import MatchInPlay, MatchRow, SeatRow

_PLAY = ", ".join(f"play.{name}" for name in MatchRow.__struct_fields__)
_SELECT = f"""
    SELECT {_PLAY}, terms.game, terms.rules, CAST(terms.options AS text), terms.per_turn, terms.allows_rest
    FROM games_livematch play JOIN games_match terms ON terms.id = play.match_id
"""
_WITH_MOVES = f"""{_SELECT} JOIN games_liveseat seat ON seat.match_id = play.match_id
    WHERE seat.due_since IS NOT NULL AND play.retry_at <= %s ORDER BY seat.due_since LIMIT {{limit}}
    FOR UPDATE OF play SKIP LOCKED
"""
_WITH_TIMERS = f"""{_SELECT} WHERE play.wake_at <= %s AND play.retry_at <= %s ORDER BY play.wake_at LIMIT {{limit}}
    FOR UPDATE OF play SKIP LOCKED
"""
_NAMED = f"{_SELECT} WHERE play.match_id = ANY(%s) ORDER BY play.match_id FOR UPDATE OF play"
_CHAIRS = (
    f"SELECT {', '.join(SeatRow.__struct_fields__)} FROM games_liveseat WHERE match_id = ANY(%s) ORDER BY id FOR UPDATE"
)
_STEPS = "SELECT match_id, step FROM games_livestep WHERE match_id = ANY(%s) AND step <> '' ORDER BY match_id, version"

_FIXED_IN_PLAY = ("seed",)
_FIXED_IN_CHAIR = ("match_id", "number", "player_id", "kind")
_decode_step = msgspec.json.Decoder(Step).decode


class Claim(NamedTuple):
    play: MatchRow
    game: str
    rules: int
    options: str
    per_turn: int
    allows_rest: bool


def claim_with_moves(now: float, limit: int) -> list[Claim]:
    return _claims(sql.fetch(_WITH_MOVES.format(limit=limit), [now]))


def claim_with_timers(expired_by: float, now: float, limit: int) -> list[Claim]:
    return _claims(sql.fetch(_WITH_TIMERS.format(limit=limit), [expired_by, now]))


def claim_named(match_ids: Iterable[str]) -> list[Claim]:
    """Waits for whoever holds them."""
    return _claims(sql.fetch(_NAMED, [list(match_ids)]))


def _claims(rows: list[Any]) -> list[Claim]:
    width = len(MatchRow.__struct_fields__)
    return list({row[0]: Claim(MatchRow(*row[:width]), *row[width:]) for row in rows}.values())


class Docket:
    """Claimed matches as sittings. Their seats are locked too, so a move cannot slip in beside a timeout."""

    def __init__(self, claims: Sequence[Claim]) -> None:
        chairs = defaultdict(list)
        self._before: dict[int, tuple[Any, ...]] = {}
        for row in sql.fetch(_CHAIRS, [[claim.play.match_id for claim in claims]]):
            chairs[row[1]].append(SeatRow(*row))
            self._before[row[0]] = tuple(row)
        dealt = [(claim, chairs[claim.play.match_id]) for claim in claims if claim.play.match_id in chairs]
        rests = rests_of(
            c for claim, seats in dealt if stops_for_rest(claim.per_turn, claim.allows_rest) for c in seats
        )
        self.sittings = [_sitting(claim, seats, rests) for claim, seats in dealt]
        self.undealt = [claim.play.match_id for claim in claims if claim.play.match_id not in chairs]

    def save(self, sittings: Sequence[MatchInPlay]) -> None:
        for sitting in sittings:
            sitting.publish()
        changed = [chair for s in sittings for chair in s.chairs if astuple(chair) != self._before[chair.id]]
        sql.update("games_livematch", [_without(sitting.play, _FIXED_IN_PLAY) for sitting in sittings])
        sql.update("games_liveseat", [_without(chair, _FIXED_IN_CHAIR) for chair in changed])
        _add_entries(sittings)


def add(sittings: Sequence[MatchInPlay]) -> None:
    sql.insert("games_livematch", [asdict(sitting.play) for sitting in sittings])
    sql.insert("games_liveseat", [asdict(chair) for sitting in sittings for chair in sitting.chairs])
    _add_entries(sittings)


def remove(match_ids: list[str]) -> None:
    for table in ("games_livestep", "games_liveseat", "games_livematch"):
        sql.fetch(f"DELETE FROM {table} WHERE match_id = ANY(%s)", [match_ids])


def steps_of(match_ids: list[str]) -> dict[str, list[Step]]:
    steps: dict[str, list[Step]] = {match_id: [] for match_id in match_ids}
    for match_id, step in sql.fetch(_STEPS, [match_ids]):
        steps[match_id].append(_decode_step(step))
    return steps


def stops_for_rest(per_turn: int, allows_rest: bool) -> bool:
    return allows_rest and per_turn >= deadlines.SHORTEST_TURN_WITH_REST


def rests_of(chairs: Iterable[SeatRow]) -> dict[int, Rest]:
    people = {chair.player_id for chair in chairs if chair.kind == Kind.PERSON}
    if not people:
        return {}
    resting = User.objects.filter(pk__in=people).exclude(quiet_from=None, away_until=None)
    return {user.pk: Rest.of(user) for user in resting}


def _sitting(claim: Claim, chairs: list[SeatRow], rests: dict[int, Rest]) -> MatchInPlay:
    play, game, options = claim.play, rules_of(claim.game, claim.rules), msgspec.json.decode(claim.options)
    table = history.thaw(game, play.seed, play.turn, play.state)
    if table is None:
        steps = steps_of([play.match_id])[play.match_id]
        *_, (_, table, _) = history.retrace(game, len(chairs), options, play.seed, steps)
    chairs.sort(key=lambda chair: chair.number)
    resting = rests if stops_for_rest(claim.per_turn, claim.allows_rest) else {}
    return MatchInPlay(play, chairs, table, options, claim.per_turn, resting)


def _add_entries(sittings: Sequence[MatchInPlay]) -> None:
    sql.insert("games_livestep", [asdict(entry) for sitting in sittings for entry in sitting.entries])


def _without(row: MatchRow | SeatRow, fixed: tuple[str, ...]) -> sql.Row:
    values = asdict(row)
    for name in fixed:
        del values[name]
    return values
