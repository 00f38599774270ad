"""What the experts share. Each simulates thousands of endings at once, as rows of numpy arrays.

A "world" is one guess at all that is hidden. A "playout" plays a world to the end of its round.
"""

from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Dice = np.random.Generator


def dice_from(random: Random) -> Dice:
    return np.random.default_rng(random.getrandbits(64))


def logistic(x: Array) -> Array:
    chance: Array = 0.5 + 0.5 * np.tanh(x / 2)
    return chance


def softmax(merits: Array) -> Array:
    """Chances along the last axis that grow with merit."""
    weights = np.exp(merits - merits.max(axis=-1, keepdims=True))
    chances: Array = weights / weights.sum(axis=-1, keepdims=True)
    return chances


def sample(weights: Array, count: int, dice: Dice) -> Array:
    """Indices in proportion to their weights, evenly spread to lessen noise, in random order."""
    totals = np.cumsum(weights)
    points = (np.arange(count) + dice.random()) * (totals[-1] / count)
    return dice.permutation(np.searchsorted(totals[:-1], points, side="right"))


def share_ahead(scores: Array, seat: int, doubt: Array | float) -> Array:
    """The seat's expected head-to-head share, given scores by seat and row, and how much they may yet change."""
    ahead = logistic((scores[seat] - scores) / (doubt + 1e-6))
    share: Array = (ahead.sum(axis=0) - 0.5) / (len(scores) - 1)
    return share


def weigh_rivals(fits: Array, rivals: list[int], alike: float) -> tuple[Array, float]:
    """The chance of each kind of player, and the chance that the rivals all play alike.

    `fits` is the logarithm of each kind's prior times how well it explains the play. It has a row for each seat, and a
    last one for the rivals taken as one player. Rivals who play alike are learnt sooner, since their moves
    count together. `alike` is the chance that they play alike, before any play.
    """
    explained = np.logaddexp.reduce(fits, axis=1)
    odds = np.log(alike / (1 - alike)) + explained[-1] - explained[rivals].sum()
    return softmax(fits), float(logistic(odds))
