"""How a sensible player chooses between two cards. The expert reads its rivals by this, and imagines play with it."""

from functools import cache

import numpy as np

from games.bots.arrays import Array, logistic
from games.rules.pets import cards

KINDS = len(cards.COPIES)
UNKNOWN, NO_TARGET = KINDS, KINDS + 1  # what a player may know of its target, in place of the card
SLOPES = (0.8, 0.3, 0.15)  # the worth of one pip in hand, by the holder's turns still to come
STRAYS = 0.04  # how often a rival is expected to ignore all this

FRESH = np.array(cards.COPIES) / len(cards.DECK)
_KEPT = FRESH * (1 + np.arange(KINDS) / 4) / (FRESH * (1 + np.arange(KINDS) / 4)).sum()

# By card played and card kept: the chance of that choice for a careless player, who only holds on to the 10.
CARELESS_PLAYS = np.where(np.eye(KINDS), 1, 0.5)
CARELESS_PLAYS[cards.KING, :], CARELESS_PLAYS[:, cards.KING] = STRAYS, 1


def stage_of(pile: Array | int, seats_in: Array | int) -> Array:
    stage: Array = np.minimum(pile // seats_in, len(SLOPES) - 1)
    return stage


@cache
def merits(rivals: int) -> Array:
    """By stage, card played, card kept and what is known of the target."""
    table = np.zeros((len(SLOPES), KINDS, KINDS, NO_TARGET + 1), np.float32)
    for stage, card, kept, target in np.ndindex(table.shape):
        table[stage, card, kept, target] = _merit(SLOPES[stage], card, kept, target, 10 / rivals**0.5)
    return table


@cache
def plays(rivals: int) -> Array:
    """By stage, card played and card kept: the chance of that choice."""
    merit = merits(rivals)[..., UNKNOWN]
    chance = STRAYS + (1 - 2 * STRAYS) * logistic(4 * (merit - merit.transpose(0, 2, 1)))
    chance[:, range(KINDS), range(KINDS)] = 1
    chance[:, :, cards.KING] = 1
    return chance


@cache
def hunches(rivals: int) -> Array:
    """By stage, a rival's last play (KINDS if none) and card: how tempting a guess each unseen copy is."""
    after_play = np.concatenate([plays(rivals), np.ones((len(SLOPES), 1, KINDS), np.float32)], axis=1)
    tempting: Array = after_play + 0.5 + np.arange(KINDS, dtype=np.float32) / 20
    return tempting


def _merit(slope: float, card: int, kept: int, target: int, gain: float) -> float:
    holding, fresh = slope * kept, slope * sum(cards.DECK) / len(cards.DECK)
    if card == cards.KING or (card, kept, target) == (cards.CHARMER, cards.KING, NO_TARGET):
        return -99
    if card == cards.JUGGLER or (card, target) == (cards.CHARMER, NO_TARGET):
        return fresh - 0.5
    if card not in (*cards.AIMED_AT_RIVALS, cards.CHARMER) or target == NO_TARGET:
        return holding + {cards.SHIELD: 1.0, cards.MOUSE_TRAP: 0.4, cards.DIGGER: 0.6}.get(card, 0.0)
    theirs = _KEPT if target == UNKNOWN else np.arange(KINDS) == target
    their_worth = slope * float((theirs * np.arange(KINDS)).sum())
    if card == cards.CRYSTAL_BALL:
        return holding + gain * (0.19 if target == UNKNOWN else target != cards.CRYSTAL_BALL)
    if card == cards.RABBIT:
        return holding + float(gain * theirs[:kept].sum() - 13 * theirs[kept + 1 :].sum())
    if card == cards.CHARMER:
        return holding + gain * float(theirs[cards.KING]) + (their_worth - fresh) * (gain / 10) ** 2
    return their_worth - 1
