"""A deal's turns, as the table saw them."""

from collections.abc import Sequence

from msgspec import Struct

from games.bots.kaeng.hands import look_of, rank_of
from games.rules.contract import Fact, Seat
from games.rules.kaeng.cards import HAND_SIZE, VALUE


class Turn(Struct, frozen=True):
    """A call lays nothing."""

    seat: Seat
    drew: bool
    rank: int
    laid: int
    left: int
    offered: int | None  # the rank that it could have flowed; None on the deal's first turn, when it cannot call
    rivals: tuple[int, ...]  # how each of the others looked; see `hands.look_of`


def turns_in(events: Sequence[Fact], seats: int) -> tuple[Turn, ...]:
    looks = [look_of(0, HAND_SIZE, 10)] * seats
    turns_taken, last_value = [0] * seats, [0] * seats
    offered = None
    turns = []
    for event in events:
        if event["type"] not in ("discarded", "flowed", "called"):
            continue
        seat = event["seat"]
        rivals = (*looks[:seat], *looks[seat + 1 :])
        if event["type"] == "called":
            turns.append(Turn(seat, False, 0, 0, 0, offered, rivals))
            break
        cards, left = event["cards"], event["left"]
        rank, value = rank_of(cards[0]), VALUE[cards[0]]
        turns.append(Turn(seat, event["type"] == "discarded", rank, len(cards), left, offered, rivals))
        turns_taken[seat] += 1
        looks[seat] = look_of(turns_taken[seat], left, max(last_value[seat], value))
        last_value[seat], offered = value, rank
    return tuple(turns)
