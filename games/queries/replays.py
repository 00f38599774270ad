"""A match that is over, a turn at a time, with a second opinion on each move."""

from dataclasses import dataclass, field
from hashlib import sha256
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

KEPT_SECONDS = 86_400


@dataclass
class Frame:
    """One turn and the position after it. Frame 0 is the deal."""

    position: Position
    events: list[Event] = field(default_factory=list)
    moves: list[Step] = field(default_factory=list)


def frames_of(archive: Archive) -> list[Frame]:
    frames: list[Frame] = []
    for moment in archives.retrace(archive):
        if moment.turn == len(frames):
            frames.append(Frame(moment.position))
        frame = frames[-1]
        frame.position = moment.position
        frame.events += moment.events
        if moment.step and moment.step.action:
            frame.moves.append(moment.step)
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
    key = f"advice:{match.pk}:{len(frames)}:{seat}"
    choice: Action | None = cache.get(key)
    if choice is None:
        position = frames[-1].position
        sight = Sight(seat, seats, match.options, position.view(seat), position.legal(seat))
        choice = offering_of(match.game).bots["expert"](sight.knowing(seen_from(frames, seat)), Random(key))
        cache.set(key, choice, KEPT_SECONDS)
    return choice


def fault_in(archive: Archive) -> str | None:
    """Check the record as `slowplay verify` would. Returns the fault or None, and caches the answer."""
    match = archive.match
    checked = (match.game, match.rules, match.options, match.commitment, archive.seed, archive.steps, archive.state)
    key = f"fault:{match.pk}:{sha256(msgspec.json.encode(checked)).hexdigest()}"
    return cache.get_or_set(key, lambda: _verify(match), KEPT_SECONDS) or None


def _verify(match: Match) -> str:
    try:
        records.verify(msgspec.to_builtins(archives.record_of(match)))
    except records.BadRecord as error:
        return str(error)
    return ""
