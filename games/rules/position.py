"""A match in progress: a game's state, its turn number and its chance, with the legality check."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from games.rules.chance import Chance
from games.rules.contract import Action, Event, Game, Options, Result, Seat, View, find_action


class IllegalMove(ValueError):
    pass


class Position(Struct, frozen=True):
    game: Game[Any]
    chance: Chance
    state: Any
    turn: int

    @classmethod
    def deal(cls, game: Game[Any], seats: int, options: Options, chance: Chance) -> tuple["Position", list[Event]]:
        """The events of the first deal belong to turn 0."""
        state, events = game.start(seats, game.settle(seats, options), chance)
        return cls(game, chance, state, 1), events

    @property
    def to_move(self) -> tuple[Seat, ...]:
        return self.game.to_move(self.state)

    @property
    def result(self) -> Result | None:
        return None if self.to_move else self.game.standing(self.state)

    def legal(self, seat: Seat) -> list[Action]:
        return self.game.legal(self.state, seat)

    def view(self, seat: Seat | None) -> View:
        return self.game.view(self.state, seat)

    def play(self, seat: Seat, action: object) -> tuple["Position", list[Event]]:
        if seat not in self.to_move:
            raise IllegalMove(f"seat {seat} is not to move in turn {self.turn}")
        found = find_action(self.game.canonical(action), self.legal(seat)) if isinstance(action, dict) else None
        if found is None:
            raise IllegalMove(f"seat {seat} may not play that action in turn {self.turn}")
        return self.play_legal(seat, found)

    def play_legal(self, seat: Seat, action: Action) -> tuple["Position", list[Event]]:
        """Play an action that is known to come from `legal`. Its events belong to the turn before the call."""
        closes_turn = len(self.to_move) == 1
        state, events = self.game.apply(self.state, seat, action, self.chance)
        return Position(self.game, self.chance, state, self.turn + closes_turn), events


def witnessed(events: Iterable[Event], seat: Seat | None, turn: int) -> list[dict[str, Any]]:
    """One turn's events as a seat or spectator receives them. Every event leaves the rules through here."""
    return [{"turn": turn, "round": event.round, **event.fact} for event in events if event.witnessed_by(seat)]
