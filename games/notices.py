"""What matches tell their players by mail and push.

A notice is queued with only its match's id, and worded just before it leaves, from what spectators may know.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.db.models import Q, QuerySet

from accounts.availability.quiet_hours import Rest
from accounts.models import Kind, User
from foundation.text.phrases import gettext_noop
from games.boards import presenter_of
from games.clocks import deadlines
from games.models import Forfeit, LiveSeat, Match, Origin, Seat, Status
from games.queries.match_state import awaited_seats
from games.setup.friendlies import INVITATION_LASTS
from games.signals import OpenedTurn
from notifications import outbox
from notifications.categories import Category
from notifications.models import QueuedNotice
from notifications.notice_text import Players, Value
from notifications.outbox import Notice

CHECK = "games.match"
NO_REST = Rest(ZoneInfo("UTC"))

SHORTEST_TURN_NOTICED = timedelta(minutes=15)
SHORTEST_TURN_WARNED = timedelta(hours=1)
LONGEST_WARNING = timedelta(hours=12)
SHORTEST_WARNING = timedelta(minutes=5)

YOUR_TURN = gettext_noop("It is your turn in %(game)s with %(others)s. Move by %(deadline)s.")
YOUR_TURN_PAUSED = gettext_noop("It is your turn in %(game)s with %(others)s. The clock is paused.")
DEADLINE_NEAR = gettext_noop("Your time in %(game)s with %(others)s runs out on %(deadline)s.")
INVITED = gettext_noop("%(host)s invites you to play %(game)s. Answer by %(deadline)s.")
TO_CONFIRM = gettext_noop("%(host)s has logged a game of %(game)s with you. Confirm its result by %(deadline)s.")
CALLED_OFF = gettext_noop("%(by)s called off your table of %(game)s.")
WON = gettext_noop("You won %(game)s against %(others)s.")
PLACED = gettext_noop("%(game)s with %(others)s is over. You took place %(rank)d of %(seats)d.")


class Clock(NamedTuple):
    """A person's running clock."""

    match_id: str
    player_id: int
    turn: int
    deadline: datetime
    allowed: timedelta
    is_paused: bool

    def is_near(self, rest: Rest, now: datetime) -> bool:
        """In the last quarter of its time. Quiet hours do not count, so the warning comes before they begin."""
        warning = min(self.allowed / 4, LONGEST_WARNING)
        return not self.is_paused and self.deadline <= replace(rest, away=None).deadline(now, warning)


def note_turns(turns: Sequence[OpenedTurn], now: datetime) -> None:
    slow = [turn for turn in turns if turn.deadline - now >= SHORTEST_TURN_NOTICED]
    notices = [
        (turn.player_id, _notice(_turn_key(turn.match_id, turn.turn), Category.YOUR_TURN, turn.match_id, turn.deadline))
        for turn in slow
    ]
    outbox.queue_each(notices, now)


def note_invitation(match: Match, guests: Sequence[User], now: datetime) -> None:
    notice = _notice(f"invited:{match.pk}", Category.INVITATION, match.pk, now + INVITATION_LASTS)
    outbox.queue(notice, [guest.pk for guest in guests], now)


def note_calling_off(match: Match, now: datetime) -> None:
    waiting = match.seats.filter(accepted=True, player__kind=Kind.PERSON).exclude(player=match.called_off_by)
    notice = _notice(f"over:{match.pk}", Category.MATCH_OVER, match.pk)
    outbox.queue(notice, list(waiting.values_list("player_id", flat=True)), now)


def note_results(match_ids: Sequence[str], now: datetime) -> None:
    """Queue notices for friendly matches that have just finished. A later ruling sends none."""
    ended = Seat.objects.filter(match_id__in=match_ids, match__finished_at=now).exclude(match__origin=Origin.TOURNAMENT)
    people = ended.filter(player__kind=Kind.PERSON).values_list("player_id", "match_id")
    outbox.queue_each([(pk, _notice(f"over:{match}", Category.MATCH_OVER, match)) for pk, match in people], now)


def warn_of_deadlines(now: datetime) -> None:
    """Read from the clocks as they stand, so pauses, extensions and vacations need do nothing."""
    horizon = (now + LONGEST_WARNING).timestamp()
    within = Q(deadline__lte=horizon + 86_400) & (Q(deadline__lte=horizon) | Q(player__quiet_from__isnull=False))
    seats = awaited_seats().filter(within, kind=Kind.PERSON, match__per_turn__gte=SHORTEST_TURN_WARNED.total_seconds())
    rests = _rests(seats)
    # A deadline that has moved is warned of again only once the earlier one has passed.
    earlier = QueuedNotice.objects.filter(
        user__in=seats.values("player_id"), category=Category.DEADLINE_NEAR, deadline__gt=now
    )
    warned = {(pk, key.rpartition(":")[0]) for pk, key in earlier.values_list("user_id", "key")}
    warnings = [
        (clock.player_id, _warning(clock))
        for clock in _clocks(seats)
        if (clock.player_id, _warning_stem(clock)) not in warned
        and clock.deadline - now >= SHORTEST_WARNING
        and clock.is_near(rests.get(clock.player_id, NO_REST), now)
    ]
    outbox.queue_each(warnings, now)


