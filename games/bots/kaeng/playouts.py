"""Plays imagined deals of Kaeng to their end, all at once. Every seat in them uses only what it could see."""

import numpy as np

from games.bots.arrays import Array
from games.bots.kaeng.hands import MOST_TURNS, VALUES, hands, rank_of, safety
from games.bots.kaeng.normal import values_laid
from games.bots.sight import Sight
from games.rules.contract import Action, Seat

NOBODY = -1


class Playouts:
    """Arrays are indexed by row, or by seat and row.

    When a row's deal ends, the row is removed and its outcome goes to `totals` and `caller`.
    """

    def __init__(self, sight: Sight, held: Array, stock: Array, nerve: Array, limit: Array) -> None:
        """By seat and row: a seat calls if that looks as safe as its `nerve`, or its total is within its `limit`."""
        rows = held.shape[1]
        laid = [values_laid(sight.view, seat) for seat in range(sight.seats)]
        self.stock, self.nerve, self.limit = stock, nerve, limit
        self.turns = [len(values) for values in laid]
        self.row, self.drawn, self.held = np.arange(rows), np.zeros(rows, int), held.copy()
        self.offered = np.zeros(rows, int)
        self.last = np.repeat([values[-1:] or [0] for values in laid], rows, axis=1)
        self.ceiling = np.repeat([[max(values[-2:], default=10)] for values in laid], rows, axis=1)
        self.totals, self.caller = np.zeros(held.shape, int), np.full(rows, NOBODY)
        self.moves = 0

    def open_with(self, seat: Seat, actions: list[Action]) -> None:
        """Split the rows evenly among these actions of the seat. A discard or flow lays the whole rank."""
        each = len(self.row) // len(actions)
        kinds = np.array([action["type"] for action in actions])
        ranks = np.repeat([rank_of(action.get("cards", "A")[0]) for action in actions], each)
        self._act(seat, np.repeat(kinds == "call", each), np.repeat(kinds == "draw", each), ranks)

    def play_out(self, seat: Seat) -> None:
        while len(self.row):
            table, hand = hands(), self.held[seat]
            flows = table.counts[hand, self.offered]
            looks_safe = self._safety(seat) >= self.nerve[seat, self.row]
            within_limit = table.total[hand] <= self.limit[seat, self.row]
            calls = (looks_safe | within_limit) & (flows != table.size[hand])
            self._act(seat, calls, flows == 0, self.offered)
            seat = (seat + 1) % len(self.held)

    def _safety(self, seat: Seat) -> Array:
        total, safe = hands().total[self.held[seat]], np.ones(len(self.row), np.float32)
        for other, turns in enumerate(self.turns):
            if other != seat:
                safe *= safety()[min(turns, MOST_TURNS)][hands().size[self.held[other]], self.ceiling[other], total]
        return safe

    def _act(self, seat: Seat, calls: Array, draws: Array, ranks: Array) -> None:
        table, hand = hands(), self.held[seat]
        if draws.any():
            hand = np.where(draws, table.plus[hand, self.stock[self.row % len(self.stock), self.drawn]], hand)
            ranks = np.where(draws, table.heaviest[hand], ranks)
        self.held[seat] = np.where(calls, self.held[seat], table.without[hand, ranks])
        self.ceiling[seat] = np.maximum(self.last[seat], VALUES[ranks])
        self.last[seat], self.offered, self.drawn = VALUES[ranks], ranks, self.drawn + draws
        self.turns[seat] += 1
        self.moves += len(self.row)
        self.caller[self.row[calls]] = seat
        self._retire(calls | (self.held[seat] == 0) | (self.drawn == self.stock.shape[1]))

    def _retire(self, ended: Array) -> None:
        self.totals[:, self.row[ended]] = hands().total[self.held[:, ended]]
        going = np.flatnonzero(~ended)
        self.row, self.drawn, self.offered = self.row[going], self.drawn[going], self.offered[going]
        self.held, self.last, self.ceiling = (part.take(going, 1) for part in (self.held, self.last, self.ceiling))

    def pots_won(self) -> Array:
        """By seat and row, the chips received less those paid as a penalty, in pots."""
        called = self.caller == np.arange(len(self.totals))[:, None]
        lower = self.totals < (self.totals * called).sum(axis=0)
        failed = lower.any(axis=0)
        takers = np.where(called.any(axis=0) & ~failed, called, self.totals == self.totals.min(axis=0))
        won: Array = takers / takers.sum(axis=0) + lower / np.maximum(1, lower.sum(axis=0)) - called * failed
        return won
