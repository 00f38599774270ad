"""The expert for Kaeng: it tries each action in deals drawn from its belief, and plays for the match."""

from random import Random

import numpy as np

from games.bots.arrays import Array, Dice, dice_from, sample, share_ahead
from games.bots.kaeng import callers
from games.bots.kaeng.belief import imagine
from games.bots.kaeng.normal import chance_of_lowest
from games.bots.kaeng.playouts import Playouts
from games.bots.kaeng.simple import CALL
from games.bots.sight import Sight
from games.rules.contract import Action
from games.rules.kaeng.cards import total

PLAYOUTS = 2400
CANDIDATES = 3
HOPELESS = 0.15
FAVOURITE = 0.6  # its chance of the pot if it passes up a close call
HURRY = 0.001  # among equals, a call spares everyone some turns
SWING = 0.6  # in pots: how far one deal moves two seats apart, as a logistic scale


def expert(sight: Sight, random: Random, playouts: int = PLAYOUTS) -> Action:
    actions = _candidates(sight)
    if len(actions) == 1:
        return actions[0]
    played = simulate(sight, actions, playouts // len(actions), dice_from(random))
    worths = _worth(sight, played.pots_won()).reshape(len(actions), -1).mean(axis=1)
    return actions[int((worths + [HURRY * (action["type"] == "call") for action in actions]).argmax())]


def simulate(sight: Sight, actions: list[Action], worlds: int, dice: Dice) -> Playouts:
    """Try every action in the same worlds, so that luck cancels out between them."""
    chances = callers.kinds_of(sight)
    held, stock = imagine(sight, chances, worlds, dice)
    kinds = np.tile([sample(of_seat, worlds, dice) for of_seat in chances], len(actions))
    nerve, limit = callers.NERVE[kinds], callers.LIMIT[kinds]
    nerve[sight.seat], limit[sight.seat] = _own_nerve(sight), 0
    played = Playouts(sight, np.tile(held, len(actions)), stock, nerve, limit)
    played.open_with(sight.seat, actions)
    played.play_out((sight.seat + 1) % sight.seats)
    return played


def _candidates(sight: Sight) -> list[Action]:
    """The actions worth trying. It leaves out split ranks, the lowest discards and a hopeless call."""
    hand = sight.view["hand"]
    whole = [
        action
        for action in sight.legal
        if "cards" not in action or action["cards"] == [card for card in hand if card[0] == action["cards"][0][0]]
    ]
    if CALL in whole and chance_of_lowest(sight) < HOPELESS:
        whole.remove(CALL)
    knocks = [action for action in whole if action.get("cards") == hand]
    return knocks or sorted(whole, key=lambda action: -total(action.get("cards", ())))[:CANDIDATES]


def _own_nerve(sight: Sight) -> float:
    """How safe a later call must look, given what winning, losing and failing would each do to the match."""
    takes = np.eye(sight.seats)
    mine, rivals = takes[:, [sight.seat]], np.delete(takes, sight.seat, axis=1)
    won, lost, failed = (float(_worth(sight, pots).mean()) for pots in (mine, rivals, 2 * rivals - mine))
    return (FAVOURITE * won + (1 - FAVOURITE) * lost - failed) / (won - failed)


def _worth(sight: Sight, pots_won: Array) -> Array:
    view = sight.view
    scores = np.array(view["scores"])[:, None] / view["pot"] + pots_won
    swing = SWING * (2 / sight.seats * (view["deals"] - view["round"])) ** 0.5
    # A little weight on chips keeps its play sound when the places are already settled.
    worth: Array = share_ahead(scores, sight.seat, swing) + 0.01 * pots_won[sight.seat]
    return worth
