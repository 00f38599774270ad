"""Where the hidden cards are, judged from every event of the round.

Each hidden place has a fit: by card, how well that card being there explains what was seen. Fits times the
copies unseen give the chances.
"""

import numpy as np

from games.bots.arrays import Array, Dice, sample
from games.bots.pets.habits import CARELESS_PLAYS, KINDS, plays, stage_of
from games.bots.sight import Sight
from games.rules.contract import Fact, Seat
from games.rules.pets import cards
from games.rules.pets.knowledge import unseen

NUMBERS = np.arange(KINDS)
ANY = np.ones(KINDS)
ONLY = np.eye(KINDS) * KINDS  # scaled like ANY, so that the two can be blended
TINY = 1e-9  # keeps a rare, contradictory guess from leaving a place with no card at all


class Belief:
    def __init__(self, sight: Sight, careless: Array) -> None:
        """`careless` is each seat's chance of playing either card."""
        self.me, self.careless = sight.seat, careless
        self.hands = dict.fromkeys(range(sight.seats), ANY)  # of the seats still in
        self.pile = [ANY] * (len(cards.DECK) - sight.seats - 1)
        self.aside = self.drawn = ANY
        self.shielded: set[Seat] = set()
        self.watchers: set[Seat] = set()  # the seats that know this one's older card
        self.forced = False
        self.duellists: set[Seat] = set()
        for event in sight.events:
            if learn := getattr(self, f"_on_{event['type']}", None):
                learn(event)

    def _on_dealt(self, event: Fact) -> None:
        self.hands[self.me], self.watchers = ONLY[event["card"]], set()

    def _on_drew(self, event: Fact) -> None:
        self.drawn, self.forced = self.pile.pop(0) if self.pile else self.aside, event["forced"]
        self.shielded.discard(event["seat"])
        if self.forced:
            self.hands[event["seat"]] = self.drawn

    def _on_drew_card(self, event: Fact) -> None:
        self.drawn = ONLY[event["card"]]
        if self.forced:
            self._on_dealt(event)

    def _on_played(self, event: Fact) -> None:
        seat, card = event["seat"], event["card"]
        old = self.hands[seat]
        if seat == self.me and old[card]:
            self.watchers = set()
        # Either the old card was kept or the drawn one. If the two are alike, it makes no difference.
        fit = (old * self.drawn[card] + old[card] * self.drawn) / (1 + (card == NUMBERS))
        sensibly = plays(len(self.hands) - 1)[stage_of(len(self.pile), len(self.hands)), card]
        fit *= (1 - self.careless[seat]) * sensibly + self.careless[seat] * CARELESS_PLAYS[card]
        if event["guess"] is not None:
            fit[event["guess"]] *= 0.3
        self.hands[seat] = fit / (fit.mean() + TINY)

    def _on_guessed(self, event: Fact) -> None:
        self.hands[event["target"]] = self.hands[event["target"]] * (event["guess"] != NUMBERS)

    def _on_fizzled(self, event: Fact) -> None:
        if event["card"] == cards.NO_PETTING:
            for seat in self.hands.keys() - self.shielded - {event["seat"]}:
                self.hands[seat] = self.hands[seat] * (NUMBERS != cards.KING)

    def _on_saw_top(self, event: Fact) -> None:
        self.pile[0] = ONLY[event["card"]]

    def _on_placed(self, event: Fact) -> None:
        if event["seat"] != self.me:
            below = [*self.pile[1:], ANY]
            self.pile = [
                ANY if stayed is ANY and rose is ANY else (stayed + rose) / 2
                for stayed, rose in zip(self.pile, below, strict=True)
            ]
            self.pile = [fit if fit is ANY else fit + ANY / 10 for fit in self.pile]

    def _on_placed_card(self, event: Fact) -> None:
        self.pile.insert(event["depth"], self.pile.pop(0))

    def _on_duelled(self, event: Fact) -> None:
        seat, target = event["seat"], event["target"]
        self.duellists = {seat, target}
        if event["loser"] is None:
            self.hands[seat] = self.hands[target] = self.hands[seat] * self.hands[target] * (np.array(cards.COPIES) > 1)
            if self.me in self.duellists:
                self.watchers |= self.duellists

    def _on_knocked_out(self, event: Fact) -> None:
        del self.hands[event["seat"]]
        if event["cause"] == "duel":
            (winner,) = self.duellists - {event["seat"]}
            self.hands[winner] = self.hands[winner] * (event["cards"][0] < NUMBERS)

    def _on_shielded(self, event: Fact) -> None:
        self.shielded.add(event["seat"])

    def _on_dug(self, event: Fact) -> None:
        if event["seat"] != self.me:
            old = self.hands[event["seat"]]
            swapped = np.cumsum(old * cards.COPIES) / len(cards.DECK)
            self.hands[event["seat"]] = old * (NUMBERS + 1) / KINDS + swapped + 0.05
            self.aside = 1.5 - NUMBERS / 10

    def _on_dug_card(self, event: Fact) -> None:
        self.aside = ONLY[event["aside"]]
        if event["swapped"]:
            self._on_dealt(event)

    def _on_juggled(self, event: Fact) -> None:
        self.hands |= dict.fromkeys(event["seats"], ANY)
        self.pile = [ANY] * len(self.pile)

    def _on_swapped(self, event: Fact) -> None:
        seat, target = event["seat"], event["target"]
        if event["card"] == cards.NO_PETTING:
            self.hands[target] = ONLY[cards.KING]
        self.hands[seat], self.hands[target] = self.hands[target], self.hands[seat]
        if self.me in (seat, target):
            in_public = event["card"] == cards.NO_PETTING and seat == self.me
            self.watchers = set(self.hands) if in_public else {seat, target}

    def _on_swapped_card(self, event: Fact) -> None:
        self.hands[self.me] = ONLY[event["got"]]


def imagine(sight: Sight, belief: Belief, worlds: int, dice: Dice) -> Array:
    """Guess many worlds. Each has a card for every seat, then for the pile from its top, then the one set aside."""
    fits = {seat: fit for seat, fit in belief.hands.items() if seat != sight.seat}
    fits |= dict(enumerate([*belief.pile, belief.aside], sight.seats))
    layout = np.zeros((worlds, sight.seats + len(belief.pile) + 1), np.int16)
    if sight.view["peek"] is not None:
        looked_at = sight.seats if sight.view["due"] == "place" else layout.shape[1] - 1
        layout[:, looked_at] = sight.view["peek"]
        del fits[looked_at]
    left, weights = np.tile(unseen(sight.view), (worlds, 1)), np.ones(worlds)
    for place in sorted(fits, key=lambda place: np.count_nonzero(fits[place])):
        if fits[place] is not ANY:
            totals = np.cumsum(left * (fits.pop(place) + TINY), axis=1)
            layout[:, place] = (totals <= totals[:, -1:] * dice.random((worlds, 1))).sum(axis=1)
            left[np.arange(worlds), layout[:, place]] -= 1
            weights *= totals[:, -1]
    chosen = sample(weights, worlds, dice)
    layout = layout[chosen]
    rest = np.repeat(np.tile(NUMBERS, worlds), left[chosen].ravel()).reshape(worlds, len(fits))
    layout[:, list(fits)] = dice.permuted(rest, axis=1)
    return layout
