"""Power Hungry Pets: one play of the card in hand, unless there is something new to think about."""

from collections.abc import Sequence
from typing import Annotated, ClassVar

from msgspec import Meta

from games.orders.contract import BadOrders, Orders
from games.rules.contract import EVERYONE, Action, Event, Fact, Seat, View, find_action
from games.rules.pets.cards import AIMED_AT_RIVALS, CHARMER, CRYSTAL_BALL, GUESSES, KING
from games.rules.pets.shapes import PetsPlay

Card = Annotated[int, Meta(ge=0, le=KING)]

# Why they stopped.
NOT_HELD = "not_held"
DREW = "drew"  # one of `unless_drawn`
SHOWN = "shown"  # something private, other than the turn's draw
KNOCKED_OUT = "knocked_out"


class PetsOrders(Orders, frozen=True):
    """Once only: play the card that I hold now, unless I am shown something private or draw one of `unless_drawn`."""

    action: PetsPlay
    unless_drawn: Annotated[tuple[Card, ...], Meta(max_length=KING + 1)] = ()

    for_one_move: ClassVar[bool] = True

    def check(self, view: View) -> None:
        card, target, guess = self.action["card"], self.action.get("target"), self.action.get("guess")
        if not 0 <= card <= KING:
            raise BadOrders(f"The `card` is a number from 0 to {KING}.")
        if target is not None and card not in (*AIMED_AT_RIVALS, CHARMER):
            raise BadOrders(f"A {card} takes no `target`.")
        if target is not None and not 0 <= target < len(view["out"]):
            raise BadOrders(f"The `target` is a seat from 0 to {len(view['out']) - 1}.")
        needs_guess = card == CRYSTAL_BALL and target is not None
        if needs_guess and guess not in GUESSES:
            raise BadOrders(f"An aimed 1 needs a `guess` from 0 to {KING}, other than 1.")
        if not needs_guess and guess is not None:
            raise BadOrders("Only an aimed 1 takes a `guess`.")

    def choose(self, seat: Seat, view: View, legal: list[Action]) -> Action | None:
        return find_action(self.action, legal)

    def stopped_at_once(self, view: View, turn_began_with: Sequence[Fact]) -> str | None:
        if self.action["card"] not in view["hand"]:
            return NOT_HELD
        drawn = [fact["card"] for fact in turn_began_with if fact["type"] == "drew_card"]
        if drawn and drawn[-1] in self.unless_drawn:
            return DREW
        return None

    def stopped_by(self, event: Event, seat: Seat) -> str | None:
        fact = event.fact
        if fact["type"] == "drew_card":  # the turn's own draw: a forced one follows a discard, which stops them first
            return DREW if fact["card"] in self.unless_drawn else None
        if event.to is not EVERYONE:
            return SHOWN
        if fact["type"] == "discarded" and fact["seat"] == seat:
            return NOT_HELD
        if fact["type"] == "knocked_out" and fact["seat"] == seat:
            return KNOCKED_OUT
        return None
