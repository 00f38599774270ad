"""A match's history is a list of steps: its moves, and the forfeits among them."""

import zlib
from collections.abc import Sequence
from enum import Enum, auto
from functools import cache
from typing import Any, Literal, NamedTuple, TypedDict

import msgspec
from msgspec import Struct

from games.rules.chance import SeededChance
from games.rules.contract import EVERYONE, Action, Event, Game, Options
from games.rules.position import Position

# Why a stand-in made a move.
TIMEOUT = "timeout"
LEFT = "left"


class Source(Enum):
    """Who took a step."""

    PLAYER = auto()
    STAND_IN = auto()
    REFEREE = auto()  # a forfeit


class Step(Struct, frozen=True, array_like=True):
    """A move or, with no action, a forfeit. Archives hold these fields for ever, in this order."""

    turn: int
    seat: int
    action: Action | None
    reason: str = ""  # for the forfeit, or for the stand-in's move; ask `source` who moved

    @property
    def source(self) -> Source:
        if self.action is None:
            return Source.REFEREE
        if self.reason in (TIMEOUT, LEFT):
            return Source.STAND_IN
        return Source.PLAYER

    @property
    def is_own_move(self) -> bool:
        return self.source not in (Source.STAND_IN, Source.REFEREE)

    @property
    def stand_in_reason(self) -> str | None:
        return self.reason if self.source is Source.STAND_IN else None


class Moment(NamedTuple):
    """A step, the position after it, and its events. The deal has no step."""

    step: Step | None
    position: Position
    events: list[Event]

    @property
    def turn(self) -> int:
        return self.step.turn if self.step else 0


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


def take(position: Position, step: Step) -> tuple[Position, list[Event]]:
    """Carry out a step whose action is known to be legal."""
    if step.action is None:
        return position, [_announcement("forfeit", step, position)]
    after, events = position.play_legal(step.seat, step.action)
    if step.source is Source.STAND_IN:
        return after, [_announcement("stand_in", step, position), *events]
    return after, events


def _announcement(kind: str, step: Step, position: Position) -> Event:
    fact = {"type": kind, "seat": step.seat, "reason": step.reason}
    return Event(EVERYONE, position.view(None)["round"], fact)


def retrace(game: Game[Any], seats: int, options: Options, seed: str, steps: Sequence[Step]) -> list[Moment]:
    """Replay a match from its deal. It is slow for a long one, so hold no lock."""
    position, events = Position.deal(game, seats, options, SeededChance(seed))
    moments = [Moment(None, position, events)]
    for step in steps:
        position, events = take(position, step)
        moments.append(Moment(step, position, events))
    return moments


def pack(steps: Sequence[Step]) -> bytes:
    return zlib.compress(msgspec.json.encode(steps))


def unpack(packed: bytes | memoryview) -> list[Step]:
    return msgspec.json.decode(zlib.decompress(packed), type=list[Step])


def freeze(position: Position) -> str:
    return _layout(position.game.state_type) + msgspec.json.encode(position.state).decode()


def is_current(game: Game[Any], frozen: str) -> bool:
    """False if the cached state is missing, or was written by code whose state had other fields."""
    return frozen.startswith(_layout(game.state_type))


def thaw(game: Game[Any], seed: str, turn: int, frozen: str) -> Position | None:
    """The position from the cached state, or None if that cannot be read."""
    if not is_current(game, frozen):
        return None
    try:
        state = _state_decoder(game.state_type).decode(frozen.removeprefix(_layout(game.state_type)))
    except msgspec.DecodeError:
        return None
    return Position(game, SeededChance(seed), state, turn)


@cache
def _layout(state_type: type) -> str:
    return f"{zlib.crc32(repr(msgspec.inspect.type_info(state_type)).encode()):08x}"


@cache
def _state_decoder(state_type: type) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(state_type)
