"""Working out a ledger's ratings afresh, while play goes on.

A rebuild saves a new generation of ratings and histories in many short transactions. Nobody reads it until the last
of them points the ledger at it. The old generation is then deleted.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import Q

from foundation.db.batches import batches, rare_garbage_collection
from foundation.db.bulk_writes import delete_gradually, paced
from ratings.ledger import storage
from ratings.ledger.replay import Entry, Replay, entries_of, stored_links, whole_ledger
from ratings.ledger.writing import locked_ledger
from ratings.models import Change, Ledger, Rating, Result

# Is given the items of a stage, their number and the stage's name, and hands the items on.
Progress = Callable[[Iterable[Any], int, str], Iterable[Any]]

LINES_AT_ONCE = 3000
MOST_LATE_RESULTS = 100  # that the last transaction rates


class Outdated(Exception):
    """The ledger was amended, or another rebuild finished first."""


def _unwatched(items: Iterable[Any], total: int, stage: str) -> Iterable[Any]:
    return items


def rebuild_now(game: str, progress: Progress) -> None:
    """Rebuild in this process. The ledger is not marked stale, or a worker would rebuild it too."""
    while not rebuild(game, progress):
        pass


def rebuild_stale() -> bool:
    """Says whether a ledger was amended meanwhile, and needs another go."""
    games = list(Ledger.objects.filter(stale_since__isnull=False).values_list("game", flat=True))
    finished = [rebuild(game) for game in games]
    return not all(finished)


@rare_garbage_collection()
def rebuild(game: str, progress: Progress = _unwatched) -> bool:
    """Replay a ledger from its first result. Says False, having changed nothing, if it was amended meanwhile."""
    draft = begin(game)
    try:
        draft.add(whole_ledger(game), progress)
        while (ledger := draft.publish()) is None:
            draft.add(draft.late_entries(), _unwatched)
    except Outdated:
        _delete(game, Q(generation=draft.generation))
        return False
    # Every other rebuild that has begun must now give way, so this also clears up after one that was killed.
    _delete(game, Q(generation__lte=ledger.last_generation) & ~Q(generation=draft.generation))
    return True


@dataclass
class Draft:
    """A generation that nobody reads yet."""

    game: str
    generation: int
    amendments: int
    replay: Replay
    last_result: int = 0

    def add(self, entries: list[Entry], progress: Progress) -> None:
        """Rate the entries with no lock held, and save the outcome a batch at a time."""
        rated = self.replay.run(progress(entries, len(entries), "Rating"))
        moved: set[int] = set()
        for lines in paced(batches((line for _, added in rated for line in added), LINES_AT_ONCE)):
            moved.update(line.player_id for line in lines)
            with self.locked() as ledger:
                storage.save_lines(ledger, lines)
        for players in paced(batches(progress(sorted(moved), len(moved), "Saving ratings"))):
            with self.locked() as ledger:
                storage.replace_ratings(ledger, self.replay.population, players)
        self.last_result = max((entry.id for entry in entries), default=self.last_result)

    def late_entries(self) -> list[Entry]:
        """The results added since the rebuild began. Ids are given under the lock, so they have the highest."""
        return entries_of(Result.objects.filter(ledger=self.game, pk__gt=self.last_result))

    def publish(self) -> Ledger | None:
        """Gives None if too much has happened meanwhile to catch up with under the lock."""
        marked = set(Result.objects.filter(ledger=self.game, over_limit=True).values_list("pk", flat=True))
        with self.locked() as ledger:
            late = self.late_entries()
            population = self.replay.population
            may_move_many = (
                len(late) >= population.matches_to_review and len(population.skills) > storage.MOST_RATINGS_AT_ONCE
            )
            if len(late) > MOST_LATE_RESULTS or may_move_many:
                return None
            lines = [line for _, added in self.replay.run(late) for line in added]
            storage.save_lines(ledger, lines)
            storage.replace_ratings(ledger, population, {line.player_id for line in lines})
            over_limit, doubtful = set(self.replay.over_limit), {entry.id for entry in late}
            storage.mark_over_limit((marked | doubtful) - over_limit, over=False)
            storage.mark_over_limit(over_limit - marked, over=True)
            ledger.stale_since = None
            ledger.amendments += 1  # so that a slower rebuild of the same ledger gives way
            storage.save_progress(ledger, self.replay)
        return ledger

    @contextmanager
    def locked(self) -> Iterator[Ledger]:
        """The ledger, pointing at this generation. Only `publish` saves it so."""
        with transaction.atomic():
            ledger = locked_ledger(self.game)
            if ledger.amendments != self.amendments:
                raise Outdated
            ledger.generation = self.generation
            yield ledger


def begin(game: str) -> Draft:
    with transaction.atomic():
        ledger = locked_ledger(game)
        ledger.last_generation += 1
        ledger.save(update_fields=["last_generation"])
    return Draft(game, ledger.last_generation, ledger.amendments, Replay(stored_links()))


def _delete(game: str, generations: Q) -> None:
    delete_gradually(Change.all_generations.filter(generations, ledger=game))
    delete_gradually(Rating.all_generations.filter(generations, ledger=game))
