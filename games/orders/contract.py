"""What a game's standing orders promise. A game names its own in the catalogue, or has none."""

from collections.abc import Sequence
from typing import ClassVar, Literal

from msgspec import Struct

from games.rules.contract import Action, Event, Fact, Seat, View

Lasts = Literal["round", "match"]

# Why orders stopped, in any game. A game may add reasons of its own.
CANCELLED = "cancelled"
ROUND_OVER = "round_over"
MATCH_OVER = "match_over"
LEFT = "left"
DONE = "done"  # they were for one move, and made it
ILLEGAL = "illegal"  # they were for one move, and it was not open


class BadOrders(ValueError):
    """The orders can be read, but make no sense at this table. The message names the cause."""


class Orders(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A game adds its own fields. They are the API's body, and are stored as JSON."""

    lasts: Lasts = "round"

    for_one_move: ClassVar[bool] = False

    def check(self, view: View) -> None:
        """Raise BadOrders if they say nothing, or ask for what this table never allows."""

    def choose(self, seat: Seat, view: View, legal: list[Action]) -> Action | None:
        """One of `legal`, or None to leave the turn to the player."""
        raise NotImplementedError

    def stopped_at_once(self, view: View, turn_began_with: Sequence[Fact]) -> str | None:
        """Why they cannot begin. `turn_began_with` is empty unless they are given during the seat's turn."""
        return None

    def stopped_by(self, event: Event, seat: Seat) -> str | None:
        """Why this event ends them. It happened after they were given, and the seat witnessed it."""
        return None
