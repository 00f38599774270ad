"""Working out a ledger's ratings afresh, while play goes on."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain
from typing import IO, Any

import msgspec
from django.db import transaction

from foundation.db.batches import batches, rare_garbage_collection
from foundation.db.bulk_writes import room_for_bulk_writes
from ratings.ledger import storage
from ratings.ledger.replay import ChangeRow, Entry, Replay, entries_of, stored_links
from ratings.ledger.writing import DAWN, locked_ledger
from ratings.models import Change, Ledger

# Is given the items of a stage, their number and the stage's name, and hands the items on.
Progress = Callable[[Iterable[Any], int, str], Iterable[Any]]


def _unwatched(items: Iterable[Any], total: int, stage: str) -> Iterable[Any]:
    return items


def rebuild_now(game: str, progress: Progress) -> None:
    """The ledger is not marked stale, which would set a worker to the same job."""
    while not rebuild(game, progress, since=DAWN):
        pass


def rebuild_stale() -> bool:
    """Says whether a ledger was amended meanwhile, and needs another go."""
    games = list(Ledger.objects.filter(stale_since__isnull=False).values_list("game", flat=True))
    finished = [rebuild(game) for game in games]
    return not all(finished)


@rare_garbage_collection()
def rebuild(game: str, progress: Progress = _unwatched, since: datetime | None = None) -> bool:
    """Replay a stale ledger from its first result. Says False, having changed nothing, if it was amended meanwhile.

    The replay holds no lock, so play goes on. One transaction then swaps in the outcome, so nobody reads half of it.
    """
    seen = Ledger.objects.get_or_create(game=game)[0]
    if (since := since or seen.stale_since) is None:
        return True
    entries, replay = entries_of(seen.results.all()), Replay(stored_links())
    with tempfile.TemporaryFile() as spool:
        sizes = _spool(_lines_since(since, replay, progress(entries, len(entries), "Rating")), spool)
        with room_for_bulk_writes(), transaction.atomic():
            ledger = locked_ledger(game)
            if ledger.amendments != seen.amendments:
                return False
            # Results get their ids under the lock, so those that came meanwhile have the highest.
            newer = ledger.results.filter(pk__gt=max((entry.id for entry in entries), default=0))
            late_lines = list(_lines_since(since, replay, entries_of(newer)))
            lines = chain(_unspool(spool, progress(sizes, len(sizes), "Saving histories")), late_lines)
            _swap_in(ledger, since, replay, lines, progress)
    return True


def _lines_since(since: datetime, replay: Replay, entries: Iterable[Entry]) -> Iterator[ChangeRow]:
    return (line for entry, lines in replay.run(entries) if entry.played_at >= since for line in lines)


def _spool(lines: Iterable[ChangeRow], spool: IO[bytes]) -> list[int]:
    return [spool.write(msgspec.msgpack.encode(batch)) for batch in batches(lines)]


def _unspool(spool: IO[bytes], sizes: Iterable[int]) -> Iterator[Sequence[Any]]:
    spool.seek(0)
    return chain.from_iterable(msgspec.msgpack.decode(spool.read(size)) for size in sizes)


def _swap_in(
    ledger: Ledger, since: datetime, replay: Replay, lines: Iterable[Sequence[Any]], progress: Progress
) -> None:
    Change.objects.filter(result__in=ledger.results.filter(played_at__gte=since)).delete()
    storage.save_lines(ledger, lines)
    ledger.ratings.all().delete()
    players = sorted(replay.pool.skills)
    storage.add_ratings(ledger, replay.pool, progress(players, len(players), "Saving ratings"))
    ledger.results.filter(over_limit=True).update(over_limit=False)
    ledger.stale_since = None
    ledger.amendments += 1  # so that a slower rebuild of the same ledger gives way
    storage.save_progress(ledger, replay)
