"""Players who follow a routine, as standing orders do.

Such a player has one habit while the bag is safe and another once it is dangerous, when it banks a large enough catch.
A routine is a pair of thresholds, for the danger and the catch. The counts of each habit are learnt from its play.
"""

from functools import cache

import numpy as np

from games.bots.arrays import Array
from games.bots.wriggle.odds import MOST_EELS

DANGERS = np.array([0.55, 0.7, 0.9, 1.2, 1.7, 2.5])
CATCHES = np.array([1, 3, 5, 6, 7, 8, 10, 12, MOST_EELS + 1])
ALARMS = len(DANGERS) + 1  # an alarm is how many of DANGERS have been reached
ROUTINES = ALARMS * len(CATCHES)
HABITS = SAFE, WARY, BANKING = range(3)
MOST_GRABS = 200  # that a habit is learnt from


def alarm_of(snake_share: Array | float, pieces: Array | int, room: Array | int) -> Array:
    """Danger is the snakes to expect if all take the most `pieces`, against the `room` left for snakes."""
    return np.asarray(np.searchsorted(DANGERS, snake_share * pieces / room, side="right"))


@cache
def habit_of() -> Array:
    """By routine, alarm and eels in front."""
    table = np.full((ALARMS, len(CATCHES), ALARMS, MOST_EELS + 1), SAFE)
    for calm, index in np.ndindex(table.shape[:2]):
        table[calm, index, calm + 1 :] = np.where(np.arange(MOST_EELS + 1) >= CATCHES[index], BANKING, WARY)
    return table.reshape(ROUTINES, ALARMS, MOST_EELS + 1)


def tally(alarms: Array, eels: Array, counts: Array, most: int) -> Array:
    """By routine, habit and count: how many of these grabs there were."""
    cells = (np.arange(ROUTINES)[:, None] * len(HABITS) + habit_of()[:, alarms, eels]) * (most + 1) + counts
    shape = (ROUTINES, len(HABITS), most + 1)
    return np.bincount(cells.ravel(), minlength=np.prod(shape)).reshape(shape)


def fit(tallies: Array) -> Array:
    """The logarithm of how well each routine explains its tally, with the habits' counts unknown (Dirichlet)."""
    most = tallies.shape[-1] - 1
    of_counts, of_habits = _rising_logs(most)
    habits = np.arange(len(HABITS))
    each = of_counts[habits[:, None], np.arange(most + 1), tallies].sum(axis=-1)
    return np.asarray((each - of_habits[habits, tallies.sum(axis=-1)]).sum(axis=-1))


def choices(tallies: Array, weights: Array) -> Array:
    """By player, alarm, eels in front and count: the chances under each routine, added up by `weights`."""
    learnt = tallies + _leanings(tallies.shape[-1] - 1)
    learnt = learnt / learnt.sum(axis=-1, keepdims=True) * weights[..., None, None]
    mixed = _uses() @ learnt.reshape(len(tallies), ROUTINES * len(HABITS), -1)
    return np.asarray(mixed.reshape(len(tallies), ALARMS, MOST_EELS + 1, -1))


@cache
def _uses() -> Array:
    """By alarm and eels, then by routine and habit: 1 if the routine uses that habit there."""
    used = habit_of().transpose(1, 2, 0)[..., None] == np.arange(len(HABITS))
    return np.asarray(used.reshape(ALARMS * (MOST_EELS + 1), -1), float)


@cache
def _leanings(most: int) -> Array:
    """By habit and count: what is expected before any play, as fractions of a grab."""
    leanings = np.zeros((len(HABITS), most + 1))
    leanings[SAFE] = [0.02, *[0.5 / most] * (most - 1), 0.6]
    leanings[WARY] = [0.05, *np.linspace(2.4, 0.6, most) / most]
    leanings[BANKING] = [3, *[0.15 / most] * most]
    return leanings


@cache
def _rising_logs(most: int) -> tuple[Array, Array]:
    """For each leaning `a`, and each habit's sum of them, by `n`: the logarithm of a(a + 1)...(a + n - 1)."""

    def rising(starts: Array) -> Array:
        logs = np.log(starts[..., None] + np.arange(MOST_GRABS + 1))
        return np.asarray(logs.cumsum(axis=-1) - logs)

    return rising(_leanings(most)), rising(_leanings(most).sum(axis=1))
