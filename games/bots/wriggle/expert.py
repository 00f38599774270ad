"""The expert for Wriggle: it solves this grab for a mixed strategy, against rivals who may be doing the same."""

from random import Random

import numpy as np

from games.bots.arrays import Array, Dice, dice_from, sample, share_ahead, softmax
from games.bots.sight import Sight
from games.bots.wriggle.belief import Habits, habits
from games.bots.wriggle.playouts import Playouts
from games.bots.wriggle.simple import grab
from games.rules.contract import Action, View

PLAYOUTS = 5000  # at up to four seats; a larger table gets as many moves in fewer playouts
STEPS = 12
SHARPNESS = 80.0  # how strongly the better counts are preferred, against the spread of the outcomes
SWING = 1.7  # in eels: how far the rounds to come may move two seats apart, as a logistic scale


def expert(sight: Sight, random: Random, playouts: int = PLAYOUTS) -> Action:
    chances = strategy(sight, playouts * 4 // max(4, sight.seats), dice_from(random))
    return grab(random.choices(range(len(chances)), chances.tolist())[0])


def strategy(sight: Sight, playouts: int, dice: Dice) -> Array:
    """Smoothed fictitious play: in each step, the seat and its shrewd rivals answer the others' play so far."""
    me, options = sight.seat, sight.view["most"] + 1
    rivals = habits(sight)
    shrewd, plain = rivals.shrewd, rivals.plain
    tried = 0.5 * plain + 0.5 / options
    shrewd[me], rivals.has_routine[me], tried[me] = 1, 0, 1 / options
    counts, played = simulate(sight, rivals, tried, playouts // options, dice)
    answers = {seat: tried[seat] for seat in range(sight.seats) if sight.view["in_round"][seat]}
    worths = {seat: _worth(sight.view, played.final, seat) for seat in answers}
    for step in range(STEPS):
        # Rows were sampled from `tried`; these ratios make them stand for the present strategies.
        ratios = {
            seat: ((shrewd[seat] * answer + (1 - shrewd[seat]) * plain[seat]) / tried[seat] + 1e-6)[counts[seat]]
            for seat, answer in answers.items()
        }
        weights = np.prod(list(ratios.values()), axis=0)
        for seat, answer in answers.items():
            best = _answer(counts[seat], weights / ratios[seat], worths[seat], options)
            answers[seat] = answer + (best - answer) * 2 / (step + 2)
    return np.asarray(answers[me])


def simulate(sight: Sight, rivals: Habits, tried: Array, worlds: int, dice: Dice) -> tuple[Array, Playouts]:
    """Try every count against the same bags and rival counts, so that luck cancels out between them."""
    options = tried.shape[1]
    counts = np.tile([sample(chances, worlds, dice) for chances in tried], options)
    counts[sight.seat] = np.repeat(np.arange(options), worlds)
    played = Playouts(sight.view, worlds, worlds * options, dice)
    played.play_out(counts, rivals)
    return counts, played


def _answer(counts: Array, weights: Array, worths: Array, options: int) -> Array:
    means = np.bincount(counts, weights * worths, options) / (np.bincount(counts, weights, options) + 1e-300)
    return softmax(SHARPNESS * means)


def _worth(view: View, scores: Array, seat: int) -> Array:
    """The seat's prospects in the match: the longer it has to run, the less a lead counts."""
    to_go = (view["target"] - scores.max(axis=0)) * (view["round"] < view["last_round"])
    doubt = np.where(to_go > 0, SWING * np.sqrt(np.abs(to_go) / 2 + 1), 0)
    # A little weight on eels keeps its play sound when the places are already settled.
    worth = share_ahead(scores, seat, doubt) + 0.0002 * scores[seat]
    return np.asarray(worth / (worth.std() + 1e-9))
