"""The referee: applies stored moves and standing orders, plays stand-ins and ends matches, many to a transaction."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime

from django.db import transaction
from django.db.models import F

from accounts.models import Kind
from foundation import failures
from foundation.db import sql
from foundation.db.sqlite.writers import ahead_of_other_writers
from foundation.http import long_poll
from foundation.jobs.hints import hint
from foundation.jobs.retries import try_later_if_it_fails
from games import signals, topics
from games.clocks import deadlines, outages
from games.models import Ending, LiveMatch, Match, Seat
from games.referee import closing, store
from games.referee.match_in_play import MatchInPlay
from games.referee.store import Claim, LockedMatches

BATCH = 400
MOST_STEPS = 2 * BATCH  # in one transaction; stand-ins can add dozens to each match


def resolve_moves(now: datetime) -> bool:
    """Apply stored moves and announce leavers. Says whether more may be waiting."""
    return _resolve(lambda: store.claim_with_moves(now.timestamp(), BATCH), now, None)


def resolve_timers(now: datetime, expired_by: float) -> bool:
    """Judge the clocks, limits and invitations that ran out by `expired_by`. Says whether more may be waiting."""
    return _resolve(lambda: store.claim_with_timers(expired_by, now.timestamp(), BATCH), now, expired_by)


def stop(match_ids: Iterable[str], now: datetime) -> None:
    """End live matches for a ruling, inside its transaction. Moves already acknowledged still count."""
    locked = LockedMatches(store.claim_named(match_ids))
    for match in locked.matches:
        match.advance(now.timestamp(), None)
        match.ending = match.ending or Ending.RULING
    _commit(locked, locked.matches, now)


def try_again(match_ids: list[str]) -> None:
    """Retry these matches now, if they are waiting after a failure."""
    LiveMatch.objects.filter(pk__in=match_ids, failures__gt=0).update(retry_at=0)


def announce(matches: Sequence[MatchInPlay], now: datetime) -> None:
    """Tell all who wait for these matches, once the transaction commits."""
    going_on = [match for match in matches if not match.ending]
    awaited = [seat for match in going_on for seat in match.seats if seat.is_awaited]
    boards = [topics.of_match(match.id) for match in matches]
    inboxes = [topics.of_inbox(seat.player_id) for seat in awaited if seat.kind != Kind.HOUSE]
    long_poll.wake(boards + inboxes)
    if any(seat.kind == Kind.HOUSE for seat in awaited):
        hint("games.play_house_seats")
    if any(seat.due_since for seat in awaited):  # standing orders have more to play
        hint("games.resolve_turns")
    if turns := _turns_opened_for_people(going_on):
        signals.turns_opened.send(Match, turns=turns, now=now)


def _turns_opened_for_people(matches: Sequence[MatchInPlay]) -> list[signals.OpenedTurn]:
    turns = {}  # by seat, whose clock may have started more than once
    for match in matches:
        for seat in match.clocks_started:
            if seat.kind == Kind.PERSON and seat.turn and seat.deadline and seat.left_at is None:
                deadline = deadlines.moment(seat.deadline)
                turns[seat.id] = signals.OpenedTurn(match.id, seat.player_id, seat.turn, deadline)
    return list(turns.values())


def _resolve(claim_due: Callable[[], list[Claim]], now: datetime, expired_by: float | None) -> bool:
    claims: list[Claim] = []
    finished = True
    try:
        with ahead_of_other_writers(), transaction.atomic():
            claims = claim_due()
            one_by_one = [claim for claim in claims if claim.needs_replay]
            finished = _advance([claim for claim in claims if not claim.needs_replay], now, expired_by)
    except Exception as error:
        if failures.is_database_down(error) or not claims:
            raise
        one_by_one = claims  # to find the match that spoiled the batch
    for claim in one_by_one:
        _resolve_alone(claim, now, expired_by)
    # A full batch of moves may come from few matches, since a table has up to eight seats.
    return not finished or len(claims) >= BATCH // 8


def _resolve_alone(claim: Claim, now: datetime, expired_by: float | None) -> None:
    match_id = claim.row.match_id
    live = LiveMatch.objects.filter(pk=match_id)
    with try_later_if_it_fails(live, now, f"Match {match_id} could not be resolved", column="retry_at"):
        if claim.needs_replay:
            store.rebuild_state(claim)
        with transaction.atomic():
            _advance(store.claim_named([match_id]), now, expired_by)


def _advance(claims: list[Claim], now: datetime, expired_by: float | None) -> bool:
    """Says whether it got through all the matches. The others are left as they were, so they are still due."""
    if not claims:
        return True
    locked = LockedMatches(claims)
    clock_time = outages.clock_time(now)
    if expired_by is not None:
        expired_by = min(expired_by, clock_time)  # the system clock may have been set back since
    advanced, steps = [], 0
    for match in locked.matches:
        match.advance(clock_time, expired_by)
        advanced.append(match)
        steps += len(match.new_steps)
        if steps >= MOST_STEPS:
            break
    _commit(locked, advanced, now)
    return len(advanced) == len(locked.matches)


def _commit(locked: LockedMatches, matches: list[MatchInPlay], now: datetime) -> None:
    late, forfeits = [], []
    for match in matches:
        late += [seat.id for seat in match.timed_out]
        forfeits += [{"id": seat.id, "forfeit": reason} for seat, reason in match.forfeits]
    if late:
        Seat.objects.filter(pk__in=late).update(timeouts=F("timeouts") + 1)
    sql.update("games_seat", forfeits)
    store.save_orders(matches)
    locked.save([match for match in matches if not match.ending])
    closing.close([match for match in matches if match.ending], now)
    closing.call_off(locked.waiting_ids, now)
    announce(matches, now)
