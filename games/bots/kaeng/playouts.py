"""Plays imagined deals of Kaeng to their end, all at once. Every seat in them uses only what it could see."""

from typing import NamedTuple

import numpy as np

from games.bots.arrays import Array
from games.bots.kaeng.hands import VALUES, hands, look_of, rank_of, safety
from games.bots.kaeng.normal import values_laid
from games.bots.sight import Sight
from games.rules.contract import Action, Seat
from games.rules.kaeng.cards import RANKS

NOBODY = -1
HORIZON = 24  # turns; in the few deals that last longer, the lowest hand then takes the pot
HOPELESS = 0.05  # a call that looks less safe than this is never weighed


class CallChance(NamedTuple):
    """A later turn of the searching seat, in the rows where it might have called."""

    rows: Array
    totals: Array  # by seat and row
    safety: Array  # how safe a call looked


class Playouts:
    """Arrays are indexed by row, or by seat and row.

    When a row's deal ends, the row is removed and its outcome goes to `totals` and `caller`. After its first action
    the searching seat never calls. Its turns are kept in `call_chances`, so the best moments can be chosen afterwards.
    """

    def __init__(self, sight: Sight, held: Array, stock: Array, nerve: Array, limit: Array) -> None:
        """By seat and row: a rival calls if that looks as safe as its `nerve`, or its total is within its `limit`."""
        rows = held.shape[1]
        self.me, self.seats = sight.seat, sight.seats
        self.nerve, self.limit = nerve, limit
        self.stock = np.tile(stock.T, rows // len(stock))  # by depth and row
        self.row, self.drawn, self.offered = np.arange(rows), np.zeros(rows, int), np.zeros(rows, int)
        self.held, self.last_value, self.look = held.copy(), np.zeros_like(held), np.zeros_like(held)
        self.turns_taken = []
        for seat, size in enumerate(sight.view["hand_sizes"]):
            laid = values_laid(sight.view, seat)
            self.turns_taken.append(len(laid))
            self.last_value[seat] = laid[-1] if laid else 0
            self.look[seat] = look_of(len(laid), size, max(laid[-2:], default=10))
        self.totals, self.caller = np.zeros_like(held), np.full(rows, NOBODY)
        self.call_chances: list[CallChance] = []
        self.turn = self.moves = 0

    def open_with(self, actions: list[Action]) -> None:
        """Split the rows evenly among these actions of the searching seat. A discard or flow lays the whole rank."""
        each = len(self.row) // len(actions)
        types = np.array([action["type"] for action in actions])
        ranks = np.repeat([rank_of(action.get("cards", "A")[0]) for action in actions], each)
        self._act(self.me, np.repeat(types == "call", each), np.repeat(types == "draw", each), ranks)

    def play_out(self) -> None:
        table = hands()
        while len(self.row) and self.turn < HORIZON:
            seat = (self.me + self.turn) % self.seats
            hand = self.held[seat]
            after_flow = _at(table.without, hand, self.offered)
            calls = self._calls(seat) & (after_flow != 0)  # a knock is better
            self._act(seat, calls, after_flow == hand, self.offered)
        self._retire(np.ones(len(self.row), bool))

    def _calls(self, seat: Seat) -> Array:
        total = hands().total.take(self.held[seat])
        against = safety().take(self.look + total)
        against[seat] = 1
        safe = against.prod(axis=0)
        if seat == self.me:
            hopeful = np.flatnonzero(safe > HOPELESS)
            totals = hands().total.take(self.held.take(hopeful, 1))
            self.call_chances.append(CallChance(self.row[hopeful], totals, safe[hopeful]))
            return np.zeros(len(self.row), bool)
        calls: Array = (safe >= self.nerve[seat].take(self.row)) | (total <= self.limit[seat].take(self.row))
        return calls

    def _act(self, seat: Seat, calls: Array, draws: Array, ranks: Array) -> None:
        table, hand = hands(), self.held[seat]
        full = hand
        if draws.any():
            # Each turn has its own card, drawn or not, so a flow does not change what the later turns draw.
            card = self.stock[self.turn % len(self.stock)].take(self.row)
            full = np.where(draws, _at(table.plus, hand, card), hand)
            ranks = np.where(draws, table.heaviest.take(full), ranks)
        hand = np.where(calls, hand, _at(table.without, full, ranks))

        value = VALUES.take(ranks)
        ceiling = np.maximum(self.last_value[seat], value)
        self.turns_taken[seat] += 1
        self.look[seat] = look_of(self.turns_taken[seat], table.size.take(hand), ceiling)
        self.held[seat], self.last_value[seat], self.offered = hand, value, ranks
        self.drawn += draws
        self.turn += 1
        self.moves += len(self.row)
        self.caller[self.row[calls]] = seat
        self._retire(calls | (hand == 0) | (self.drawn == len(self.stock)))

    def _retire(self, ended: Array) -> None:
        gone = np.flatnonzero(ended)
        if not len(gone):
            return
        self.totals[:, self.row[gone]] = hands().total.take(self.held.take(gone, 1))
        going = np.flatnonzero(~ended)
        self.row, self.drawn, self.offered = self.row[going], self.drawn[going], self.offered[going]
        self.held = self.held.take(going, 1)
        self.last_value = self.last_value.take(going, 1)
        self.look = self.look.take(going, 1)


def pots_won(totals: Array, caller: Array | Seat) -> Array:
    """By seat and row, the chips received less those paid as a penalty, in pots."""
    called = np.equal(caller, np.arange(len(totals))[:, None])
    lower = totals < (totals * called).sum(axis=0)
    failed = lower.any(axis=0)
    takers = np.where(called.any(axis=0) & ~failed, called, totals == totals.min(axis=0))
    won: Array = takers / takers.sum(axis=0) + lower / np.maximum(1, lower.sum(axis=0)) - called * failed
    return won


def _at(table: Array, hand: Array, rank: Array) -> Array:
    """The same as `table[hand, rank]`, and several times quicker."""
    found: Array = table.take(hand * len(RANKS) + rank)
    return found
