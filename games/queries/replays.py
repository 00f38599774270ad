"""A match that is over, a turn at a time, with a second opinion on each move."""

from dataclasses import dataclass, field
from random import Random
from typing import Any

import msgspec
from django.core.cache import cache

from games import records
from games.bots.sight import Sight
from games.catalogue import offering_of
from games.models import Archive, Match
from games.queries import archives
from games.referee.history import Step
from games.rules.contract import Action, Event, Seat
from games.rules.position import Position, witnessed

ADVICE_KEPT_SECONDS = 86_400


@dataclass
class Frame:
    """One turn and the table after it. Frame 0 is the deal."""

    table: Position
    events: list[Event] = field(default_factory=list)
    moves: list[Step] = field(default_factory=list)


def frames_of(archive: Archive) -> list[Frame]:
    frames: list[Frame] = []
    for step, table, events in archives.retrace(archive):
        if step is None or step.turn == len(frames):
            frames.append(Frame(table))
        frames[-1].table = table
        frames[-1].events += events
        frames[-1].moves += [step] if step and step.action else []
    return frames


def seen_from(frames: list[Frame], seat: Seat | None) -> list[dict[str, Any]]:
    return [fact for turn, frame in enumerate(frames) for fact in witnessed(frame.events, seat, turn)]


def seen_by_anyone(frames: list[Frame]) -> list[dict[str, Any]]:
    return [
        {"turn": turn, "round": event.round, **event.fact}
        for turn, frame in enumerate(frames)
        for event in frame.events
    ]


def expert_choice(match: Match, seats: int, frames: list[Frame], seat: Seat) -> Action:
    """What the expert would play after the last of these frames, knowing only what the seat knew. Always the same."""
    key, table = f"advice:{match.pk}:{len(frames)}:{seat}", frames[-1].table
    choice: Action | None = cache.get(key)
    if choice is None:
        sight = Sight(seat, seats, match.options, table.view(seat), table.legal(seat)).knowing(seen_from(frames, seat))
        choice = offering_of(match.game).bots["expert"](sight, Random(key))
        cache.set(key, choice, ADVICE_KEPT_SECONDS)
    return choice


def fault_in(match: Match) -> str | None:
    """Check the published record as `slowplay verify` would. None if it holds."""
    try:
        records.verify(msgspec.to_builtins(archives.record_of(match)))
    except records.BadRecord as error:
        return str(error)
    return None
