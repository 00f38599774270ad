"""Whether each rival chooses sensibly between its two cards, or plays either, as a beginner or a bluffer does.

It is judged from the cards that a rival played, and from those that it was later seen to have kept.
"""

from collections.abc import Iterable

import numpy as np

from games.bots.arrays import Array, weigh_rivals
from games.bots.pets.habits import CARELESS_PLAYS, FRESH, KINDS, plays, stage_of
from games.bots.sight import Sight
from games.rules.contract import Fact, Seat

STYLES = SENSIBLE, CARELESS = range(2)
PRIOR = np.array([0.8, 0.2])
ALIKE = 0.5  # the chance that all the rivals play in one style
REMEMBERED = 8  # rounds: it bounds the work, and a rival who changes its ways is found out


def chances_of(sight: Sight) -> Array:
    """By seat, the chance that it is careless."""
    first_round = sight.view["round"] - REMEMBERED
    record = _Record(sight)
    for event in (*sight.earlier, *sight.events):
        if event["round"] >= first_round:
            record.note(event)
    fits = np.log(record.held.sum(axis=2))
    fits = np.vstack([fits, fits[record.rivals].sum(axis=0)])
    styles, alike = weigh_rivals(fits + np.log(PRIOR), record.rivals, ALIKE)
    chances: Array = (1 - alike) * styles[:-1, CARELESS] + alike * styles[-1, CARELESS]
    chances[sight.seat] = 0
    return chances


class _Record:
    """`held` runs by seat, style and card: the chance of all the seat's plays so far, and that it now holds the card.

    To stay simple, every card is taken to come from a full deck.
    """

    def __init__(self, sight: Sight) -> None:
        self.seats = self.seats_in = sight.seats
        self.rivals = [seat for seat in range(sight.seats) if seat != sight.seat]
        self.held = np.tile(FRESH, (sight.seats, len(STYLES), 1))
        self.pile = 0

    def note(self, event: Fact) -> None:
        match event["type"]:
            case "round_started":
                self.seats_in = self.seats
                self._deal(self.rivals)
            case "drew":
                self.pile = event["pile"]
            case "played":
                self._play(event["seat"], event["card"])
            case "knocked_out":
                self.seats_in -= 1
                for card in event["cards"]:
                    self._show(event["seat"], card)
            case "showdown":
                for seat, card in enumerate(event["hands"]):
                    if card is not None:
                        self._show(seat, card)
            case "saw_hand":
                self._show(event["target"], event["card"])
            case "discarded":
                self._show(event["seat"], event["card"])
                self._deal([event["seat"]])
            case "dug":
                self._deal([event["seat"]])
            case "juggled":
                self._deal(event["seats"])
            case "swapped":
                self._deal([event["seat"], event["target"]])

    def _play(self, seat: Seat, card: int) -> None:
        if seat not in self.rivals:
            return
        old = self.held[seat]
        kept = old * FRESH[card] + old[:, card, None] * FRESH  # the old card, or the drawn one
        kept[:, card] /= 2  # a pair was counted in both ways
        kept[SENSIBLE] *= plays(self.seats_in - 1)[stage_of(self.pile, self.seats_in), card]
        kept[CARELESS] *= CARELESS_PLAYS[card]
        self.held[seat] = kept

    def _show(self, seat: Seat, card: int) -> None:
        if seat in self.rivals:
            self.held[seat] *= np.arange(KINDS) == card

    def _deal(self, seats: Iterable[Seat]) -> None:
        """These seats may now hold any card."""
        for seat in seats:
            self.held[seat] = self.held[seat].sum(axis=1, keepdims=True) * FRESH
