"""Finding the move that a seat has already made in a turn, for many seats and turns in a few queries."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import msgspec
from django.db.models import Q

from games.models import Archive, LiveSeat, LiveStep
from games.referee import history
from games.referee.history import Step


class SeatTurn(NamedTuple):
    match_id: str
    seat: int
    turn: int


def find(wanted: Collection[SeatTurn]) -> dict[SeatTurn, Step]:
    """Check the seats, then the steps, then the archives. The referee stores a move in each, in that order."""
    found = {}
    missing = set(wanted)
    for look in (_stored, _applied, _archived):
        if not missing:
            break
        for match_id, step in look(missing):
            key = SeatTurn(match_id, step.seat, step.turn)
            if step.action and key in missing:
                found[key] = step
        missing -= found.keys()
    return found


def _stored(wanted: set[SeatTurn]) -> Iterator[tuple[str, Step]]:
    seats = LiveSeat.objects.filter(match__in={one.match_id for one in wanted})
    for match_id, number, turn, action in seats.values_list("match_id", "number", "turn", "action"):
        if turn and action:
            yield match_id, Step(turn, number, msgspec.json.decode(action))


def _applied(wanted: set[SeatTurn]) -> Iterator[tuple[str, Step]]:
    turns = Q(*(Q(match_id=one.match_id, turn=one.turn) for one in wanted), _connector=Q.OR)
    for match_id, step in LiveStep.objects.filter(turns).exclude(step="").values_list("match_id", "step"):
        yield match_id, msgspec.json.decode(step, type=Step)


def _archived(wanted: set[SeatTurn]) -> Iterator[tuple[str, Step]]:
    turns = {one.turn for one in wanted}
    archives = Archive.objects.filter(pk__in={one.match_id for one in wanted})
    for match_id, packed in archives.values_list("match_id", "steps"):
        for step in history.unpack(packed):
            if step.turn in turns:
                yield match_id, step
