"""Drawing and dealing a large round in short transactions, with the slow work done between them.

Whoever calls for the round stores a `PendingRound`, and comes here after releasing the lock. So does anyone who wants
the lock meanwhile, and the director after a crash. Nobody changes a tournament whose round is half made.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime

from django.db import transaction

from tournaments import locking
from tournaments.director import dealing, drawing, forecasts, lost_time, rounds
from tournaments.models import PendingRound, Tournament
from tournaments.queries import snapshots
from tournaments.queries.snapshots import Snapshot

_pairing = threading.Lock()  # a second thread that wants the same round waits, and finds it remembered


class _Overtaken(Exception):
    """Somebody else has taken a step since the tournament was read."""


def complete(tournament: Tournament, now: datetime) -> None:
    """Any number of threads and processes may call it at once."""
    while True:
        tournament.refresh_from_db()
        pending = PendingRound.objects.filter(tournament=tournament).first()
        if pending is None:
            return
        with suppress(_Overtaken):
            if pending.must_draw:
                _draw(tournament, pending, now)
            elif pending.must_publish:
                _publish(tournament, pending, now)
            else:
                _deal(tournament, pending, now)


def _draw(tournament: Tournament, pending: PendingRound, now: datetime) -> None:
    snapshot = _load(tournament)
    with _pairing:
        drawn = drawing.next_round(snapshot.event)
    with _step(tournament, pending, now):
        pending.must_draw = False
        if rounds.store(snapshot, drawn, now) and pending.must_publish:
            pending.save()
        else:
            pending.delete()
        forecasts.ask(tournament, now)


def _publish(tournament: Tournament, pending: PendingRound, now: datetime) -> None:
    snapshot = _load(tournament)
    draft = snapshot.draft
    assert draft is not None
    others = dealing.other_rounds(snapshot, draft, snapshot.tables[draft.pk])
    stored_before_a_crash = draft.together().count() - 1
    for drawn in others[stored_before_a_crash:]:
        with _step(tournament, pending, now):
            drawing.store_draft(snapshot, drawn, now)
    with _step(tournament, pending, now):
        dealing.open_round(snapshot, draft, others, now, pending.held_up)


def _deal(tournament: Tournament, pending: PendingRound, now: datetime) -> None:
    with _step(tournament, pending, now):
        dealing.deal_next_tables(tournament, tournament.rounds.running()[0], pending, now)


def _load(tournament: Tournament) -> Snapshot:
    snapshot = snapshots.load(tournament)
    _ = snapshot.entries  # now, and not under the lock
    if not Tournament.objects.filter(pk=tournament.pk, version=tournament.version).exists():
        raise _Overtaken
    return snapshot


@contextmanager
def _step(tournament: Tournament, pending: PendingRound, now: datetime) -> Iterator[None]:
    version = tournament.version
    with transaction.atomic():
        locking.lock(tournament)
        if tournament.version != version:
            raise _Overtaken
        with locking.saving(tournament, now):
            _allow_for_outages(tournament, pending, now)
            yield


def _allow_for_outages(tournament: Tournament, pending: PendingRound, now: datetime) -> None:
    """Tables that are dealt after a crash get the same limit and time banks as those dealt before it."""
    lost = lost_time.take_notes(tournament.notes.exclude(lost=0))
    if not lost:
        return
    lost_time.give_back(tournament, lost, now)
    tournament.notes.create()  # the director has yet to look at the rest
    if pending.dealt_at:
        pending.dealt_at += lost
