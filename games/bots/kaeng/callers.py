"""When each rival calls, learnt from the hands shown at the end of earlier deals.

One kind of caller reads the table, and calls when that looks safe enough for its nerve. The other calls whenever its
total is within its limit, as standing orders do.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

import numpy as np

from games.bots.arrays import Array, logistic, weigh_rivals
from games.bots.kaeng.hands import TOTALS, VALUES, rank_of, safety
from games.bots.kaeng.turns import Turn, turns_in
from games.bots.sight import Sight
from games.rules.contract import Fact
from games.rules.kaeng.cards import total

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

_WITHIN_LIMIT = logistic(2.5 * (LIMIT[:, None] + 0.5 - np.arange(TOTALS))) * (LIMIT[:, None] > 0)


def kinds_of(sight: Sight) -> Array:
    """By seat, the chance of each kind."""
    fits = np.zeros((sight.seats + 1, len(PRIOR)))
    deals = [list(events) for _, events in groupby(sight.earlier, key=lambda event: event["round"])]
    for events in deals[-REMEMBERED:]:
        fits[:-1] += _fits(events, sight.seats)
    fits[sight.seat] = 0
    fits[-1] = fits[:-1].sum(axis=0)
    rivals = [seat for seat in range(sight.seats) if seat != sight.seat]
    kinds, alike = weigh_rivals(fits + np.log(PRIOR), rivals, ALIKE)
    return np.asarray((1 - alike) * kinds[:-1] + alike * kinds[-1])


@lru_cache(maxsize=256)
def call_chances(rivals: tuple[int, ...]) -> Array:
    """By kind and total: the chance of a call against rivals who look like this."""
    safe = safety().take(np.add.outer(rivals, np.arange(TOTALS))).prod(axis=0)
    wanted = np.maximum(_WITHIN_LIMIT, logistic(30 * (safe - NERVE[:, None])))
    return np.asarray(STRAY + (1 - STRAY - MISSED) * wanted)


def _fits(events: Sequence[Fact], seats: int) -> Array:
    for event in events:
        if event["type"] == "showdown":
            return _fits_of_deal(turns_in(events, seats), tuple(map(tuple, event["hands"])))
    return np.zeros((seats, len(PRIOR)))


@lru_cache(maxsize=1024)  # every move of a match asks about the same earlier deals
def _fits_of_deal(turns: tuple[Turn, ...], shown: tuple[tuple[str, ...], ...]) -> Array:
    """By seat and kind: the logarithm of how well it explains the deal's call and the last turns without one."""
    fits = np.zeros((len(shown), len(PRIOR)))
    for seat, hand in enumerate(shown):
        own = [turn for turn in turns if turn.seat == seat]
        if own and not own[-1].laid:
            fits[seat] += np.log(call_chances(own.pop().rivals)[:, total(hand)])
        if own and own[-1].offered is not None:
            fits[seat] += np.log(1 - _chance_of_call_in(own[-1], len(own), hand))
    return fits


def _chance_of_call_in(turn: Turn, turns_taken: int, hand_after: Sequence[str]) -> Array:
    """By kind. The seat began the turn with the cards that it kept and laid, less any that it drew."""
    values = VALUES[[*map(rank_of, hand_after), *[turn.rank] * turn.laid]]
    totals = values.sum() - values * turn.drew
    # The more turns it has had, the likelier that it laid the card just drawn.
    was_drawn = [1] * turn.left + [turns_taken / turn.laid] * turn.laid
    return np.asarray(np.average(call_chances(turn.rivals)[:, totals], axis=1, weights=was_drawn))
