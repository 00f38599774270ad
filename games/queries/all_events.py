"""Adds each match's whole history of events to an inbox, for `all_events=1`."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import msgspec

from games.models import LiveStep
from games.queries.schemas import MatchState
from games.rules.contract import Event
from games.rules.position import witnessed

_decode_events = msgspec.json.Decoder(list[Event]).decode


def add_to_inbox(states: Sequence[MatchState]) -> None:
    """Give each match all that the viewer's seat has witnessed in it, with one query."""
    seats = {state.id: state.seat for state in states}
    steps = LiveStep.objects.filter(match_id__in=seats).order_by("version")
    seen: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for match_id, turn, events in steps.values_list("match_id", "turn", "events"):
        seen[match_id] += witnessed(_decode_events(events), seats[match_id], turn)
    for state in states:
        state.events = seen[state.id]
