"""The odds of a single grab, and the counts that a player who weighs only those would choose."""

from functools import cache, lru_cache
from itertools import combinations_with_replacement
from math import comb, factorial, prod

import numpy as np
from msgspec import Struct

from games.bots.arrays import Array, softmax
from games.rules.wriggle.state import EELS, SNAKES

MOST_EELS = 24  # a larger catch is played like this one


class Grab(Struct, frozen=True):
    """All that the odds of a grab depend on."""

    eels_out: int
    snakes_out: int
    limit: int
    rivals: int
    most: int


@lru_cache(maxsize=4096)
def hasty(grab: Grab) -> Array:
    """By eels in front, the chance of each count for a player who expects its rivals to grab at random."""
    return softmax(25 * _catches(grab, _at_random(grab)))


@lru_cache(maxsize=4096)
def careful(grab: Grab) -> Array:
    """Like `hasty`, for a player who expects rivals to think alike, and so to pick one count and go bust together."""
    if grab.rivals < 2:
        return hasty(grab)
    mix = at_random = _at_random(grab)
    for step in range(8):
        mix = mix + (softmax(8 * _catches(grab, 0.7 * mix + 0.3 * at_random)) - mix) * 2 / (step + 2)
    return mix


def _at_random(grab: Grab) -> Array:
    return np.tile([0, *[1 / grab.most] * grab.most], (MOST_EELS + 1, 1))


def _catches(grab: Grab, rival_mix: Array) -> Array:
    """By eels in front and count: the eels that a seat can expect to hold after this grab."""
    takers, orderings = _rival_grabs(grab.rivals, grab.most)
    chances = orderings * np.exp(np.einsum("ec,gc->eg", np.log(rival_mix + 1e-12), takers))
    bust = np.einsum("eg,gc->ec", chances, _bust_chances(grab))
    eel_share = (EELS - grab.eels_out) / (EELS + SNAKES - grab.eels_out - grab.snakes_out)
    catches: Array = (1 - bust) * (np.arange(MOST_EELS + 1)[:, None] + eel_share * np.arange(grab.most + 1))
    return catches


@lru_cache(maxsize=8)
def _bust_chances(grab: Grab) -> Array:
    """By the rivals' grabs and the seat's own count."""
    takers, counts = _rival_grabs(grab.rivals, grab.most)[0], np.arange(grab.most + 1)
    bag, room = (EELS - grab.eels_out, SNAKES - grab.snakes_out), grab.limit - grab.snakes_out
    outbreak = np.array([_outbreak_chance(*bag, pieces, room) for pieces in range((grab.rivals + 1) * grab.most + 1)])
    fullest = counts >= ((takers > 0) * counts).max(axis=1, initial=1)[:, None]
    chances: Array = outbreak[(takers * counts).sum(axis=1)[:, None] + counts] * fullest
    return chances


@lru_cache(maxsize=65_536)
def _outbreak_chance(eels: int, snakes: int, pieces: int, room: int) -> float:
    """The chance that `pieces` drawn from a bag of eels and snakes hold `room` snakes or more."""
    pieces = min(pieces, eels + snakes)
    ways = sum(comb(snakes, found) * comb(eels, pieces - found) for found in range(room, min(pieces, snakes) + 1))
    return ways / comb(eels + snakes, pieces)


@cache
def _rival_grabs(rivals: int, most: int) -> tuple[Array, Array]:
    """For each way that the rivals can grab: how many take each count, and in how many orders."""
    counts = range(most + 1)
    takers = [[picks.count(count) for count in counts] for picks in combinations_with_replacement(counts, rivals)]
    return np.array(takers), np.array([factorial(rivals) / prod(map(factorial, row)) for row in takers])
