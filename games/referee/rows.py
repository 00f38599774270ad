"""The rows of games.models.live as plain values, which are much quicker to load and save than model instances."""

from msgspec import Struct


class MatchRow(Struct):
    """A row of LiveMatch."""

    match_id: str
    seed: str
    state: str = ""
    view: str = "{}"
    version: int = 0
    turn: int = 0
    round: int = 0
    to_move: str = "[]"
    movers: int = 0
    deadline: float | None = None
    ends_at: float | None = None
    paused_at: float | None = None
    wake_at: float | None = None
    failures: int = 0
    retry_at: float = 0


class SeatRow(Struct):
    """A row of LiveSeat."""

    id: int
    match_id: str
    number: int
    player_id: int
    kind: str
    view: str = "{}"
    turn: int | None = None
    legal: str = "[]"
    action: str | None = None
    due_since: float | None = None
    clock_started: float | None = None
    deadline: float | None = None
    bank: float | None = None
    misses: int = 0
    left_at: float | None = None
    leaving: str = ""
    has_orders: bool = False

    @property
    def is_awaited(self) -> bool:
        return self.turn is not None and self.left_at is None

    def is_late(self, by: float) -> bool:
        return self.left_at is None and self.deadline is not None and self.deadline <= by


class StepRow(Struct):
    """A row of LiveStep."""

    match_id: str
    version: int
    turn: int
    round: int
    step: str
    events: str
