"""The expert for Kaeng: it tries each action in deals drawn from its belief, and plays for the match."""

from random import Random

import numpy as np

from games.bots.arrays import Array, Dice, dice_from, sample, share_ahead
from games.bots.kaeng import callers
from games.bots.kaeng.belief import imagine
from games.bots.kaeng.normal import chance_of_lowest
from games.bots.kaeng.playouts import HOPELESS, CallChance, Playouts, pots_won
from games.bots.kaeng.simple import CALL
from games.bots.sight import Sight
from games.rules.contract import Action, Seat
from games.rules.kaeng.cards import total

PLAYOUTS = 1800
CANDIDATES = 3
TOO_LIGHT = 7  # points: a discard that sheds so many fewer than the heaviest is not tried
HURRY = 0.001  # among equals, a call spares everyone some turns
SWING = 0.6  # in pots: how far one deal moves two seats apart, as a logistic scale


def expert(sight: Sight, random: Random, playouts: int = PLAYOUTS) -> Action:
    actions = _candidates(sight)
    if len(actions) == 1:
        return actions[0]
    played = simulate(sight, actions, playouts // len(actions), dice_from(random))
    worths = _worth_with_later_calls(sight, played).reshape(len(actions), -1).mean(axis=1)
    if CALL in actions:
        worths[actions.index(CALL)] += HURRY
    return actions[int(worths.argmax())]


def simulate(sight: Sight, actions: list[Action], worlds: int, dice: Dice) -> Playouts:
    """Try every action in the same worlds, so that luck cancels out between them."""
    chances = callers.kinds_of(sight)
    held, stock = imagine(sight, chances, worlds, dice)
    kinds = np.tile([sample(of_seat, worlds, dice) for of_seat in chances], len(actions))
    played = Playouts(sight, np.tile(held, len(actions)), stock, callers.NERVE[kinds], callers.LIMIT[kinds])
    played.open_with(actions)
    played.play_out()
    return played


def _candidates(sight: Sight) -> list[Action]:
    """The actions worth trying. It leaves out split ranks, light discards and a hopeless call."""
    hand = sight.view["hand"]
    actions = [action for action in sight.legal if not _splits_a_rank(action, hand)]
    actions.sort(key=_points_shed, reverse=True)
    if actions[0].get("cards") == hand:  # a knock
        return actions[:1]
    if sight.view["discard_due"]:
        too_light = _points_shed(actions[0]) - TOO_LIGHT
        return [action for action in actions[:CANDIDATES] if _points_shed(action) > too_light]
    if CALL in actions and chance_of_lowest(sight) < HOPELESS:
        actions.remove(CALL)
    return actions


def _splits_a_rank(action: Action, hand: list[str]) -> bool:
    if "cards" not in action:
        return False
    rank = action["cards"][0][0]
    return len(action["cards"]) < sum(card[0] == rank for card in hand)


def _points_shed(action: Action) -> int:
    return total(action.get("cards", ()))


def _worth_with_later_calls(sight: Sight, played: Playouts) -> Array:
    """By row. From its last turn back to its next, the seat calls wherever that is expected to beat playing on.

    This is the Longstaff-Schwartz method. It finds, for example, that a low hand does best to wait for a rash call.
    """
    worths = _worth(sight, pots_won(played.totals, played.caller))
    for chance in reversed(played.call_chances):
        gains = _worth(sight, pots_won(chance.totals, sight.seat)) - worths[chance.rows]
        calls = _expected(gains, chance, sight.seat) > 0
        worths[chance.rows] += gains * calls
    return worths


def _expected(gains: Array, chance: CallChance, seat: Seat) -> Array:
    """The gains, fitted by least squares to what the seat could see: its total, and how safe a call looked."""
    safe, own = chance.safety, chance.totals[seat] / 10
    clues = np.array([np.ones(len(gains)), safe, safe**2, own, own**2, safe * own])
    damping = 0.1 * np.eye(len(clues))  # so that a handful of rows is not fitted exactly
    fitted: Array = np.linalg.solve(clues @ clues.T + damping, clues @ gains) @ clues
    return fitted


def _worth(sight: Sight, pots: Array) -> Array:
    """By row, the seat's prospects in the match after winning these pots."""
    view = sight.view
    scores = np.array(view["scores"])[:, None] / view["pot"] + pots
    swing = SWING * (2 / sight.seats * (view["deals"] - view["round"])) ** 0.5
    # A little weight on chips keeps its play sound when the places are already settled.
    worth: Array = share_ahead(scores, sight.seat, swing) + 0.01 * pots[sight.seat]
    return worth
