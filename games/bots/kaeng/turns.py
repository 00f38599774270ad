"""A deal's turns, as the table saw them."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct

from games.bots.arrays import Array
from games.bots.kaeng.hands import MOST_TURNS, VALUES, rank_of, safety
from games.rules.contract import Fact, Seat
from games.rules.kaeng.cards import HAND_SIZE

Look = tuple[int, int, int]  # of a seat: its turns taken, hand size and ceiling


class Turn(Struct, frozen=True):
    """A call lays nothing."""

    seat: Seat
    drew: bool
    rank: int
    laid: int
    left: int
    offered: int | None  # the rank that it could have flowed; None on the deal's first turn, when it cannot call
    rivals: list[Look]

    def safety(self) -> Array:
        """By total: how safe a call looked."""
        return np.asarray(np.prod([safety()[look] for look in self.rivals], axis=0))


def turns_in(events: Sequence[Fact], seats: int) -> Iterator[Turn]:
    looks: list[Look] = [(0, HAND_SIZE, 10)] * seats
    last_laid, offered = [0] * seats, None
    for event in events:
        if event["type"] not in ("discarded", "flowed", "called"):
            continue
        seat = event["seat"]
        rivals = looks[:seat] + looks[seat + 1 :]
        taken, size, _ = looks[seat]
        if event["type"] == "called":
            yield Turn(seat, False, 0, 0, size, offered, rivals)
            return
        rank = rank_of(event["cards"][0])
        yield Turn(seat, event["type"] == "discarded", rank, len(event["cards"]), event["left"], offered, rivals)
        value = int(VALUES[rank])
        looks[seat] = (min(taken + 1, MOST_TURNS), event["left"], max(last_laid[seat], value))
        last_laid[seat], offered = value, rank
