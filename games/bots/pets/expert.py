"""The expert for Pets: it tries each sensible action in rounds drawn from its belief, and plays for the match."""

from functools import cache
from random import Random

import numpy as np

from games.bots.arrays import Array, Dice, dice_from
from games.bots.pets import carelessness
from games.bots.pets.belief import Belief, imagine
from games.bots.pets.habits import KINDS
from games.bots.pets.playouts import NOBODY, Playouts, known_to
from games.bots.pets.simple import harmless
from games.bots.sight import Sight
from games.rules.contract import Action

PLAYOUTS = 2400
USUAL_CANDIDATES = 3


def expert(sight: Sight, random: Random, playouts: int = PLAYOUTS) -> Action:
    if len(actions := harmless(sight)) == 1:
        return actions[0]
    actions, played = simulate(sight, playouts, dice_from(random))
    winners = played.winners()
    worth = (winners * _worth_of_winners(sight)).sum(axis=1) / winners.sum(axis=1)
    return actions[int(worth.reshape(len(actions), -1).mean(axis=1).argmax())]


def simulate(sight: Sight, playouts: int, dice: Dice) -> tuple[list[Action], Playouts]:
    """Try every action in the same worlds, so that luck cancels out between them."""
    belief = Belief(sight, carelessness.chances_of(sight))
    layout = imagine(sight, belief, playouts // USUAL_CANDIDATES, dice)
    actions = _candidates(sight, layout)
    layout = layout[: playouts // len(actions)]
    layout[:, (layout == layout[0]).all(axis=0)] |= known_to({sight.seat})
    prepared = [_prepare(sight, belief, layout.copy(), action) for action in actions]
    played = Playouts(sight, np.concatenate(prepared), len(layout), dice)
    if sight.view["due"] == "play":
        fields = ([action.get(field, NOBODY) for action in actions] for field in ("card", "target", "guess"))
        played.play(*(np.repeat(values, len(layout)) for values in fields))
    if len(actions) > 1:
        played.play_out(belief.careless)
    return actions, played


def _candidates(sight: Sight, layout: Array) -> list[Action]:
    """The actions worth trying.

    A guess is tried only with the likeliest card for each target. A card is put back only near the top of the
    pile, or at the bottom.
    """
    if sight.view["due"] == "place":
        return sight.legal[:-1][: sight.view["out"].count(False) + 1] + sight.legal[-1:]
    actions = harmless(sight)
    found = [np.bincount(layout[:, seat], minlength=KINDS) for seat in range(sight.seats)]
    guesses = sorted((action for action in actions if "guess" in action), key=lambda a: found[a["target"]][a["guess"]])
    likeliest = {action["target"]: action for action in guesses}
    return [*likeliest.values(), *(action for action in actions if "guess" not in action)]


def _prepare(sight: Sight, belief: Belief, layout: Array, action: Action) -> Array:
    """Give the seat the card that it keeps, and carry out a place, swap or keep."""
    me, top = sight.seat, sight.seats
    kept = sum(sight.view["hand"]) - action.get("card", 0)
    is_watched = belief.hands[me][kept] and kept != action.get("card")
    layout[:, me] = kept | known_to(belief.watchers if is_watched else set())
    if action["type"] == "swap":
        layout[:, [me, -1]] = layout[:, [-1, me]]
    elif action["type"] == "place":
        moved = slice(top, top + action["depth"] + 1)
        layout[:, moved] = np.roll(layout[:, moved], -1, axis=1)
    return layout


def _worth_of_winners(sight: Sight) -> list[float]:
    """By the round's winner, the searching seat's prospects in the match."""
    tokens, needed = sight.view["tokens"], sight.view["tokens_needed"]
    rivals = [count for seat, count in enumerate(tokens) if seat != sight.seat]
    worths = _after_next_round(tokens[sight.seat], tuple(rivals), needed)
    worths.insert(sight.seat, worths.pop(0))
    return worths


@cache
def _prospects(mine: int, rivals: tuple[int, ...], needed: int) -> float:
    """The expected head-to-head share, if every seat is as likely to win each round."""
    if max(mine, *rivals) >= needed:
        return sum((mine > theirs) + (mine == theirs) / 2 for theirs in rivals) / len(rivals)
    return sum(_after_next_round(mine, rivals, needed)) / (len(rivals) + 1)


def _after_next_round(mine: int, rivals: tuple[int, ...], needed: int) -> list[float]:
    """The prospects if this seat wins the round, then if each rival does."""
    raised = (sorted((*rivals[:index], count + 1, *rivals[index + 1 :])) for index, count in enumerate(rivals))
    return [_prospects(mine + 1, rivals, needed), *(_prospects(mine, tuple(after), needed) for after in raised)]
