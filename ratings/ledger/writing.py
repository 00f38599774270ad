"""Writing to a ledger: new results are rated at once, and an amended one marks it for a rebuild."""

from collections.abc import Sequence
from datetime import UTC, datetime

from django.db import transaction
from django.db.models import Max

from foundation.db.locks import take_lock, try_lock
from foundation.jobs.hints import hint
from ratings.ledger import storage
from ratings.ledger.replay import Entry
from ratings.models import Ledger, Result

REBUILD = "ratings.rebuild"
LOCK = "ratings"
DAWN = datetime(1, 1, 2, tzinfo=UTC)


def lock_ledgers() -> None:
    """One lock for every game, since imported names and their links are shared among them."""
    take_lock(LOCK)


def try_to_lock_ledgers() -> bool:
    return try_lock(LOCK)


def locked_ledger(game: str) -> Ledger:
    lock_ledgers()
    return Ledger.objects.get_or_create(game=game)[0]


def append(ledger: Ledger, results: Sequence[Result]) -> None:
    """Save and rate new results. One that ended before the ledger's last gets that one's time, to keep the order."""
    latest = ledger.results.aggregate(at=Max("played_at"))["at"] or DAWN
    for result in results:
        latest = result.played_at = max(result.played_at, latest)
    entries = [entry_of(result) for result in Result.objects.bulk_create(results)]
    replay = storage.resume(ledger, entries)
    lines = [line for _, added in replay.run(entries) for line in added]
    storage.mark_over_limit(replay.over_limit, over=True)
    is_recalibration = replay.population.calibration.published != ledger.setting
    if is_recalibration and storage.has_many_ratings(ledger):
        # A rebuild moves everyone without holding the lock. One that is under way takes in these results too.
        if ledger.stale_since is None:
            mark_stale(ledger, entries[0].played_at)
        return
    storage.save_lines(ledger, lines)
    storage.replace_ratings(ledger, replay.population, {line.player_id for line in lines})
    storage.save_progress(ledger, replay)


def entry_of(result: Result) -> Entry:
    return Entry._make(getattr(result, name) for name in Entry._fields)


def mark_stale(ledger: Ledger, since: datetime = DAWN) -> None:
    ledger.stale_since = min(since, ledger.stale_since or since)
    ledger.amendments += 1
    ledger.save(update_fields=["stale_since", "amendments"])
    hint(REBUILD)


def amend(ledger: Ledger, result: Result, ranks: Sequence[int], exclusion: str) -> None:
    if (result.ranks, result.exclusion) != (list(ranks), exclusion):
        result.ranks, result.exclusion = list(ranks), exclusion
        result.save(update_fields=["ranks", "exclusion"])
        mark_stale(ledger, result.played_at)


@transaction.atomic
def request_rebuild(game: str) -> None:
    mark_stale(locked_ledger(game))
