"""A match that the referee holds, and what moves and time do to it. Nothing here touches the database."""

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
from games.clocks.misses import MISSES_TO_FORFEIT
from games.models import Ending, Forfeit
from games.referee import history
from games.referee.history import Step
from games.referee.orders_in_force import OrdersInForce
from games.referee.rows import MatchRow, SeatRow, StepRow
from games.rules.contract import Event, Result, ranks_of
from games.rules.position import Position

MOST_STEPS_FOR_ORDERS = 200  # at a time; orders alone can play a whole match, and other tables must not wait for that

_random = Random()


class MatchInPlay(Struct):
    row: MatchRow
    seats: list[SeatRow]
    position: Position
    options: Mapping[str, Any]
    per_turn: int
    rests: Mapping[int, Rest]  # by player id; empty if rest does not stop this match's clocks
    orders: dict[int, OrdersInForce] = field(default_factory=dict)  # by seat number

    # What has happened since the match was loaded.
    new_steps: list[StepRow] = field(default_factory=list)
    clocks_started: list[SeatRow] = field(default_factory=list)
    timed_out: list[SeatRow] = field(default_factory=list)
    forfeits: list[tuple[SeatRow, str]] = field(default_factory=list)
    ending: Ending | None = None

    @property
    def id(self) -> str:
        return self.row.match_id

    def begin(self, events: list[Event], now: float) -> None:
        self._log(0, "", events)
        self._open_turn(now)

    def advance(self, now: float, expired_by: float | None) -> None:
        """Do all that is due. Deadlines are judged only if `expired_by` is given.

        Stored moves come first: one that was acknowledged counts, however late the referee is.
        So do standing orders.
        """
        moved = [seat for seat in self.seats if seat.action is not None]
        for seat in sorted(moved, key=lambda seat: seat.due_since or 0):
            self._apply_stored_move(seat, now)
        for seat in self.seats:
            if seat.leaving:
                self._forfeit(seat, seat.leaving, seat.left_at or now)
        self._play_orders(now)
        for seat in self.seats:
            seat.due_since = None
        if expired_by is not None and self.row.paused_at is None:
            self._expire_clocks(now, expired_by)
            self._play_orders(now)
        while self._goes_on() and (leaver := self._leaver_to_move()):
            self._play_stand_in(leaver, history.LEFT, now)
            self._play_orders(now)
        self.ending = self._ending(expired_by)
        for orders in self.orders.values():
            if orders.may_act and self.seats[orders.seat].is_awaited:
                self.seats[orders.seat].due_since = now  # they were cut short, and go to the back of the line

    def reset_deadlines(self) -> None:
        """Call it after changing a running clock's start, bank or rest."""
        for seat in self.seats:
            if seat.clock_started is not None:
                self._set_deadline(seat, seat.clock_started)

    def update_rows(self) -> None:
        """Bring the stored views, legal lists and timer in line with the position."""
        row, position = self.row, self.position
        public = position.view(None)
        for seat in self.seats:
            own = position.view(seat.number)
            private = {name: value for name, value in own.items() if public.get(name, ...) != value}
            seat.view = to_json(private)
            seat.has_orders = seat.number in self.orders and not self.orders[seat.number].stopped
            seat.legal = "[]" if seat.turn is None else to_json(position.legal(seat.number))
        row.state = history.freeze(position)
        row.view = to_json(public)
        row.to_move = to_json(position.to_move)
        row.deadline = None
        if row.paused_at is None:
            row.deadline = deadlines.earliest(row.ends_at, *(seat.deadline for seat in self.seats))
        row.wake_at = row.deadline if position.to_move else 0  # a match can be over as soon as it is dealt
        row.failures, row.retry_at = 0, 0

    def result(self) -> Result:
        """Those who left rank below all who stayed, the earliest lowest."""
        earned = self.position.game.standing(self.position.state)
        merits: list[tuple[int, float]] = []
        for seat, rank in zip(self.seats, earned.ranks, strict=True):
            if seat.left_at is None:
                merits.append((1, -rank))
            else:
                merits.append((0, seat.left_at))
        return Result(ranks_of(merits), earned.scores, earned.tiebreaks)

    def _goes_on(self) -> bool:
        staying = sum(seat.left_at is None for seat in self.seats)
        return staying > 1 and bool(self.position.to_move)

    def _leaver_to_move(self) -> SeatRow | None:
        for number in self.position.to_move:
            if self.seats[number].left_at is not None:
                return self.seats[number]
        return None

    def _ending(self, expired_by: float | None) -> Ending | None:
        if not self._goes_on():
            return Ending.LAST_SEAT if self.position.to_move else Ending.PLAYED
        if expired_by is None or self.row.ends_at is None or self.row.paused_at is not None:
            return None
        return Ending.LIMIT if self.row.ends_at <= expired_by else None

    def _apply_stored_move(self, seat: SeatRow, now: float) -> None:
        assert seat.action is not None
        if seat.turn != self.position.turn or seat.number not in self.position.to_move:
            raise AssertionError("a stored move belongs to another turn")
        step = Step(self.position.turn, seat.number, msgspec.json.decode(seat.action))
        seat.action, seat.misses = None, 0
        self._move(seat, step, min(seat.due_since or now, now), now)

    def _play_orders(self, now: float) -> None:
        """The step is the one that the player would have made by hand, so nothing public can tell them apart."""
        while self.orders and self._goes_on() and len(self.new_steps) < MOST_STEPS_FOR_ORDERS:
            step = self._ordered_step()
            if step is None:
                return
            seat = self.seats[step.seat]
            seat.misses = 0
            self._move(seat, step, min(seat.due_since or now, now), now)

    def _ordered_step(self) -> Step | None:
        for number in self.position.to_move:
            if number not in self.orders or self.seats[number].left_at is not None:
                continue
            if action := self.orders[number].next_action(self.position):
                return Step(self.position.turn, number, action)
        return None

    def _expire_clocks(self, now: float, expired_by: float) -> None:
        if not self._goes_on():
            return
        cutoff = min(expired_by, self.row.ends_at or expired_by)
        late = [seat for seat in self.seats if seat.is_late(cutoff)]
        # Judge all before any stand-in moves, so that seats that are late together are treated alike.
        for seat in late:
            self._count_miss(seat)
        for seat in late:
            expired_clock = seat.clock_started
            while self._goes_on() and seat.left_at is None and seat.clock_started == expired_clock:
                self._play_stand_in(seat, history.TIMEOUT, now)

    def _count_miss(self, seat: SeatRow) -> None:
        assert seat.deadline is not None
        assert seat.clock_started is not None
        if seat.kind == Kind.HOUSE:  # late only if our own workers are
            return
        self.timed_out.append(seat)
        seat.misses += 1
        if seat.bank is not None and seat.clock_started + seat.bank <= seat.deadline + 1e-3:
            self._forfeit(seat, Forfeit.OUT_OF_TIME, seat.deadline)
        elif seat.misses >= MISSES_TO_FORFEIT:
            self._forfeit(seat, Forfeit.ABSENT, seat.deadline)

    def _forfeit(self, seat: SeatRow, reason: str, when: float) -> None:
        seat.left_at, seat.leaving = when, ""
        self.forfeits.append((seat, str(reason)))
        self._take(Step(self.position.turn, seat.number, None, str(reason)))

    def _play_stand_in(self, seat: SeatRow, reason: str, now: float) -> None:
        position, number = self.position, seat.number
        sight = Sight(number, len(self.seats), self.options, position.view(number), position.legal(number))
        action = offering_of(position.game.key).stand_in(sight, _random)
        if action not in sight.legal:
            raise AssertionError("the stand-in chose an illegal action")
        self._move(seat, Step(position.turn, number, action, reason), min(seat.deadline or now, now), now)

    def _move(self, seat: SeatRow, step: Step, moved_at: float, now: float) -> None:
        moved_alone, round_before = self.row.movers == 1, self.row.round
        self._take(step)
        seat.turn = None
        moves_again = self.position.to_move == (seat.number,) and self.row.round == round_before
        keeps_clock = moved_alone and moves_again and self.position.game.turns_share_clock
        if not keeps_clock:
            self._stop_clock(seat, moved_at)
        if self.position.turn != step.turn:
            self._open_turn(now)

    def _take(self, step: Step) -> None:
        self.position, events = history.take(self.position, step)
        self._log(step.turn, to_json(step), events)
        for orders in self.orders.values():
            if self.seats[orders.seat].left_at is None:
                orders.witness(events)

    def _log(self, turn: int, step: str, events: list[Event]) -> None:
        row = self.row
        row.version += 1
        row.round = max([row.round, *(event.round for event in events)])
        self.new_steps.append(StepRow(row.match_id, row.version, turn, row.round, step, to_json(events)))

    def _open_turn(self, now: float) -> None:
        self.row.turn = self.position.turn
        self.row.movers = len(self.position.to_move)
        for number in self.position.to_move:
            seat = self.seats[number]
            seat.turn = self.position.turn
            if seat.clock_started is None:
                seat.clock_started = self._clock_time(now)
                self._set_deadline(seat, seat.clock_started)
                self.clocks_started.append(seat)

    def _stop_clock(self, seat: SeatRow, at: float) -> None:
        if seat.bank is not None and seat.clock_started is not None:
            used = max(0, self._clock_time(at) - seat.clock_started)
            seat.bank = max(0, seat.bank - used)
        seat.clock_started = seat.deadline = None
        if seat.number in self.orders:
            self.orders[seat.number].passed = False

    def _set_deadline(self, seat: SeatRow, started: float) -> None:
        if self.per_turn != deadlines.NO_TURN_CLOCK:
            seat.deadline = deadlines.deadline(started, self.per_turn, seat.bank, self.rests.get(seat.player_id))

    def _clock_time(self, now: float) -> float:
        """Clocks stand still during a pause."""
        return now if self.row.paused_at is None else min(now, self.row.paused_at)
