"""What the other seats hold, judged from everything they laid, and everything they did not."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from games.bots.arrays import Array, Dice, sample
from games.bots.kaeng.callers import PRIOR, call_chances
from games.bots.kaeng.hands import VALUES, cards_of, hands, rank_of
from games.bots.kaeng.turns import Turn, turns_in
from games.bots.sight import Sight
from games.rules.contract import Seat
from games.rules.kaeng.cards import HAND_SIZE, RANKS, SUITS

# How often a rival strays from sensible play. No hand is ever ruled out by these guesses.
ODD_DISCARD = 0.005
MISSED_FLOW = np.where(VALUES > 3, 0.05, 0.3)

COPIES = np.arange(len(SUITS))


def imagine(sight: Sight, callers: Array, worlds: int, dice: Dice) -> tuple[Array, Array]:
    """Guess many worlds from the seat's belief: hands by seat and world, and the stock's ranks by world."""
    seen = list(sight.view["hand"])
    for entry in sight.view["discards"]:
        seen += entry["cards"]
    unseen = len(SUITS) - np.bincount([rank_of(card) for card in seen], minlength=len(RANKS))
    turns = turns_in(sight.events, sight.seats)
    held = np.full((sight.seats, worlds), hands().number_of(sight.view["hand"]))
    taken = np.zeros((worlds, len(RANKS)), np.int8)
    for seat in range(sight.seats):
        if seat != sight.seat:
            possible, chances = hand_chances(turns, seat, unseen, callers[seat])
            held[seat] = possible[sample(chances, worlds, dice)]
            taken += hands().counts.take(held[seat], 0)
    return held, _shuffled(unseen, taken, dice)[:, : sight.view["stock"]]


def hand_chances(turns: Sequence[Turn], seat: Seat, unseen: Array, caller: Array = PRIOR) -> tuple[Array, Array]:
    """The hands of the right size, and for each: ways to deal it, times how well it explains the seat's turns.

    `caller` is the chance that the seat is each kind of caller.
    """
    table, size = hands(), HAND_SIZE
    explains = np.ones(len(table.of_size[size]))
    for turn in turns:
        if turn.seat != seat:
            continue
        if turn.offered is not None:
            no_call = 1 - caller @ call_chances(turn.rivals)
            explains *= no_call.take(table.total.take(table.of_size[size]))
            if turn.drew:
                explains *= _no_flow(size, turn.offered)
        earlier, chance = _ways_back(turn.drew, turn.rank, turn.laid, turn.left)
        explains, size = chance * explains.take(earlier).sum(axis=0), turn.left
    # Multiplied over a hand's cards, these make "unseen choose held" for each rank.
    ways = np.maximum(0, unseen[:, None] - COPIES) / (COPIES + 1)
    return table.of_size[size], explains * ways.take(cards_of(size)).prod(axis=0)


@cache
def _no_flow(size: int, offered: int) -> Array:
    """By hand of this size: the chance that it lets the rank go by."""
    table = hands()
    return np.where(table.counts[table.of_size[size], offered], MISSED_FLOW[offered], 1)


@cache
def _ways_back(drew: bool, rank: int, laid: int, left: int) -> tuple[Array, Array]:
    """For each hand that such a turn may leave: the hands that it may have begun with, and the chance of its play.

    There is an earlier hand for each card that may have been the one drawn. It is an index among the hands of its size.
    """
    table = hands()
    after = table.of_size[left]
    kept = table.counts[after, rank]
    full = after
    for _ in range(laid):
        full = table.plus[full, rank]
    is_possible = kept + laid <= len(SUITS)
    full = np.where(is_possible, full, table.of_size[left + laid][0])
    place = np.searchsorted(table.of_size[left + laid], full)
    if not drew:
        return place[None], is_possible * np.where(kept, MISSED_FLOW[rank], 1)
    drawn = cards_of(left + laid)[:, place] // len(SUITS)
    earlier = np.searchsorted(table.of_size[left + laid - 1], table.minus[full, drawn])
    return earlier, is_possible * (ODD_DISCARD + np.where(kept, 0, table.lays[full, rank]))


def _shuffled(unseen: Array, taken: Array, dice: Dice) -> Array:
    """By world, the ranks of the unseen cards in random order, with those that rivals have `taken` last.

    Rivals' hands are drawn separately, so two may rarely hold the same card.
    """
    ranks = np.repeat(np.arange(len(RANKS), dtype=np.int32), unseen)
    copy = np.arange(len(ranks)) - np.searchsorted(ranks, ranks)
    is_taken = taken[:, ranks] > copy.astype(np.int8)
    # Sorting numbers that carry the rank in their lowest four bits is much quicker than `argsort`.
    keys = dice.integers(1 << 24, size=is_taken.shape, dtype=np.int32) + is_taken * np.int32(1 << 24)
    shuffled: Array = np.sort(keys << 4 | ranks, axis=1) & 15
    return shuffled
