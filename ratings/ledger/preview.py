"""Who would move, and by how much. A preview makes the real change, reads the results, and takes the change back."""

from collections.abc import Callable
from dataclasses import dataclass

from django.db import transaction

from foundation.db.batches import rare_garbage_collection
from ratings.engine.calibration import START
from ratings.ledger.players import Name, names_of
from ratings.ledger.replay import Replay, entries_of, stored_links
from ratings.ledger.writing import lock_ledgers
from ratings.models import Rating, Result

SMALLEST_SHOWN = 0.05
MOST_SHOWN = 50


@dataclass(frozen=True)
class Movement:
    player: Name
    before: float | None  # None: not rated
    after: float | None

    @property
    def points(self) -> float:
        return (START if self.after is None else self.after) - (START if self.before is None else self.before)


@dataclass(frozen=True)
class Preview:
    largest: list[Movement]
    count: int  # of all who move

    @property
    def not_shown(self) -> int:
        return self.count - len(self.largest)


@rare_garbage_collection()
def preview(game: str, change: Callable[[], object]) -> Preview:
    with transaction.atomic():
        lock_ledgers()
        before = dict(Rating.objects.filter(ledger=game).values_list("player", "rating"))
        change()
        entries, replay = entries_of(Result.objects.filter(ledger=game)), Replay(stored_links())
        seated = {replay.links.get(player, player) for entry in entries for player in entry.players}
        newcomers = names_of(seated - before.keys())  # some of these exist only until the rollback
        transaction.set_rollback(True)
    after = replay.final_ratings(entries)
    moved = _furthest_first(before, after)
    largest = moved[:MOST_SHOWN]
    names = names_of(before.keys() & largest) | newcomers
    return Preview([Movement(names[player], before.get(player), after.get(player)) for player in largest], len(moved))


def _furthest_first(before: dict[int, float], after: dict[int, float]) -> list[int]:
    """Those who visibly move, or who join or leave the ratings."""
    distances = {player: abs(after.get(player, START) - before.get(player, START)) for player in before | after}
    moved = [p for p, distance in distances.items() if distance >= SMALLEST_SHOWN or (p in before) != (p in after)]
    return sorted(moved, key=lambda player: -distances[player])
