"""What the other seats hold, judged from everything they laid, and everything they did not."""

from math import comb

import numpy as np

from games.bots.arrays import Array, Dice, sample
from games.bots.kaeng.callers import PRIOR, call_chances
from games.bots.kaeng.hands import VALUES, hands, rank_of
from games.bots.kaeng.turns import Turn, turns_in
from games.bots.sight import Sight
from games.rules.contract import Seat
from games.rules.kaeng.cards import RANKS, SUITS

# How often a rival strays from sensible play. No hand is ever ruled out by these guesses.
ODD_DISCARD = 0.01
MISSED_FLOW = np.where(VALUES > 3, 0.08, 0.3)

WAYS = np.array([[comb(unseen, held) for held in range(len(SUITS) + 1)] for unseen in range(len(SUITS) + 1)], float)


def imagine(sight: Sight, callers: Array, worlds: int, dice: Dice) -> tuple[Array, Array]:
    """Guess many worlds from the seat's belief: hands by seat and world, and the stock's ranks by world."""
    unseen = np.full(len(RANKS), len(SUITS))
    for card in (*sight.view["hand"], *(card for entry in sight.view["discards"] for card in entry["cards"])):
        unseen[rank_of(card)] -= 1
    held = np.full((sight.seats, worlds), hands().number_of(sight.view["hand"]))
    taken = np.zeros((worlds, len(RANKS)), np.int8)
    for seat in range(sight.seats):
        if seat != sight.seat:
            possible, chances = hand_chances(sight, seat, unseen, callers[seat])
            held[seat] = possible[sample(chances, worlds, dice)]
            taken += hands().counts[held[seat]]
    ranks = np.repeat(np.arange(len(RANKS)), unseen)
    copy = np.arange(len(ranks)) - np.searchsorted(ranks, ranks)
    # Rivals' hands are drawn separately, so two may rarely hold the same card. The stock holds none of theirs.
    order = np.argsort(dice.random((worlds, len(ranks)), np.float32) + (copy < taken[:, ranks]), axis=1)
    return held, ranks[order[:, : sight.view["stock"]]]


def hand_chances(sight: Sight, seat: Seat, unseen: Array, caller: Array = PRIOR) -> tuple[Array, Array]:
    """The hands of the right size, and for each: ways to deal it, times how well it explains the seat's turns.

    `caller` is the chance that the seat is each kind of caller.
    """
    table = hands()
    explains = np.ones(len(table.keys))
    for turn in turns_in(sight.events, sight.seats):
        if turn.seat == seat:
            after = table.of_size[turn.left]
            explains[after] = _explain(turn, after, explains, caller @ call_chances(turn))
    possible = table.of_size[sight.view["hand_sizes"][seat]]
    return possible, explains[possible] * WAYS[unseen, table.counts[possible]].prod(axis=1)


def _explain(turn: Turn, after: Array, earlier: Array, calls: Array) -> Array:
    """Walk back from each hand `after` the turn to the hands that could have led to it. `calls` runs by total."""
    table, full = hands(), after
    for _ in range(turn.laid):
        full = table.plus[full, turn.rank]
    kept_some = table.counts[after, turn.rank] > 0
    before = table.of_size[turn.left + turn.laid - turn.drew]
    earlier = earlier.copy()
    earlier[before] *= 1 - calls[table.total[before]]
    if not turn.drew:
        return np.asarray(earlier[full] * np.where(kept_some, MISSED_FLOW[turn.rank], 1))
    if turn.offered is not None:
        earlier[before] *= np.where(table.counts[before, turn.offered], MISSED_FLOW[turn.offered], 1)
    any_card_drawn = (table.counts[full] * earlier[table.minus[full]]).sum(axis=1)
    return np.asarray(any_card_drawn * (ODD_DISCARD + np.where(kept_some, 0, table.lays[full, turn.rank])))