def still_news(notices: Sequence[QueuedNotice], now: datetime) -> Iterator[QueuedNotice]:
    """The notices that are still true, reworded for the match as it is now."""
    match_ids = {notice.about for notice in notices}
    matches = (
        Match.objects.select_related("created_by", "called_off_by").prefetch_related("seats__player").in_bulk(match_ids)
    )
    seats = awaited_seats().filter(match_id__in=match_ids, kind=Kind.PERSON)
    running = {(clock.match_id, clock.player_id): clock for clock in _clocks(seats)}
    rests = _rests(seats)
    for notice in notices:
        match = matches.get(notice.about)
        seat = match and next((seat for seat in match.seats.all() if seat.player_id == notice.user_id), None)
        if not (match and seat and seat.player_id):
            continue
        if clock := running.get((match.pk, seat.player_id)):
            template = _of_clock(notice, clock, rests.get(seat.player_id, NO_REST), now)
            notice.deadline = None if clock.is_paused else clock.deadline
        else:
            template = _of_table(notice, match, seat)
        if template:
            outbox.reword(notice, template, _values(match, seat, notice.deadline), match.get_absolute_url())
            yield notice


def _of_clock(notice: QueuedNotice, clock: Clock, rest: Rest, now: datetime) -> str | None:
    if notice.key == _turn_key(clock.match_id, clock.turn):
        return YOUR_TURN_PAUSED if clock.is_paused else YOUR_TURN
    is_its_warning = notice.key.startswith(f"{_warning_stem(clock)}:")
    return DEADLINE_NEAR if is_its_warning and clock.is_near(rest, now) else None


def _of_table(notice: QueuedNotice, match: Match, seat: Seat) -> str | None:
    if notice.category == Category.INVITATION:
        template = INVITED if match.hosted else TO_CONFIRM
        return template if match.status == Status.WAITING and not seat.accepted else None
    if notice.category == Category.MATCH_OVER and match.called_off_by:
        return CALLED_OFF
    if notice.category != Category.MATCH_OVER or match.status != Status.FINISHED or seat.forfeit == Forfeit.RESIGNED:
        return None
    rivals = [other for other in match.seats.all() if other != seat]
    only_house_bots = all(other.player and other.player.kind == Kind.HOUSE for other in rivals)
    is_practice = only_house_bots and match.origin != Origin.QUEUE
    if is_practice or match.per_turn < SHORTEST_TURN_NOTICED.total_seconds():
        return None
    return WON if seat.rank == 1 and all(other.rank != 1 for other in rivals) else PLACED


def _values(match: Match, seat: Seat, deadline: datetime | None) -> dict[str, Value]:
    seats = match.seats.all()
    return {
        "game": presenter_of(match.game).name,
        "others": Players([other.player.username for other in seats if other.player and other != seat]),
        "host": match.created_by.username if match.created_by else "",
        "by": match.called_off_by.username if match.called_off_by else "",
        "deadline": deadline or "",
        "rank": seat.rank or 0,
        "seats": len(seats),
    }


def _clocks(seats: QuerySet[LiveSeat]) -> Iterator[Clock]:
    own = ("match_id", "player_id", "turn", "clock_started", "deadline")
    rows = seats.exclude(deadline=None).values_list(
        *own, "match__per_turn", "match__live__ends_at", "match__live__paused_at"
    )
    for match_id, player_id, turn, started, deadline, per_turn, ends_at, paused_at in rows:
        ends = min(deadline, ends_at or deadline)
        allowed = timedelta(seconds=min(per_turn, ends - started))
        yield Clock(match_id, player_id, turn, deadlines.moment(ends), allowed, paused_at is not None)


def _rests(seats: QuerySet[LiveSeat]) -> dict[int, Rest]:
    sleepers = User.objects.filter(pk__in=seats.values("player_id")).exclude(quiet_from=None)
    return {user.pk: Rest.of(user) for user in sleepers}


def _notice(key: str, category: Category, match_id: str, deadline: datetime | None = None) -> Notice:
    return Notice(key, category, "", checked_by=CHECK, about=match_id, deadline=deadline)


def _turn_key(match_id: str, turn: int) -> str:
    return f"turn:{match_id}:{turn}"


def _warning_stem(clock: Clock) -> str:
    return f"deadline:{clock.match_id}:{clock.turn}"


def _warning(clock: Clock) -> Notice:
    key = f"{_warning_stem(clock)}:{clock.deadline.timestamp():.0f}"
    return _notice(key, Category.DEADLINE_NEAR, clock.match_id, clock.deadline)
