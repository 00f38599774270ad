"""Power Hungry Pets as a `Game` of `games.rules.contract`."""

from random import Random
from typing import Any

from msgspec.structs import replace

from games.rules.chance import Chance
from games.rules.contract import Action, Event, Game, Option, Options, Result, Seat
from games.rules.log import Log
from games.rules.pets import effects, rounds, shapes
from games.rules.pets.cards import AIMED_AT_RIVALS, CHARMER, CRYSTAL_BALL, GUESSES
from games.rules.pets.shapes import PetsView
from games.rules.pets.state import State


class Pets(Game[State]):
    key = "pets"
    name = "Power Hungry Pets"
    version = 1
    min_seats = 2
    max_seats = 6
    options = (Option("tokens", None, 1, 5),)
    short_options = {"tokens": 1}

    state_type = State
    view_type = PetsView
    action_types = shapes.ACTIONS
    fact_types = shapes.FACTS

    def defaults(self, seats: int) -> dict[str, Any]:
        return {"tokens": 3 if seats <= 3 else 2}

    def start(self, seats: int, options: Options, chance: Chance) -> tuple[State, list[Event]]:
        log, zeros = Log(0), (0,) * seats
        undealt = State(options["tokens"], zeros, zeros, 0, 0, 0, None, (), (), (), (), (), None)
        return rounds.deal(undealt, 0, chance, log), log.events

    def to_move(self, state: State) -> tuple[Seat, ...]:
        return (state.mover,) if state.due else ()

    def legal(self, state: State, seat: Seat) -> list[Action]:
        if seat != state.mover or not state.due:
            return []
        if state.due == "place":
            return [{"type": "place", "depth": depth} for depth in range(len(state.pile))]
        if state.due == "dig":
            return [{"type": "keep"}, {"type": "swap"}]
        rivals = state.open_rivals()
        return [action for card in dict.fromkeys(state.hands[seat]) for action in _plays(card, seat, rivals)]

    def apply(self, state: State, seat: Seat, action: Action, chance: Chance) -> tuple[State, list[Event]]:
        log = Log(state.round)
        if state.due == "play":
            state = effects.play(state, action, chance, log)
        elif state.due == "place":
            state = effects.place(state, action["depth"], log)
        else:
            state = effects.dig(state, log, swap=action["type"] == "swap")
        if state.due == "play":
            state = rounds.pass_turn(state, chance, log)
        return state, log.events

    def view(self, state: State, seat: Seat | None) -> PetsView:
        return {
            "round": state.round,
            "tokens": list(state.tokens),
            "tokens_needed": state.tokens_needed,
            "starter": state.starter,
            "mover": state.mover if state.due else None,
            "due": state.due,
            "played": [list(cards) for cards in state.played],
            "out": list(state.out),
            "shielded": list(state.shielded),
            "hand_sizes": [len(hand) for hand in state.hands],
            "pile": len(state.pile),
            "aside": state.aside is not None,
            "hand": [] if seat is None else list(state.hands[seat]),
            "peek": _peek(state) if seat == state.mover else None,
        }

    def standing(self, state: State) -> Result:
        return state.standing()

    def redeal(self, state: State, seat: Seat | None, random: Random) -> State:
        looking = state.due if seat == state.mover else None
        seen_of_pile = 1 if looking == "place" else 0
        aside = [] if state.aside is None or looking == "dig" else [state.aside]
        held = [card for other, hand in enumerate(state.hands) if other != seat for card in hand]
        hidden = sorted((*held, *aside, *state.pile[seen_of_pile:]))
        random.shuffle(hidden)
        hands = tuple(
            hand if other == seat else tuple(sorted(hidden.pop() for _ in hand))
            for other, hand in enumerate(state.hands)
        )
        state = replace(state, hands=hands, aside=hidden.pop() if aside else state.aside)
        return replace(state, pile=(*state.pile[:seen_of_pile], *hidden))

    def visits(self, seats: int, options: Options) -> float:
        turns_a_round = {2: 3.8, 3: 3.6, 4: 3.1, 5: 2.7, 6: 2.2}[seats]
        rounds_played = 1 + (int(options["tokens"]) - 1) * (1 + seats / 4)
        return turns_a_round * rounds_played


def _plays(card: int, seat: Seat, rivals: list[Seat]) -> list[Action]:
    if card == CHARMER:
        return [{"type": "play", "card": card, "target": target} for target in sorted((seat, *rivals))]
    if card not in AIMED_AT_RIVALS or not rivals:
        return [{"type": "play", "card": card}]
    if card == CRYSTAL_BALL:
        return [
            {"type": "play", "card": card, "target": rival, "guess": guess} for rival in rivals for guess in GUESSES
        ]
    return [{"type": "play", "card": card, "target": rival} for rival in rivals]


def _peek(state: State) -> int | None:
    if state.due == "place":
        return state.pile[0]
    return state.aside if state.due == "dig" else None
