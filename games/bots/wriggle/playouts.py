"""Plays imagined rounds of Wriggle to their end, all at once. To stay lean, banked eels do not return to the bag."""

from functools import cache

import numpy as np

from games.bots.arrays import Array, Dice
from games.bots.wriggle.belief import Habits
from games.bots.wriggle.odds import MOST_EELS, Grab, careful
from games.bots.wriggle.routines import alarm_of
from games.rules.contract import View
from games.rules.wriggle.state import EELS, SNAKES

MOODS = 16
RESTLESS = 2  # in this many moods a seat takes one more than is careful, and in as many one fewer


class Playouts:
    """Arrays are indexed by seat and row. When a row's round ends, it is removed and its scores go to `final`."""

    def __init__(self, view: View, worlds: int, rows: int, dice: Dice) -> None:
        self.view, self.dice, self.worlds = view, dice, worlds
        bag = np.repeat([0, 1], [view["bag"]["eels"], view["bag"]["snakes"]])
        found = dice.permuted(np.tile(bag, (worlds, 1)), axis=1).cumsum(axis=1)
        self.snakes_within = np.pad(found, ((0, 0), (1, 0))).ravel()  # by world, then by pieces drawn
        self.bag_size = len(bag)
        self.row, self.drawn = np.arange(rows), np.zeros(rows, int)
        self.snakes = np.full(rows, view["snakes"])
        self.scores, self.eels, self.is_in = (
            np.repeat(np.array(view[field])[:, None], rows, axis=1) for field in ("scores", "eels", "in_round")
        )
        self.final = self.scores.copy()
        self.moves = 0

    def play_out(self, counts: Array, habits: Habits) -> None:
        """After the first grab, a seat follows its routine in some worlds, and weighs the odds in the others."""
        has_routine = self.dice.random((len(counts), self.worlds)) < habits.has_routine[:, None]
        routines = _by_mood(habits.routine)
        self.grab(counts)
        while len(self.row):
            world = self.row % self.worlds
            mood = self.dice.integers(MOODS, size=has_routine.shape).take(world, 1)
            self.grab(np.where(has_routine.take(world, 1), self._by_routine(routines, mood), self._by_odds(mood)))

    def _by_routine(self, routines: Array, mood: Array) -> Array:
        snake_share = (SNAKES - self.snakes) / np.maximum(1, self.bag_size - self.drawn)
        alarm = alarm_of(snake_share, self.is_in.sum(axis=0) * self.view["most"], self.view["limit"] - self.snakes)
        return np.asarray(routines[np.arange(len(mood))[:, None], alarm, np.minimum(self.eels, MOST_EELS), mood])

    def _by_odds(self, mood: Array) -> Array:
        view = self.view
        likely = _likely_counts(len(self.eels), view["limit"], view["most"])
        counts = likely[self.is_in.sum(axis=0), self.snakes, np.minimum(self.eels, MOST_EELS), mood]
        holdings = self.scores + self.eels
        clear_lead = (holdings[:, None] > holdings + view["most"] // 2).sum(axis=1) == len(counts) - 1
        beaten = self.scores.max(axis=0) >= np.maximum(view["target"], holdings + 1)
        return np.where(clear_lead & (holdings >= view["target"]), 0, np.maximum(counts, beaten))

    def grab(self, counts: Array) -> None:
        counts = counts * self.is_in
        self.moves += int(self.is_in.sum())
        marks = np.minimum(np.cumsum([self.drawn, *counts], axis=0), self.bag_size)
        pieces = np.diff(marks, axis=0)
        snakes = np.diff(self.snakes_within[self.row % self.worlds * (self.bag_size + 1) + marks], axis=0)
        self.drawn, self.snakes, self.is_in = marks[-1], self.snakes + snakes.sum(axis=0), counts > 0
        outbreak = self.snakes >= self.view["limit"]
        self.eels = (self.eels + pieces - snakes) * ~(outbreak & (pieces == pieces.max(axis=0)))
        banked = self.eels * (outbreak | ~self.is_in)
        self.scores, self.eels = self.scores + banked, self.eels - banked
        self._retire(outbreak | ~self.is_in.any(axis=0))

    def _retire(self, ended: Array) -> None:
        self.final[:, self.row[ended]] = self.scores[:, ended]
        going = np.flatnonzero(~ended)
        self.row, self.drawn, self.snakes = self.row[going], self.drawn[going], self.snakes[going]
        self.scores, self.eels, self.is_in = (part.take(going, 1) for part in (self.scores, self.eels, self.is_in))


def _by_mood(chances: Array) -> Array:
    """Turns the chance of each count, on the last axis, into a count for each mood."""
    moods = (np.arange(MOODS) + 0.5) / MOODS
    return np.asarray((chances.cumsum(axis=-1)[..., None] < moods).sum(axis=-2))


@cache
def _likely_counts(seats: int, limit: int, most: int) -> Array:
    """By seats in, snakes out, eels in front and mood: a count, for a bag that has lost three eels a snake."""
    table = np.zeros((seats + 1, limit, MOST_EELS + 1, MOODS), int)
    for rivals, snakes in np.ndindex(seats, limit):
        chances = careful(Grab(min(3 * snakes, EELS), snakes, limit, rivals, most))
        table[rivals + 1, snakes] = _by_mood(chances)
    restless = np.repeat([-1, 0, 1], [RESTLESS, MOODS - 2 * RESTLESS, RESTLESS])
    counts: Array = np.clip(table + restless, 1, most) * (table > 0)
    return counts
