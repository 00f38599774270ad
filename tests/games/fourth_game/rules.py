"""Each seat is dealt a card, and all choose at once to stay or fold. The highest that stays gains 2; others lose 1."""

from typing import Literal, TypedDict

from msgspec import Struct
from msgspec.structs import replace

from games.rules.contract import Game, Option, Result, ranks_of
from games.rules.log import Log, MatchEnded
from games.rules.seating import put

DECK = range(1, 13)


class State(Struct, frozen=True):
    rounds: int
    scores: tuple[int, ...]
    round: int = 0
    cards: tuple[int, ...] = ()
    stays: tuple[bool | None, ...] = ()  # None until the seat has chosen


class HighCardView(TypedDict):
    """`scores` runs by seat. `card` is private."""

    round: int
    scores: list[int]
    card: int | None


class HighCardStay(TypedDict):
    """Stake a point on your card."""

    type: Literal["stay"]


class HighCardFold(TypedDict):
    """Sit out the round."""

    type: Literal["fold"]


class HighCardDealt(TypedDict):
    """Private: your card."""

    type: Literal["dealt"]
    card: int


class HighCardChose(TypedDict):
    """A seat has made its secret choice."""

    type: Literal["chose"]
    seat: int


class HighCardRoundEnded(TypedDict):
    """Who stayed with the highest card, if anyone stayed."""

    type: Literal["round_ended"]
    winner: int | None


class HighCard(Game[State]):
    key = "highcard"
    name = "High Card"
    version = 1
    min_seats = 2
    max_seats = 9
    options = (Option("rounds", 5, 1, 20),)
    short_options = {"rounds": 2}

    state_type = State
    view_type = HighCardView
    action_types = (HighCardStay, HighCardFold)
    fact_types = (HighCardDealt, HighCardChose, HighCardRoundEnded, MatchEnded)

    def start(self, seats, options, chance):
        log = Log(0)
        return _deal(State(options["rounds"], (0,) * seats), chance, log), log.events

    def to_move(self, state):
        return tuple(seat for seat, stays in enumerate(state.stays) if stays is None)

    def legal(self, state, seat):
        return [{"type": "stay"}, {"type": "fold"}] if seat in self.to_move(state) else []

    def apply(self, state, seat, action, chance):
        log = Log(state.round)
        log.announce({"type": "chose", "seat": seat})
        state = replace(state, stays=put(state.stays, seat, action["type"] == "stay"))
        if self.to_move(state):
            return state, log.events
        state = _score(state, log)
        if state.round < state.rounds:
            return _deal(state, chance, log), log.events
        log.announce_end(self.standing(state))
        return state, log.events

    def view(self, state, seat):
        return {"round": state.round, "scores": list(state.scores), "card": None if seat is None else state.cards[seat]}

    def standing(self, state):
        return Result(ranks_of(list(state.scores)), state.scores, (0,) * len(state.scores))

    def redeal(self, state, seat, random):
        unseen = [card for card in DECK if seat is None or card != state.cards[seat]]
        cards = tuple(random.sample(unseen, len(state.cards)))
        stays = tuple(None if stays is None else random.random() < 0.5 for stays in state.stays)
        if seat is not None:
            cards, stays = put(cards, seat, state.cards[seat]), put(stays, seat, state.stays[seat])
        return replace(state, cards=cards, stays=stays)

    def visits(self, seats, options):
        return options["rounds"]


def _deal(state, chance, log):
    log.round, seats = state.round + 1, len(state.scores)
    cards = tuple(chance.shuffle(DECK, log.round, 0)[:seats])
    for seat, card in enumerate(cards):
        log.whisper(seat, {"type": "dealt", "card": card})
    return replace(state, round=log.round, cards=cards, stays=(None,) * seats)


def _score(state, log):
    staying = [seat for seat, stays in enumerate(state.stays) if stays]
    winner = max(staying, key=state.cards.__getitem__, default=None)
    log.announce({"type": "round_ended", "winner": winner})
    gains = [2 if seat == winner else -(seat in staying) for seat in range(len(state.scores))]
    return replace(state, scores=tuple(score + gain for score, gain in zip(state.scores, gains, strict=True)))
