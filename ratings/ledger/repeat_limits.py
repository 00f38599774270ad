"""Limits on repeats outside tournaments, so that a rating cannot be farmed from friends or from one's own bots."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from hashlib import sha256

from accounts.models import User

WINDOW = timedelta(days=7)
LINE_UP_LIMIT = 20
OWNER_LIMIT = 5
OWNER = "owner:"


def circle_of(players: Sequence[User]) -> str:
    """The key that a friendly table shares with the others that count against the same limit."""
    hands = Counter(player.owner_id or player.pk for player in players)
    if owners := [owner for owner, seats in hands.items() if seats > 1]:
        return f"{OWNER}{min(owners)}"
    # House bots of one level are the same opponent under several names.
    line_up = sorted(player.house_level or str(player.pk) for player in players)
    return sha256(" ".join(line_up).encode()).hexdigest()[:24]


def limit_of(circle: str) -> int:
    return OWNER_LIMIT if circle.startswith(OWNER) else LINE_UP_LIMIT


@dataclass
class Repeats:
    """When each circle's latest counted matches were played."""

    counted: defaultdict[str, list[datetime]] = field(default_factory=lambda: defaultdict(list))

    def admit(self, circle: str, at: datetime) -> bool:
        """Count a match, unless its circle has reached the limit. Matches must come in order."""
        recent = self.counted[circle]
        while recent and recent[0] <= at - WINDOW:
            del recent[0]
        if len(recent) >= limit_of(circle):
            return False
        recent.append(at)
        return True
