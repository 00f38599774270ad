"""The `match` that an author's bot is given, whether in play or later from a saved record."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct

from games.bots.sight import Sight
from games.rules.contract import Event, Fact, Options, Seat
from games.rules.position import Position, witnessed


class Heading(Struct, frozen=True):
    """What stays the same throughout a match."""

    id: str
    game: str
    options: Options
    names: Sequence[str | None]
    commitment: str
    all_events: bool


class Witnesses:
    """What each seat has seen happen."""

    def __init__(self, heading: Heading) -> None:
        self.heading = heading
        self.seen: list[list[Fact]] = [[] for _ in heading.names]

    def note(self, events: list[Event], turn: int) -> None:
        for seat, seen in enumerate(self.seen):
            seen.extend(witnessed(events, seat, turn))

    def sight(self, table: Position, seat: Seat) -> Sight:
        sight = Sight(seat, len(self.seen), self.heading.options, table.view(seat), table.legal(seat))
        return sight.knowing(self.seen[seat])

    def match(self, table: Position, seat: Seat) -> dict[str, Any]:
        """As the API's inbox would give it to this seat. It is a copy, so a bot may change it."""
        heading, sight = self.heading, self.sight(table, seat)
        match = {
            "id": heading.id,
            "game": heading.game,
            "status": "playing",
            "options": heading.options,
            "seats": [{"name": name} for name in heading.names],
            "seat": seat,
            "turn": table.turn,
            "to_move": table.to_move,
            "deadline": None,
            "commitment": heading.commitment,
            "view": sight.view,
            "legal": sight.legal,
            "events": self.seen[seat] if heading.all_events else sight.events,
            "result": None,
        }
        copy: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(match))
        return copy
