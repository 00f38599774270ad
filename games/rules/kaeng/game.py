"""Pai Kaeng as a `Game` of `games.rules.contract`."""

from random import Random

from msgspec.structs import replace

from games.rules.chance import Chance
from games.rules.contract import Action, Event, Game, Option, Options, Result, Seat
from games.rules.kaeng import deals, shapes
from games.rules.kaeng.cards import POSITION, SUITS, in_order, sets_of_one_rank, total
from games.rules.kaeng.shapes import KaengView
from games.rules.kaeng.state import State
from games.rules.log import Log


class Kaeng(Game[State]):
    key = "kaeng"
    name = "Pai Kaeng"
    version = 1
    min_seats = 2
    max_seats = 6
    options = (Option("deals", 5, 1, 20), Option("ante", 60, 1, 10_000), Option("special_hands", False))
    short_options = {"deals": 1}

    state_type = State
    view_type = KaengView
    action_types = shapes.ACTIONS
    fact_types = shapes.FACTS

    def start(self, seats: int, options: Options, chance: Chance) -> tuple[State, list[Event]]:
        log, zeros = Log(0), (0,) * seats
        undealt = State(options["deals"], options["ante"], options["special_hands"], zeros, zeros)
        return deals.carry_on(undealt, chance, log), log.events

    def to_move(self, state: State) -> tuple[Seat, ...]:
        return () if state.mover is None else (state.mover,)

    def legal(self, state: State, seat: Seat) -> list[Action]:
        if state.mover is None or seat != state.mover:
            return []
        if state.discard_due:
            return [{"type": "discard", "cards": cards} for cards in sets_of_one_rank(state.hands[seat])]
        if not state.discards:
            return [{"type": "draw"}]
        _, (laid, *_) = state.discards[-1]
        flows = sets_of_one_rank(card for card in state.hands[seat] if card[0] == laid[0])
        return [{"type": "draw"}, *({"type": "flow", "cards": cards} for cards in flows), {"type": "call"}]

    def canonical(self, action: Action) -> Action:
        cards = action.get("cards")
        is_set = isinstance(cards, list) and len(cards) <= len(SUITS)
        if is_set and all(isinstance(card, str) and card in POSITION for card in action["cards"]):
            return {**action, "cards": list(in_order(action["cards"]))}
        return action

    def apply(self, state: State, seat: Seat, action: Action, chance: Chance) -> tuple[State, list[Event]]:
        log = Log(state.round)
        if action["type"] == "draw":
            state = deals.draw(state, seat, log)
        elif action["type"] == "call":
            state = deals.call(state, seat, log)
        else:
            state = deals.lay(state, seat, action, log)
        return deals.carry_on(state, chance, log), log.events

    def view(self, state: State, seat: Seat | None) -> KaengView:
        return {
            "round": state.round,
            "deals": state.deals,
            "ante": state.ante,
            "special_hands": state.special_hands,
            "starter": state.starter,
            "mover": state.mover,
            "discard_due": state.discard_due,
            "scores": list(state.scores),
            "pot": 0 if state.mover is None else state.pot,
            "hand_sizes": [len(hand) for hand in state.hands],
            "stock": len(state.stock),
            "discards": [{"seat": layer, "cards": list(cards)} for layer, cards in state.discards],
            "hand": [] if seat is None else list(state.hands[seat]),
            "total": None if seat is None else total(state.hands[seat]),
        }

    def standing(self, state: State) -> Result:
        return state.standing()

    def redeal(self, state: State, seat: Seat | None, random: Random) -> State:
        held = [card for other, hand in enumerate(state.hands) if other != seat for card in hand]
        hidden = sorted((*held, *state.stock))
        random.shuffle(hidden)
        hands = tuple(
            hand if other == seat else in_order(hidden.pop() for _ in hand) for other, hand in enumerate(state.hands)
        )
        return replace(state, hands=hands, stock=tuple(hidden))

    def visits(self, seats: int, options: Options) -> float:
        return 4.8 * int(options["deals"])
