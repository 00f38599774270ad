"""A match ends: its result goes to its seats, and its live rows shrink into an archive."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime

import msgspec

from foundation.db import sql
from foundation.http import long_poll
from games import signals, topics
from games.models import Archive, Ending, Match, Status
from games.referee import history, store
from games.referee.history import Step
from games.referee.match_in_play import MatchInPlay


def close(matches: Sequence[MatchInPlay], now: datetime) -> None:
    if not matches:
        return
    match_ids = [match.id for match in matches]
    stored_steps = store.steps_of(match_ids)
    archives, seats = [], []
    by_ending = defaultdict(list)
    for match in matches:
        steps = stored_steps[match.id] + [msgspec.json.decode(row.step, type=Step) for row in match.new_steps]
        archives.append(_archive(match, steps))
        seats += _results(match, steps)
        by_ending[match.ending].append(match.id)
    Archive.objects.bulk_create(archives)
    sql.update("games_seat", seats)
    for ending, ended in by_ending.items():
        Match.objects.filter(pk__in=ended).update(status=Status.FINISHED, ending=ending, finished_at=now)
    store.remove(match_ids)
    signals.results_changed.send(Match, match_ids=match_ids, now=now)


def call_off(match_ids: list[str], now: datetime) -> None:
    """End matches that were never dealt. Nothing is left to replay, so their seeds go with them."""
    if match_ids:
        Match.objects.filter(pk__in=match_ids).update(status=Status.VOID, ending=Ending.CALLED_OFF, finished_at=now)
        store.remove(match_ids)
        long_poll.wake(map(topics.of_match, match_ids))


def _archive(match: MatchInPlay, steps: list[Step]) -> Archive:
    return Archive(
        match_id=match.id,
        seed=match.row.seed,
        turn=match.position.turn,
        steps=history.pack(steps),
        state=history.freeze(match.position),
    )


def _results(match: MatchInPlay, steps: list[Step]) -> list[sql.Row]:
    result = match.result()
    own_moves = Counter(step.seat for step in steps if step.is_own_move)
    return [
        {
            "id": seat.id,
            "rank": result.ranks[seat.number],
            "score": result.scores[seat.number],
            "tiebreak": result.tiebreaks[seat.number],
            "own_moves": own_moves[seat.number],
        }
        for seat in match.seats
    ]
