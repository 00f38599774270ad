"""How a deal of Kaeng begins, is played and is settled."""

from msgspec.structs import replace

from games.rules.chance import Chance
from games.rules.contract import Action, Seat
from games.rules.kaeng.cards import DECK, HAND_SIZE, SPECIALS, in_order, special_of, total
from games.rules.kaeng.shapes import Ending, KaengShare
from games.rules.kaeng.state import State
from games.rules.log import Log
from games.rules.seating import order_from, put


def carry_on(state: State, chance: Chance, log: Log) -> State:
    """Start new deals until somebody has a move to make, or the match is over."""
    while state.mover is None and state.round < state.deals:
        state = _deal(state, chance, log)
    if state.mover is None:
        log.announce_end(state.standing())
    return state


def draw(state: State, seat: Seat, log: Log) -> State:
    card, stock = state.stock[0], state.stock[1:]
    log.announce({"type": "drew", "seat": seat, "stock": len(stock)})
    log.whisper(seat, {"type": "drew_card", "seat": seat, "card": card})
    hands = put(state.hands, seat, in_order((*state.hands[seat], card)))
    return replace(state, hands=hands, stock=stock, discard_due=True)


def lay(state: State, seat: Seat, action: Action, log: Log) -> State:
    cards = tuple(action["cards"])
    hand = tuple([card for card in state.hands[seat] if card not in cards])
    how = "flowed" if action["type"] == "flow" else "discarded"
    log.announce({"type": how, "seat": seat, "cards": list(cards), "left": len(hand)})
    state = replace(
        state,
        hands=put(state.hands, seat, hand),
        discards=(*state.discards, (seat, cards)),
        discard_due=False,
        mover=(seat + 1) % len(state.hands),
    )
    if not hand:
        return _settle(state, "knock", [seat], log)
    return state if state.stock else _settle(state, "stock_empty", _lowest(state), log)


def call(state: State, seat: Seat, log: Log) -> State:
    log.announce({"type": "called", "seat": seat})
    lowest = _lowest(state)
    if seat in lowest:
        return _settle(state, "call", [seat], log, caller=seat)
    return _settle(state, "failed_call", lowest, log, caller=seat)


def _deal(state: State, chance: Chance, log: Log) -> State:
    seats, starter = len(state.scores), state.starter
    log.round = state.round + 1
    cards, dealt = chance.shuffle(DECK, log.round, 0), seats * HAND_SIZE
    hands = tuple(in_order(cards[(seat - starter) % seats : dealt : seats]) for seat in range(seats))
    state = replace(state, round=log.round, mover=starter, hands=hands, stock=tuple(cards[dealt:]), discards=())
    log.announce(
        {"type": "round_started", "starter": starter, "ante": state.ante, "pot": state.pot, "stock": len(state.stock)}
    )
    for seat in _playing_order(state):
        log.whisper(seat, {"type": "dealt", "seat": seat, "cards": list(hands[seat])})
    winners = _best_specials(state) if state.special_hands else []
    return _settle(state, "special_hand", winners, log) if winners else state


def _playing_order(state: State) -> tuple[Seat, ...]:
    return order_from(state.starter, len(state.scores))


def _best_specials(state: State) -> list[Seat]:
    kinds = [special_of(hand) for hand in state.hands]
    best = next((kind for kind in SPECIALS if kind in kinds), None)
    return [seat for seat in _playing_order(state) if best and kinds[seat] == best]


def _lowest(state: State) -> list[Seat]:
    totals = [total(hand) for hand in state.hands]
    return [seat for seat in _playing_order(state) if totals[seat] == min(totals)]


def _share(chips: int, seats: list[Seat]) -> list[KaengShare]:
    return [
        {"seat": seat, "chips": chips // len(seats) + (place < chips % len(seats))} for place, seat in enumerate(seats)
    ]


def _show_hands(state: State, reason: Ending, log: Log) -> list[int]:
    totals = [total(hand) for hand in state.hands]
    specials = [special_of(hand) if reason == "special_hand" else None for hand in state.hands]
    log.announce({"type": "showdown", "hands": list(map(list, state.hands)), "totals": totals, "specials": specials})
    return totals


def _settle(state: State, reason: Ending, winners: list[Seat], log: Log, caller: Seat | None = None) -> State:
    totals = _show_hands(state, reason, log)
    lower = [seat for seat in _playing_order(state) if caller is not None and totals[seat] < totals[caller]]
    pot_shares, penalty_shares = _share(state.pot, winners), _share(state.pot, lower)
    changes = [-state.ante - (state.pot if lower and seat == caller else 0) for seat in range(len(totals))]
    for share in (*pot_shares, *penalty_shares):
        changes[share["seat"]] += share["chips"]
    scores = [score + change for score, change in zip(state.scores, changes, strict=True)]
    log.announce(
        {"type": "round_ended", "reason": reason, "caller": caller, "winners": winners, "pot": state.pot}
        | {"pot_shares": pot_shares, "penalty_shares": penalty_shares, "changes": changes, "scores": scores}
    )
    pots_taken = tuple(count + (seat in winners) for seat, count in enumerate(state.pots_taken))
    starter = winners[0] if state.round < state.deals else state.starter
    return replace(state, scores=tuple(scores), pots_taken=pots_taken, starter=starter, mover=None)
