"""The referee: applies stored moves, plays stand-ins and ends matches, many to a transaction."""

import logging
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime

from django.db import transaction
from django.db.models import F

from accounts.models import Kind
from foundation import failures
from foundation.db import sql
from foundation.http import long_poll
from foundation.jobs.hints import hint
from games import signals, topics
from games.clocks import deadlines, outages
from games.models import Ending, LiveMatch, Match, Seat
from games.referee import closing, store
from games.referee.match_in_play import MatchInPlay
from games.referee.store import Claim, Docket

logger = logging.getLogger(__name__)

BATCH = 400


def resolve_moves(now: datetime) -> bool:
    """See to stored moves and leavers. Says whether more may be waiting."""
    return _resolve(lambda: store.claim_with_moves(now.timestamp(), BATCH), now, None)


def resolve_timers(now: datetime, expired_by: float) -> bool:
    """See to the clocks, limits and invitations that ran out by `expired_by`."""
    return _resolve(lambda: store.claim_with_timers(expired_by, now.timestamp(), BATCH), now, expired_by)


def stop(match_ids: Iterable[str], now: datetime) -> None:
    """End live matches for a ruling, inside its transaction. Moves already acknowledged still count."""
    docket = Docket(store.claim_named(match_ids))
    for sitting in docket.sittings:
        sitting.advance(now.timestamp(), None)
        sitting.ending = sitting.ending or Ending.RULING
    _commit(docket, now)


def try_again(match_ids: list[str]) -> None:
    """Do not wait for the next try of matches that were set aside."""
    LiveMatch.objects.filter(pk__in=match_ids, failures__gt=0).update(retry_at=0)


def announce(sittings: Sequence[MatchInPlay], now: datetime) -> None:
    """Tell all who wait for these matches, once the transaction commits."""
    going = [sitting for sitting in sittings if not sitting.ending]
    awaited = [chair for s in going for chair in s.chairs if chair.turn is not None and chair.left_at is None]
    boards = (topics.of_match(sitting.play.match_id) for sitting in sittings)
    long_poll.wake([*boards, *(topics.of_inbox(chair.player_id) for chair in awaited if chair.kind != Kind.HOUSE)])
    if any(chair.kind == Kind.HOUSE for chair in awaited):
        hint("games.play_house_seats")
    opened = {
        chair.id: signals.OpenedTurn(chair.match_id, chair.player_id, chair.turn, deadlines.moment(chair.deadline))
        for sitting in going
        for chair in sitting.opened
        if chair.kind == Kind.PERSON and chair.turn and chair.deadline and chair.left_at is None
    }
    if opened:
        signals.turns_opened.send(Match, turns=list(opened.values()), now=now)


def _resolve(claim: Callable[[], list[Claim]], now: datetime, expired_by: float | None) -> bool:
    claims: list[Claim] = []
    try:
        with transaction.atomic():
            _advance(claims := claim(), now, expired_by)
    except Exception as error:
        if failures.is_database_down(error) or not claims:
            raise
        for one in claims:
            _resolve_alone(one.play.match_id, now, expired_by)
    # Several seats of one match may have filled the batch.
    return len(claims) >= BATCH // 8


def _resolve_alone(match_id: str, now: datetime, expired_by: float | None) -> None:
    """Find the match that spoiled a batch, and set it aside."""
    try:
        with transaction.atomic():
            _advance(store.claim_named([match_id]), now, expired_by)
    except Exception as error:
        if failures.is_database_down(error):
            raise
        logger.error("Match %s could not be resolved: %s", match_id, failures.describe(error))
        live = LiveMatch.objects.filter(pk=match_id)
        count = min(1 + (live.values_list("failures", flat=True).first() or 0), failures.FLAGGED_AFTER)
        live.update(failures=count, retry_at=now.timestamp() + failures.retry_delay(count))


def _advance(claims: list[Claim], now: datetime, expired_by: float | None) -> None:
    if not claims:
        return
    docket, clock_time = Docket(claims), outages.clock_time(now)
    for sitting in docket.sittings:
        sitting.advance(clock_time, expired_by)
    _commit(docket, now)


def _commit(docket: Docket, now: datetime) -> None:
    sittings = docket.sittings
    if late := [chair.id for sitting in sittings for chair in sitting.timed_out]:
        Seat.objects.filter(pk__in=late).update(timeouts=F("timeouts") + 1)
    sql.update("games_seat", [{"id": chair.id, "forfeit": why} for s in sittings for chair, why in s.forfeits])
    docket.save([sitting for sitting in sittings if not sitting.ending])
    closing.close([sitting for sitting in sittings if sitting.ending], now)
    closing.call_off(docket.undealt, now)
    announce(sittings, now)
