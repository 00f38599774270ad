"""Every hand of up to six cards, suits aside, as a number, with tables of what follows from it."""

from collections.abc import Iterable
from functools import cache
from itertools import combinations_with_replacement
from typing import TypeVar

import numpy as np
from msgspec import Struct

from games.bots.arrays import Array, softmax
from games.bots.kaeng.normal import likely_total
from games.rules.kaeng.cards import HAND_SIZE, RANKS, SUITS

VALUES = np.minimum(np.arange(len(RANKS)) + 1, 10)
DIGITS = (len(SUITS) + 1) ** np.arange(len(RANKS), dtype=np.int64)
MOST_TURNS = 12  # later turns tell nothing more
SIZES, CEILINGS, TOTALS = HAND_SIZE + 1, 11, 10 * HAND_SIZE + 1  # how many values each can have
STEADINESS = 2.5  # how surely a rival is expected to lay the rank that sheds the most points

Numbers = TypeVar("Numbers", int, Array)


class Hands(Struct, frozen=True):
    """Arrays by hand, or by hand and rank."""

    keys: Array  # the hand's counts as digits, ascending
    counts: Array
    size: Array
    total: Array
    plus: Array  # the hand with one more of the rank
    minus: Array  # with one fewer
    without: Array  # with none
    heaviest: Array  # the rank that sheds the most points
    lays: Array  # the chance that a sensible player discards the rank
    of_size: tuple[Array, ...]

    def number_of(self, cards: Iterable[str]) -> int:
        return int(np.searchsorted(self.keys, sum(DIGITS[rank_of(card)] for card in cards)))


def rank_of(card: str) -> int:
    return RANKS.index(card[0])


@cache
def hands() -> Hands:
    sizes = range(HAND_SIZE + 2)
    picks = (pick for size in sizes for pick in combinations_with_replacement(DIGITS.tolist(), size))
    keys = np.sort([sum(pick) for pick in picks if not any(map(int.__eq__, pick, pick[len(SUITS) :]))])
    counts = keys[:, None] // DIGITS % (len(SUITS) + 1)
    size, points = counts.sum(axis=1), counts * VALUES

    def changed(by: Array) -> Array:
        return np.asarray(np.searchsorted(keys, keys[:, None] + by * DIGITS), np.int32)

    return Hands(
        keys=keys,
        counts=counts.astype(np.int8),
        size=size,
        total=points.sum(axis=1),
        plus=changed((counts < len(SUITS)) * (size[:, None] <= HAND_SIZE)),
        minus=changed(-np.sign(counts)),
        without=changed(-counts),
        heaviest=points.argmax(axis=1),
        lays=softmax(np.where(counts, STEADINESS * points, -99)).astype(np.float32),
        of_size=tuple(np.flatnonzero(size == cards) for cards in sizes),
    )


@cache
def cards_of(size: int) -> Array:
    """By place in the hand, and hand of this size: 4 times the card's rank, plus which copy of that rank it is."""
    table = hands()
    holds = table.counts[table.of_size[size], :, None] > np.arange(len(SUITS))
    _, cards = np.nonzero(holds.reshape(len(holds), -1))
    by_place: Array = np.ascontiguousarray(cards.reshape(len(holds), size).T)
    return by_place


def look_of(turns: int, size: Numbers, ceiling: Numbers) -> Numbers:
    """What the table knows of a seat, as one number. `ceiling` is the higher value of its last two discards."""
    look: Numbers = ((min(turns, MOST_TURNS) * SIZES + size) * CEILINGS + ceiling) * TOTALS
    return look


@cache
def safety() -> Array:
    """At a seat's look plus my total: how safe a call against that seat looks."""
    table = np.zeros((MOST_TURNS + 1, SIZES, CEILINGS, TOTALS), np.float32)
    for turns, size, ceiling in np.ndindex(table.shape[:3]):
        if size:
            likely = likely_total(size, turns, ceiling)
            table[turns, size, ceiling] = [1 - likely.cdf(total - 0.5) for total in range(TOTALS)]
    return table.ravel()
