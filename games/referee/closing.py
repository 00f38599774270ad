"""A match ends: its result goes to its seats, and its live rows shrink into an archive."""

from collections import Counter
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


def close(sittings: Sequence[MatchInPlay], now: datetime) -> None:
    if not sittings:
        return
    match_ids = [sitting.play.match_id for sitting in sittings]
    earlier = store.steps_of(match_ids)
    archives, seats = [], []
    for sitting in sittings:
        play, table = sitting.play, sitting.table
        steps = earlier[play.match_id] + [msgspec.json.decode(entry.step, type=Step) for entry in sitting.entries]
        packed, state = history.pack(steps), history.freeze(table)
        archives.append(Archive(match_id=play.match_id, seed=play.seed, turn=table.turn, steps=packed, state=state))
        seats += _results(sitting, steps)
    Archive.objects.bulk_create(archives)
    sql.update("games_seat", seats)
    for ending in {sitting.ending for sitting in sittings}:
        ended = [sitting.play.match_id for sitting in sittings if sitting.ending == ending]
        Match.objects.filter(pk__in=ended).update(status=Status.FINISHED, ending=ending, finished_at=now)
    store.remove(match_ids)
    signals.results_changed.send(Match, match_ids=match_ids, now=now)


def call_off(match_ids: list[str], now: datetime) -> None:
    """End matches that were never dealt. Nothing is left to replay, so their seeds go with them."""
    if match_ids:
        Match.objects.filter(pk__in=match_ids).update(status=Status.VOID, ending=Ending.CALLED_OFF, finished_at=now)
        store.remove(match_ids)
        long_poll.wake(map(topics.of_match, match_ids))


def _results(sitting: MatchInPlay, steps: list[Step]) -> list[sql.Row]:
    result = sitting.result()
    own_moves = Counter(step.seat for step in steps if not step.note)
    return [
        {"id": chair.id, "rank": rank, "score": score, "tiebreak": tiebreak, "own_moves": own_moves[chair.number]}
        for chair, rank, score, tiebreak in zip(
            sitting.chairs, result.ranks, result.scores, result.tiebreaks, strict=True
        )
    ]
