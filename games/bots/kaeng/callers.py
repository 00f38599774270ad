"""When each rival calls, learnt from the hands shown at the end of earlier deals.

One kind of caller reads the table, and calls when that looks safe enough for its nerve. The other calls whenever its
total is within its limit, as standing orders do.
"""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from games.bots.arrays import Array, logistic, weigh_rivals
from games.bots.kaeng.hands import VALUES, rank_of
from games.bots.kaeng.turns import Turn, turns_in
from games.bots.sight import Sight
from games.rules.contract import Fact
from games.rules.kaeng.cards import HAND_SIZE

REMEMBERED = 8  # deals: it bounds the work, and a rival who changes its ways is found out
ALIKE = 0.6  # the chance that all the rivals call in one way
STRAY = 0.003  # the chance of a call that its kind does not explain
MISSED = 0.04  # the chance that it passes up a call
NEVER = 2.0  # a nerve that no call satisfies

# With their chances. Little is left for the limits: one rash call is enough to find such a caller out.
_NERVES = {0.6: 0.04, 0.7: 0.15, 0.8: 0.45, 0.87: 0.18, 0.94: 0.06}
_LIMITS = range(4, 21)

# By kind of caller.
NERVE = np.array([*_NERVES, *[NEVER] * len(_LIMITS)])
LIMIT = np.array([*[0] * len(_NERVES), *_LIMITS])
PRIOR = np.array([*_NERVES.values(), *[(1 - sum(_NERVES.values())) / len(_LIMITS)] * len(_LIMITS)])

_WITHIN_LIMIT = logistic(2.5 * (LIMIT[:, None] + 0.5 - np.arange(10 * HAND_SIZE + 1))) * (LIMIT[:, None] > 0)


def kinds_of(sight: Sight) -> Array:
    """By seat, the chance of each kind."""
    fits = np.zeros((sight.seats + 1, len(PRIOR)))
    deals = [list(events) for _, events in groupby(sight.earlier, key=lambda event: event["round"])]
    for events in deals[-REMEMBERED:]:
        fits[:-1] += _fits(events, sight)
    fits[-1] = fits[:-1].sum(axis=0)
    rivals = [seat for seat in range(sight.seats) if seat != sight.seat]
    kinds, alike = weigh_rivals(fits + np.log(PRIOR), rivals, ALIKE)
    return np.asarray((1 - alike) * kinds[:-1] + alike * kinds[-1])


def call_chances(turn: Turn) -> Array:
    """By kind and total: the chance of a call in this turn."""
    if turn.offered is None:
        return np.zeros_like(_WITHIN_LIMIT)
    wanted = np.maximum(_WITHIN_LIMIT, logistic(30 * (turn.safety() - NERVE[:, None])))
    return np.asarray(STRAY + (1 - STRAY - MISSED) * wanted)


def _fits(events: Sequence[Fact], sight: Sight) -> Array:
    """By rival and kind: the logarithm of how well it explains the deal's call and the last turns without one."""
    fits = np.zeros((sight.seats, len(PRIOR)))
    showdown = next((event for event in events if event["type"] == "showdown"), None)
    if showdown is None:
        return fits
    turns = [turn for turn in turns_in(events, sight.seats) if turn.seat != sight.seat]
    if turns and not turns[-1].laid:
        call = turns.pop()
        fits[call.seat] += np.log(call_chances(call)[:, showdown["totals"][call.seat]])
    for seat, turn in {turn.seat: turn for turn in turns}.items():
        values = VALUES[[*map(rank_of, showdown["hands"][seat]), *[turn.rank] * turn.laid]]
        # It drew one of these cards. The more turns it has had, the likelier that it laid the card just drawn.
        totals = values.sum() - values * turn.drew
        was_drawn = [1] * turn.left + [sum(earlier.seat == seat for earlier in turns) / turn.laid] * turn.laid
        fits[seat] += np.log(1 - np.average(call_chances(turn)[:, totals], axis=1, weights=was_drawn))
    return fits
