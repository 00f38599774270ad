"""The full state of a Pets match, hidden cards included, and the small steps that its rules are built from."""

from msgspec import Struct
from msgspec.structs import replace

from games.rules.contract import Result, Seat, ranks_of
from games.rules.log import Log
from games.rules.pets.shapes import Cause, Due
from games.rules.seating import order_from, put


class State(Struct, frozen=True, array_like=True):
    tokens_needed: int
    tokens: tuple[int, ...]
    outlasted: tuple[int, ...]  # knock-outs that each seat has survived
    round: int
    starter: Seat
    mover: Seat
    due: Due | None  # None: the match is over
    hands: tuple[tuple[int, ...], ...]  # ascending, so that old and drawn cards look alike
    played: tuple[tuple[int, ...], ...]
    out: tuple[bool, ...]
    shielded: tuple[bool, ...]
    pile: tuple[int, ...]  # top first
    aside: int | None

    def still_in(self, first: Seat) -> list[Seat]:
        return [seat for seat in order_from(first, len(self.out)) if not self.out[seat]]

    def open_rivals(self) -> list[Seat]:
        """The other seats that the mover's cards can touch."""
        return [seat for seat in self.still_in(0) if seat != self.mover and not self.shielded[seat]]

    def card_of(self, seat: Seat) -> int:
        return self.hands[seat][0]

    def standing(self) -> Result:
        return Result(ranks_of(list(self.tokens)), self.tokens, self.outlasted)


def lay(state: State, seat: Seat, card: int) -> State:
    hand = list(state.hands[seat])
    hand.remove(card)
    played = put(state.played, seat, (*state.played[seat], card))
    return replace(state, hands=put(state.hands, seat, tuple(hand)), played=played)


def draw(state: State, seat: Seat, log: Log, *, forced: bool) -> State:
    source = "pile" if state.pile else "aside"
    if state.pile:
        card, state = state.pile[0], replace(state, pile=state.pile[1:])
    else:
        assert state.aside is not None, "only the last turn of a round can find the pile empty"
        card, state = state.aside, replace(state, aside=None)
    log.announce({"type": "drew", "seat": seat, "source": source, "forced": forced, "pile": len(state.pile)})
    log.whisper(seat, {"type": "drew_card", "seat": seat, "card": card})
    return replace(state, hands=put(state.hands, seat, tuple(sorted((*state.hands[seat], card)))))


def knock_out(state: State, seat: Seat, cause: Cause, log: Log) -> State:
    hand = state.hands[seat]
    log.announce({"type": "knocked_out", "seat": seat, "by": state.mover, "cause": cause, "cards": list(hand)})
    out = put(state.out, seat, True)
    return replace(
        state,
        out=out,
        hands=put(state.hands, seat, ()),
        played=put(state.played, seat, state.played[seat] + hand),
        outlasted=tuple(count + (not gone) for count, gone in zip(state.outlasted, out, strict=True)),
    )
