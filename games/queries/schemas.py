"""A match as one viewer may see it, for the API and the pages alike."""

from datetime import datetime
from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType

from games.rules.contract import Action, Result

MatchStatus = Literal["waiting", "playing", "finished", "void"]


class MatchSeat(Struct):
    """`name` is null for an open seat. `forfeit` is why the seat was given up, if it was."""

    name: str | None
    kind: str | None
    accepted: bool
    forfeit: str | None


class MatchClock(Struct):
    """`per_turn` is 0 if no turn clock runs. `bank` is the viewer's own, as it stood when their clock last started."""

    per_turn: int
    paused: bool = False
    ends_at: datetime | None = None
    bank: float | None = None


class MatchRuling(Struct):
    """`ranks` is null for a void match."""

    ranks: list[int] | None
    reason: str
    by: str | None
    at: datetime


class MatchState(Struct, kw_only=True):
    """For a spectator `seat` is null and `legal` is empty. `deadline` is the viewer's own, if a turn awaits them."""

    id: str
    game: str
    rules: int
    options: dict[str, Any]
    status: MatchStatus
    rated: bool
    origin: str  # an Origin
    friendly: bool  # any origin but a tournament
    listed: bool
    matches_at_once: int  # that its friendly table starts together
    hosted: bool  # False if it is played with real cards
    clock: MatchClock
    seats: list[MatchSeat]
    seat: int | None
    version: int | None  # changes with whatever a board shows; null once the match is over
    turn: int
    to_move: list[int]
    deadline: datetime | None
    commitment: str
    view: dict[str, Any]
    legal: list[Action]
    result: Result | None
    ending: str | None
    ruling: MatchRuling | None
    has_record: bool  # its record and replay are published
    events: list[dict[str, Any]] | UnsetType = UNSET
