"""Reads a saved match, for `slowplay show`."""

from typing import Any

import msgspec
from msgspec import Struct

from games import records
from games.arena.shown import Heading, Witnesses
from games.catalogue import rules_of
from games.records import BadRecord
from games.rules.chance import commitment_to
from games.rules.contract import Seat


class Forfeit(Struct, frozen=True):
    turn: int
    seat: Seat
    reason: str


class Notes(Struct, frozen=True):
    """The fields of a record that the rules do not need."""

    id: str = ""
    forfeits: list[Forfeit] = []
    all_events: bool = False


def notes_of(record: object) -> Notes:
    try:
        return msgspec.convert(record, Notes)
    except msgspec.ValidationError as error:
        raise BadRecord(f"The record is malformed: {error}.") from None


def match_seen(record: object, turn: int, seat: Seat | None = None) -> dict[str, Any]:
    """The `match` that the seat was given for its move in this turn. The seat may be left out if only one moved."""
    known, notes = records.read(record), notes_of(record)
    wanted = _move_number(known, turn, seat)
    moments = records.replay(known)
    table, events = next(moments)
    options = rules_of(known.game, known.rules).settle(len(known.seats), known.options)
    names = [taken.get("name") for taken in known.seats]
    witnesses = Witnesses(Heading(notes.id, known.game, options, names, commitment_to(known.seed), notes.all_events))
    witnesses.note(events, 0)
    for move in known.moves[:wanted]:
        table, events = next(moments)
        witnesses.note(events, move.turn)
    next(moments)  # refuses a move that is out of turn
    return witnesses.match(table, known.moves[wanted].seat)


def _move_number(record: records.Record, turn: int, seat: Seat | None) -> int:
    by_seat = {move.seat: number for number, move in enumerate(record.moves) if move.turn == turn}
    if not by_seat:
        last = record.moves[-1].turn if record.moves else 0
        raise BadRecord(f"Nobody moved in turn {turn}. The match has {last} turns.")
    if seat is None and len(by_seat) == 1:
        (seat,) = by_seat
    if seat is None or seat not in by_seat:
        raise BadRecord(f"Give --seat as one that moved in turn {turn}: {', '.join(map(str, sorted(by_seat)))}.")
    return by_seat[seat]
