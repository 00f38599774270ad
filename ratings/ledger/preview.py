"""Who would move, and by how much, if a proposal were carried out. No lock is taken.

A short ledger is replayed in the request. A worker replays a long one, and the asker comes back for the outcome.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

import msgspec
from django.db.models import Q, Subquery
from django.utils import timezone

from foundation.db.batches import batches, rare_garbage_collection
from foundation.http import long_poll
from foundation.jobs.due import work_through
from foundation.jobs.hints import hint
from ratings.engine.calibration import START
from ratings.ledger.players import Name
from ratings.ledger.proposals import Proposal
from ratings.ledger.replay import Entry, Replay, stored_links, whole_ledger
from ratings.models import Ledger, QueuedPreview, Rating, Result

WORK = "ratings.preview"
FINISHED = "rating-previews"  # the topic that a waiting request listens to

SMALLEST_SHOWN = 0.05
MOST_SHOWN = 50
LONG_LEDGER = 500  # results
MOST_QUEUED = 10
RESULTS_A_STEP = 2000
CLAIMED_FOR = timedelta(minutes=10)
KEPT_FOR = timedelta(hours=1)
# On a busy site matches end all the time, so a preview that had to count the very latest would never be ready.
MAY_LAG = timedelta(minutes=2)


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
    progress: int | None = None  # in percent, until a worker has finished it

    @property
    def not_shown(self) -> int:
        return self.count - len(self.largest)


class Moves(msgspec.Struct):
    """A preview as it is kept: with ids, because names change."""

    largest: list[tuple[int, float | None, float | None]]
    count: int
    last_result: int


def preview(proposal: Proposal) -> Preview:
    room = LONG_LEDGER - len(proposal.imported) - len(proposal.appended)
    if room >= 0 and not Result.objects.filter(ledger=proposal.game)[room:].exists():
        return _named(_work_out(proposal), proposal)
    return _from_a_worker(proposal, timezone.now())


def _from_a_worker(proposal: Proposal, now: datetime) -> Preview:
    ledger = Ledger.objects.get_or_create(game=proposal.game)[0]
    key = f"{ledger.amendments}:{proposal.digest()}"
    queued = QueuedPreview.objects.defer("proposal").filter(key=key).first()
    if queued and queued.finished_at:
        moves = msgspec.msgpack.decode(queued.moves, type=Moves)
        if now - queued.finished_at < MAY_LAG or not ledger.results.filter(pk__gt=moves.last_result).exists():
            return _named(moves, proposal)
        queued.delete()
    elif queued:
        return Preview([], 0, queued.progress)
    if QueuedPreview.objects.filter(finished_at=None).count() < MOST_QUEUED:  # or else when it is next asked for
        packed = msgspec.msgpack.encode(proposal)
        row = QueuedPreview(key=key, amendments=ledger.amendments, proposal=packed, asked_at=now, wake_at=now)
        QueuedPreview.objects.bulk_create([row], ignore_conflicts=True)
        hint(WORK)
    return Preview([], 0, progress=0)


def work_due(now: datetime) -> bool:
    expired = QueuedPreview.objects.filter(asked_at__lt=now - KEPT_FOR)
    if expired.exists():
        expired.delete()
    return work_through(QueuedPreview.objects.all(), lambda key: _finish(key, now), now, limit=1)


def _finish(key: str, now: datetime) -> None:
    """Work out a queued preview. Moving its timer claims it, and makes it due again if this worker dies."""
    row = QueuedPreview.objects.filter(key=key)
    if not row.filter(wake_at__lte=now).update(wake_at=now + CLAIMED_FOR):
        return
    queued = row.get()
    proposal = msgspec.msgpack.decode(queued.proposal, type=Proposal)
    if Ledger.objects.filter(~Q(amendments=queued.amendments), game=proposal.game).exists():
        row.delete()  # nobody can ask for it any more
    else:
        moves = _work_out(proposal, report=lambda percent: row.update(progress=percent))
        row.update(moves=msgspec.msgpack.encode(moves), proposal=b"", finished_at=timezone.now(), wake_at=None)
    long_poll.wake([FINISHED])


@rare_garbage_collection()
def _work_out(proposal: Proposal, report: Callable[[int], object] = lambda percent: None) -> Moves:
    before, last_rated = _ratings_now(proposal.game)
    stored = whole_ledger(proposal.game)
    if last_rated:
        stored = [entry for entry in stored if entry.id <= last_rated]
    replay = Replay(proposal.links_after(stored_links()))
    after = replay.final_ratings(_reporting(proposal.applied_to(stored), report))
    moved = _furthest_first(before, after)
    largest = [(player, before.get(player), after.get(player)) for player in moved[:MOST_SHOWN]]
    return Moves(largest, len(moved), max((entry.id for entry in stored), default=0))


def _ratings_now(game: str) -> tuple[dict[int, float], int | None]:
    """With the ledger's last result. One statement reads both, so no match can end in between."""
    last = Subquery(Result.objects.filter(ledger=game).order_by("-pk").values("pk")[:1])
    rows = list(Rating.objects.filter(ledger=game).values_list("player", "rating", last))
    return {player: rating for player, rating, _ in rows}, rows[0][2] if rows else None


def _reporting(entries: list[Entry], report: Callable[[int], object]) -> Iterator[Entry]:
    for number, batch in enumerate(batches(entries, RESULTS_A_STEP)):
        report(100 * number * RESULTS_A_STEP // len(entries))
        yield from batch


def _furthest_first(before: dict[int, float], after: dict[int, float]) -> list[int]:
    """Those who visibly move, or who join or leave the ratings."""
    distances = {}
    for player in before | after:
        distance = abs(after.get(player, START) - before.get(player, START))
        if distance >= SMALLEST_SHOWN or (player in before) != (player in after):
            distances[player] = distance
    return sorted(distances, key=lambda player: -distances[player])


def _named(moves: Moves, proposal: Proposal) -> Preview:
    names = proposal.names_of([player for player, _, _ in moves.largest])
    return Preview([Movement(names[player], before, after) for player, before, after in moves.largest], moves.count)
