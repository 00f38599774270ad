"""A match's history is a list of steps: the moves, and the referee's notes among them."""

import zlib
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, Literal, TypedDict

import msgspec
from msgspec import Struct

from games.rules.chance import SeededChance
from games.rules.contract import EVERYONE, Action, Event, Game, Options
from games.rules.position import Position

# Why a stand-in made a move.
TIMEOUT = "timeout"
LEFT = "left"


class Step(Struct, frozen=True, array_like=True):
    """A move, with the stand-in's reason as its note if one made it; or, with no action, a forfeit and its reason."""

    turn: int
    seat: int
    action: Action | None
    note: str = ""


class StandInMoved(TypedDict):
    """The next move is a stand-in's: the seat's clock ran out, or it has left."""

    type: Literal["stand_in"]
    seat: int
    reason: Literal["timeout", "left"]


class SeatForfeited(TypedDict):
    """A stand-in plays the seat from here on, and it ranks below all who stay."""

    type: Literal["forfeit"]
    seat: int
    reason: Literal["resigned", "absent", "out_of_time", "removed"]


REFEREE_FACTS = (StandInMoved, SeatForfeited)


def take(table: Position, step: Step) -> tuple[Position, list[Event]]:
    """Carry out a step whose action is known to be legal."""
    notes = []
    if step.note:
        fact = {"type": "stand_in" if step.action else "forfeit", "seat": step.seat, "reason": step.note}
        notes.append(Event(EVERYONE, table.view(None)["round"], fact))
    if step.action is None:
        return table, notes
    table, events = table.play_legal(step.seat, step.action)
    return table, notes + events


def retrace(
    game: Game[Any], seats: int, options: Options, seed: str, steps: Sequence[Step]
) -> Iterator[tuple[Step | None, Position, list[Event]]]:
    """The deal, which has no step, and then each step, with the table after it and its events."""
    table, events = Position.deal(game, seats, options, SeededChance(seed))
    yield None, table, events
    for step in steps:
        table, events = take(table, step)
        yield step, table, events


def pack(steps: Sequence[Step]) -> bytes:
    return zlib.compress(msgspec.json.encode(steps))


def unpack(packed: bytes | memoryview) -> list[Step]:
    return msgspec.json.decode(zlib.decompress(packed), type=list[Step])


def freeze(table: Position) -> str:
    return _layout(table.game.state_type) + msgspec.json.encode(table.state).decode()


def thaw(game: Game[Any], seed: str, turn: int, frozen: str) -> Position | None:
    """None if the cache is missing, or was written by code whose state had other fields."""
    layout = _layout(game.state_type)
    if not frozen.startswith(layout):
        return None
    try:
        return Position(game, SeededChance(seed), _state_decoder(game.state_type).decode(frozen[len(layout) :]), turn)
    except msgspec.DecodeError:
        return None


@cache
def _layout(state_type: type) -> str:
    return f"{zlib.crc32(repr(msgspec.inspect.type_info(state_type)).encode()):08x}"


@cache
def _state_decoder(state_type: type) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(state_type)
