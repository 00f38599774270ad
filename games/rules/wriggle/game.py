"""Wriggle Roulette as a `Game` of `games.rules.contract`."""

from random import Random
from typing import Any

from msgspec.structs import replace

from games.rules.chance import Chance
from games.rules.contract import Action, Event, Game, Option, Options, Result, Seat
from games.rules.log import Log
from games.rules.seating import put
from games.rules.wriggle import grabs, shapes
from games.rules.wriggle.shapes import WriggleView
from games.rules.wriggle.state import LAST_ROUND, LIMITS, State, largest_grab


class Wriggle(Game[State]):
    key = "wriggle"
    name = "Wriggle Roulette"
    version = 1
    min_seats = 2
    max_seats = 8
    options = (Option("target", 20, 5, 100), Option("limit", None, 2, 17))
    short_options = {"target": 10}
    turns_share_clock = False  # the last seat in a round weighs each grab afresh
    seats_move_together = True

    state_type = State
    view_type = WriggleView
    action_types = shapes.ACTIONS
    fact_types = shapes.FACTS

    def defaults(self, seats: int) -> dict[str, Any]:
        return {**super().defaults(seats), "limit": LIMITS[seats]}

    def start(self, seats: int, options: Options, chance: Chance) -> tuple[State, list[Event]]:
        log, zeros = Log(0), (0,) * seats
        return grabs.begin_round(State(options["target"], options["limit"], zeros, zeros), log), log.events

    def to_move(self, state: State) -> tuple[Seat, ...]:
        return tuple([seat for seat, count in enumerate(state.chosen) if count is None and state.is_in(seat)])

    def legal(self, state: State, seat: Seat) -> list[Action]:
        if seat not in self.to_move(state):
            return []
        return [{"type": "grab", "count": count} for count in range(largest_grab(len(state.scores)) + 1)]

    def apply(self, state: State, seat: Seat, action: Action, chance: Chance) -> tuple[State, list[Event]]:
        log = Log(state.round)
        log.announce({"type": "chose", "seat": seat})
        log.whisper(seat, {"type": "chose_count", "seat": seat, "count": action["count"]})
        state = replace(state, chosen=put(state.chosen, seat, action["count"]))
        return (state if self.to_move(state) else grabs.reveal(state, chance, log)), log.events

    def view(self, state: State, seat: Seat | None) -> WriggleView:
        eels, snakes = state.bag()
        return {
            "round": state.round,
            "last_round": LAST_ROUND,
            "grab": state.grab + 1,
            "target": state.target,
            "most": largest_grab(len(state.scores)),
            "leader": state.leader,
            "scores": list(state.scores),
            "eels": list(state.eels),
            "in_round": [state.is_in(other) for other in range(len(state.scores))],
            "has_chosen": [count is not None for count in state.chosen],
            "snakes": state.snakes,
            "limit": state.limit,
            "bag": {"eels": eels, "snakes": snakes},
            "chosen": None if seat is None else state.chosen[seat],
        }

    def standing(self, state: State) -> Result:
        return state.standing()

    def redeal(self, state: State, seat: Seat | None, random: Random) -> State:
        most = largest_grab(len(state.scores))
        chosen = [
            count if count is None or other == seat else random.randint(0, most)
            for other, count in enumerate(state.chosen)
        ]
        return replace(state, chosen=tuple(chosen))

    def visits(self, seats: int, options: Options) -> float:
        return 0.9 * int(options["target"])
