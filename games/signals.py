"""How matches tell the apps above them. Each is sent inside the transaction, while matches are locked.

So a receiver only notes work, by inserting rows, and hints its job. It must not wait for a lock.
"""

from datetime import datetime
from typing import NamedTuple

from django.dispatch import Signal


class OpenedTurn(NamedTuple):
    match_id: str
    player_id: int
    turn: int
    deadline: datetime


# match_ids: list[str], now: datetime. They finished, were voided or were ruled on; it may come twice for one change.
results_changed = Signal()

# turns: list[OpenedTurn], now: datetime. A person's clock has started. Not sent for bots.
turns_opened = Signal()

# match: Match, players: list[User], now: datetime.
invited = Signal()

# match: Match, now: datetime. Somebody, now in `match.called_off_by`, called off a waiting table.
called_off = Signal()

# lost: timedelta, now: datetime. The site was down; clocks and limits of matches have been given the time back.
# `lost` is negative if the system clock was set back, and they were moved back with it.
outage_ended = Signal()

# match_ids: list[str]. A receiver returns {match id: the name of its event}. Unlike the rest, it is sent by pages.
event_names_requested = Signal()

# tournament_id: str, viewer: User or a visitor. A receiver returns a query for the ids of that event's matches, which
# is empty if the viewer may not see the event. It too is sent by pages.
event_matches_requested = Signal()

# match_id: str. Its ranks are about to be set by a ruling. A receiver may forbid that by raising a Refusal.
ranks_proposed = Signal()
