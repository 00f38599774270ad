"""One match in the referee's hands: its live rows as values, and what time and moves do to them. No database."""

from collections.abc import Mapping
from random import Random
from typing import Any

import msgspec
from msgspec import Struct, field

from accounts.availability.quiet_hours import Rest
from accounts.models import Kind
from foundation.db.sql import to_json
from games.bots.sight import Sight
from games.catalogue import offering_of
from games.clocks import deadlines
from games.models import Ending, Forfeit
from games.referee import history
from games.referee.history import Step
from games.rules.contract import Event, Result, ranks_of
from games.rules.position import Position

_random = Random()


class SeatRow(Struct):
    """A LiveSeat."""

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


class MatchRow(Struct):
    """A LiveMatch."""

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


class Entry(Struct):
    """A LiveStep."""

    match_id: str
    version: int
    turn: int
    round: int
    step: str
    events: str


class MatchInPlay(Struct):
    play: MatchRow
    chairs: list[SeatRow]
    table: Position
    options: Mapping[str, Any]
    per_turn: int
    rests: Mapping[int, Rest]  # by player id, where rest stops this match's clock
    entries: list[Entry] = field(default_factory=list)
    opened: list[SeatRow] = field(default_factory=list)
    timed_out: list[SeatRow] = field(default_factory=list)
    forfeits: list[tuple[SeatRow, str]] = field(default_factory=list)
    ending: Ending | None = None

    def begin(self, events: list[Event], now: float) -> None:
        self._log(0, "", events)
        self._open_turn(now)

    def advance(self, now: float, expired_by: float | None) -> None:
        """Stored moves come first: one that was acknowledged counts, however late the referee is."""
        for chair in sorted((c for c in self.chairs if c.action is not None), key=lambda c: c.due_since or 0):
            self._apply_stored_move(chair, now)
        for chair in self.chairs:
            chair.due_since = None
            if chair.leaving:
                self._forfeit(chair, chair.leaving, chair.left_at or now)
        if expired_by is not None and self.play.paused_at is None:
            self._expire_clocks(now, expired_by)
        while self._goes_on() and (gone := [s for s in self.table.to_move if self.chairs[s].left_at is not None]):
            self._stand_in(self.chairs[gone[0]], history.LEFT, now)
        self.ending = self._ending(expired_by)

    def reset_deadlines(self) -> None:
        """After a change to a running clock's start, bank or rest."""
        for chair in self.chairs:
            if chair.clock_started is not None:
                self._set_deadline(chair, chair.clock_started)

    def publish(self) -> None:
        """Bring the stored views, legal lists and timer in line with the table."""
        play, table = self.play, self.table
        public = table.view(None)
        for chair in self.chairs:
            own = table.view(chair.number)
            chair.view = to_json({name: value for name, value in own.items() if public.get(name, ...) != value})
            chair.legal = "[]" if chair.turn is None else to_json(table.legal(chair.number))
        play.state, play.view, play.to_move = history.freeze(table), to_json(public), to_json(table.to_move)
        if play.paused_at is None:
            play.deadline = deadlines.earliest(play.ends_at, *(chair.deadline for chair in self.chairs))
        else:
            play.deadline = None
        play.wake_at = play.deadline if table.to_move else 0  # a match can be over as soon as it is dealt
        play.failures, play.retry_at = 0, 0

    def result(self) -> Result:
        """Those who left rank below all who stayed, the earliest lowest."""
        earned = self.table.game.standing(self.table.state)
        merits = [
            (1, -rank) if chair.left_at is None else (0, chair.left_at)
            for chair, rank in zip(self.chairs, earned.ranks, strict=True)
        ]
        return Result(ranks_of(merits), earned.scores, earned.tiebreaks)

    def _goes_on(self) -> bool:
        return bool(self.table.to_move) and sum(chair.left_at is None for chair in self.chairs) > 1

    def _ending(self, expired_by: float | None) -> Ending | None:
        if not self._goes_on():
            return Ending.LAST_SEAT if self.table.to_move else Ending.PLAYED
        if expired_by is None or self.play.ends_at is None or self.play.paused_at is not None:
            return None
        return Ending.LIMIT if self.play.ends_at <= expired_by else None

    def _apply_stored_move(self, chair: SeatRow, now: float) -> None:
        assert chair.action is not None
        if chair.turn != self.table.turn or chair.number not in self.table.to_move:
            raise AssertionError("a stored move belongs to another turn")
        action, chair.action, chair.misses = msgspec.json.decode(chair.action), None, 0
        self._move(chair, Step(self.table.turn, chair.number, action), min(chair.due_since or now, now), now)

    def _expire_clocks(self, now: float, expired_by: float) -> None:
        cutoff = min(expired_by, self.play.ends_at or expired_by)
        late = [c for c in self.chairs if c.left_at is None and c.deadline is not None and c.deadline <= cutoff]
        # All are judged before any stand-in moves, so that seats late together are treated alike.
        for chair in late if self._goes_on() else ():
            self._count_miss(chair)
        for chair in late:
            started = chair.clock_started
            while self._goes_on() and chair.left_at is None and chair.clock_started == started:
                self._stand_in(chair, history.TIMEOUT, now)

    def _count_miss(self, chair: SeatRow) -> None:
        assert chair.deadline is not None
        assert chair.clock_started is not None
        if chair.kind == Kind.HOUSE:  # late only if our own workers are
            return
        self.timed_out.append(chair)
        chair.misses += 1
        if chair.bank is not None and chair.clock_started + chair.bank <= chair.deadline + 1e-3:
            self._forfeit(chair, Forfeit.OUT_OF_TIME, chair.deadline)
        elif chair.misses >= deadlines.MISSES_TO_FORFEIT:
            self._forfeit(chair, Forfeit.ABSENT, chair.deadline)

    def _forfeit(self, chair: SeatRow, reason: str, when: float) -> None:
        chair.left_at, chair.leaving = when, ""
        self.forfeits.append((chair, str(reason)))
        self._take(Step(self.table.turn, chair.number, None, str(reason)))

    def _stand_in(self, chair: SeatRow, reason: str, now: float) -> None:
        table, seat = self.table, chair.number
        sight = Sight(seat, len(self.chairs), self.options, table.view(seat), table.legal(seat))
        action = offering_of(table.game.key).stand_in(sight, _random)
        if action not in sight.legal:
            raise AssertionError("the stand-in chose an illegal action")
        self._move(chair, Step(table.turn, seat, action, reason), min(chair.deadline or now, now), now)

    def _move(self, chair: SeatRow, step: Step, moved_at: float, now: float) -> None:
        was_alone, round_before = self.play.movers == 1, self.play.round
        self._take(step)
        chair.turn = None
        # One seat's consecutive turns, such as a draw and its discard, share one clock.
        if not (was_alone and self.table.to_move == (chair.number,) and self.play.round == round_before):
            self._stop_clock(chair, moved_at)
        if self.table.turn != step.turn:
            self._open_turn(now)

    def _take(self, step: Step) -> None:
        self.table, events = history.take(self.table, step)
        self._log(step.turn, to_json(step), events)

    def _log(self, turn: int, step: str, events: list[Event]) -> None:
        play = self.play
        play.version += 1
        play.round = max([play.round, *(event.round for event in events)])
        self.entries.append(Entry(play.match_id, play.version, turn, play.round, step, to_json(events)))

    def _open_turn(self, now: float) -> None:
        self.play.turn, self.play.movers = self.table.turn, len(self.table.to_move)
        for seat in self.table.to_move:
            chair = self.chairs[seat]
            chair.turn = self.table.turn
            if chair.clock_started is None:
                chair.clock_started = self._clock_time(now)
                self._set_deadline(chair, chair.clock_started)
                self.opened.append(chair)

    def _stop_clock(self, chair: SeatRow, at: float) -> None:
        if chair.bank is not None and chair.clock_started is not None:
            chair.bank = max(0, chair.bank - max(0, self._clock_time(at) - chair.clock_started))
        chair.clock_started = chair.deadline = None

    def _set_deadline(self, chair: SeatRow, started: float) -> None:
        chair.deadline = deadlines.deadline(started, self.per_turn, chair.bank, self.rests.get(chair.player_id))

    def _clock_time(self, now: float) -> float:
        """Clocks stand still during a pause."""
        return now if self.play.paused_at is None else min(now, self.play.paused_at)
