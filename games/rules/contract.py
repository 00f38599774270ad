"""What every game promises. Rules are pure: no clock, no database, and chance is passed in."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from random import Random
from typing import Any, ClassVar, Generic, TypeVar

from msgspec import Struct

from games.rules.chance import Chance

Seat = int
Action = dict[str, Any]
View = Mapping[str, Any]
Fact = Mapping[str, Any]
Options = Mapping[str, Any]
State = TypeVar("State")

EVERYONE = None


class Event(Struct, frozen=True, array_like=True):
    """Something that happened, and who witnessed it. `fact` is a JSON object with a `type`."""

    to: tuple[Seat, ...] | None
    round: int
    fact: Fact

    def witnessed_by(self, seat: Seat | None) -> bool:
        return self.to is EVERYONE or seat in self.to


class Result(Struct, frozen=True):
    ranks: tuple[int, ...]
    scores: tuple[int, ...]
    tiebreaks: tuple[int, ...]


class Option(Struct, frozen=True):
    """A whole number from `least` to `most`, or a switch if those are None. No `default`: it depends on the seats."""

    name: str
    default: int | bool | None
    least: int | None = None
    most: int | None = None


class BadSetup(ValueError):
    """The seat count or an option is impossible. The message names the cause."""


class Game(ABC, Generic[State]):
    """One version of one game's rules. States are frozen `msgspec.Struct`s, so that they can be cached."""

    key: ClassVar[str]
    name: ClassVar[str]
    version: ClassVar[int]
    min_seats: ClassVar[int]
    max_seats: ClassVar[int]
    options: ClassVar[tuple[Option, ...]]
    short_options: ClassVar[Options]  # a match brief enough for a slow event
    turns_share_clock: ClassVar[bool] = True  # when one seat has several in a row, such as a draw and its discard
    seats_move_together: ClassVar[bool] = False  # all choose at once, so their clocks run side by side

    state_type: ClassVar[type]
    # TypedDicts, from which the API's schema is made.
    view_type: ClassVar[type]
    action_types: ClassVar[tuple[type, ...]]
    fact_types: ClassVar[tuple[type, ...]]

    @abstractmethod
    def start(self, seats: int, options: Options, chance: Chance) -> tuple[State, list[Event]]:
        """Deal round 1. `options` are complete: see `settle`."""

    @abstractmethod
    def to_move(self, state: State) -> tuple[Seat, ...]:
        """The seats that have yet to move in this turn, ascending; none once the match is over."""

    @abstractmethod
    def legal(self, state: State, seat: Seat) -> list[Action]:
        """Every action open to the seat, each once; none unless it is to move."""

    @abstractmethod
    def apply(self, state: State, seat: Seat, action: Action, chance: Chance) -> tuple[State, list[Event]]:
        """Carry out an action taken from `legal`."""

    @abstractmethod
    def view(self, state: State, seat: Seat | None) -> View:
        """All that the seat, or a spectator, may know now. Holds at least `round`."""

    @abstractmethod
    def standing(self, state: State) -> Result:
        """The result on the scores so far, which is the final result once nobody is to move."""

    @abstractmethod
    def redeal(self, state: State, seat: Seat | None, random: Random) -> State:
        """A state that looks the same from the seat, with all that it cannot see drawn afresh."""

    @abstractmethod
    def visits(self, seats: int, options: Options) -> float:
        """About how many times a match needs one seat, counting its consecutive turns once."""

    def defaults(self, seats: int) -> dict[str, Any]:
        return {option.name: option.default for option in self.options}

    def canonical(self, action: Action) -> Action:
        """The spelling that `legal` uses for a submitted action, which may be any JSON object."""
        return action

    def settle(self, seats: int, options: object) -> dict[str, Any]:
        """Check a set-up and fill in the options left out."""
        if not self.min_seats <= seats <= self.max_seats:
            raise BadSetup(f"{self.name} seats {self.min_seats} to {self.max_seats} players, not {seats}.")
        if not isinstance(options, Mapping):
            raise BadSetup("The options must be an object.")
        known = {option.name: option for option in self.options}
        for name, value in options.items():
            if name not in known:
                raise BadSetup(f"{self.name} has no option {name!r:.40}; it has: {', '.join(known) or 'none'}.")
            _check_option(known[name], value)
        return {**self.defaults(seats), **options}


def _check_option(option: Option, value: object) -> None:
    if option.least is None or option.most is None:
        if not isinstance(value, bool):
            raise BadSetup(f"The option {option.name} must be true or false.")
    elif type(value) is not int or not option.least <= value <= option.most:
        raise BadSetup(f"The option {option.name} must be a whole number from {option.least} to {option.most}.")


def ranks_of(merits: list[Any]) -> tuple[int, ...]:
    """Places for comparable merits, higher being better; equals share a place (1, 2, 2, 4)."""
    return tuple(1 + sum(other > merit for other in merits) for merit in merits)


def find_action(action: object, legal: list[Action]) -> Action | None:
    """The legal action that this one spells, if any. Python's `True == 1` must not let `true` pass for a card."""
    if not isinstance(action, dict) or action not in legal:
        return None
    found = legal[legal.index(action)]
    return found if all(type(action[field]) is type(value) for field, value in found.items()) else None
