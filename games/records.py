"""A match's record: its rules, seed and moves, from which anyone can replay and check it."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import UNSET, Struct, UnsetType

from games.catalogue import rules_of
from games.rules.chance import SeededChance, commitment_to
from games.rules.contract import BadSetup, Event, Result
from games.rules.position import IllegalMove, Position

FORMAT = 1


class BadRecord(ValueError):
    """The record is malformed or does not hold. The message names the first fault."""


class Move(Struct, frozen=True):
    turn: int
    seat: int
    action: dict[str, Any]


class Record(Struct, frozen=True, kw_only=True):
    """The fields that the rules need. `replay` can do without the last two; `verify` cannot."""

    format: int
    game: str
    rules: int
    options: dict[str, Any] = {}
    seats: list[dict[str, Any]]
    seed: str
    moves: list[Move]
    commitment: str | UnsetType = UNSET
    result: Result | UnsetType | None = UNSET


def read(record: object) -> Record:
    """Check the shape of a record that has been decoded from JSON. Unknown fields are ignored."""
    if isinstance(record, Record):
        return record
    # Before the shape, which a later format may have changed.
    if isinstance(record, dict) and record.get("format", FORMAT) != FORMAT:
        raise BadRecord(f"The record's format is {record['format']!r:.40}; this version reads format {FORMAT}.")
    try:
        return msgspec.convert(record, Record)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise BadRecord(f"The record is malformed: {error}.") from None


def replay(record: object) -> Iterator[tuple[Position, list[Event]]]:
    """The position and its new events after the deal, whose events belong to turn 0, and after each move."""
    known = read(record)
    table, events = _deal(known)
    yield table, events
    for number, move in enumerate(known.moves, 1):
        table, events = _play(table, move, number)
        yield table, events


def verify(record: object) -> Result | None:
    """Check the commitment, every move and the result. Returns the result, or None for a match stopped early."""
    known = read(record)
    _check_seed(known)
    if known.commitment is UNSET or known.result is UNSET:
        raise BadRecord(f"The record has no {'commitment' if known.commitment is UNSET else 'result'} field.")
    if known.commitment != commitment_to(known.seed):
        raise BadRecord("The commitment is not the SHA-256 digest of the seed.")
    *_, (table, _events) = replay(known)
    _check_result(known.result, table)
    return table.result


def _check_seed(record: Record) -> None:
    if not re.fullmatch("[0-9a-f]{64}", record.seed):
        raise BadRecord("The seed must be 64 lower-case hexadecimal digits.")


def _deal(record: Record) -> tuple[Position, list[Event]]:
    _check_seed(record)
    try:
        game = rules_of(record.game, record.rules)
        return Position.deal(game, len(record.seats), record.options, SeededChance(record.seed))
    except BadSetup as error:
        raise BadRecord(str(error)) from None


def _play(table: Position, move: Move, number: int) -> tuple[Position, list[Event]]:
    if not table.to_move:
        raise BadRecord(f"Move {number} comes after the end of the match.")
    if move.turn != table.turn:
        raise BadRecord(f"Move {number} is marked turn {move.turn}, but the match is in turn {table.turn}.")
    try:
        return table.play(move.seat, move.action)
    except IllegalMove as error:
        raise BadRecord(f"Move {number} is illegal: {error}: {move.action!r:.120}.") from None


def _check_result(claimed: Result | None, table: Position) -> None:
    actual = table.result
    if claimed == actual:
        return
    if actual is None:
        raise BadRecord(f"The record has a result, but its moves leave the match unfinished in turn {table.turn}.")
    if claimed is None:
        raise BadRecord("The record's result is null, but its moves finish the match.")
    field = next(name for name in Result.__struct_fields__ if getattr(claimed, name) != getattr(actual, name))
    stated, given = list(getattr(claimed, field)), list(getattr(actual, field))
    raise BadRecord(f"The result's {field} are {stated!r:.120}, but the moves give {given}.")
