"""Matches as lines in a list: public facts and the viewer's own deadline, in the same few queries however many."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Exists, F, OuterRef, Prefetch, Q, QuerySet

from accounts.models import User
from foundation.text.wording import duration, roughly
from games.boards import presenter_of
from games.boards.presenter import Presenter
from games.clocks import deadlines, misses
from games.models import Ending, LiveSeat, Match, Origin, Seat, Status
from games.queries.match_state import awaited_seats, most_urgent_first
from games.signals import event_names_requested

_URGENT = timedelta(hours=2)


@dataclass(frozen=True)
class Listing:
    match: Match
    presenter: Presenter
    own_seat: Seat | None
    others: list[str]
    open_seats: int
    event: str
    deadline: datetime | None = None  # of the viewer's turn, unless the clock is paused
    time_left: timedelta | None = None
    misses_left: int | None = None

    @property
    def clock(self) -> str:
        return duration(self.match.per_turn)

    @property
    def is_fast(self) -> bool:
        return self.match.per_turn < deadlines.SHORTEST_TURN_WITH_REST

    @property
    def time_left_in_words(self) -> str:
        return "" if self.time_left is None else roughly(max(self.time_left.total_seconds(), 0))

    @property
    def shares_place(self) -> bool:
        ranks = [seat.rank for seat in self.match.seats.all()]
        return self.own_seat is not None and ranks.count(self.own_seat.rank) > 1

    @property
    def is_near_forfeit(self) -> bool:
        return self.misses_left is not None and self.misses_left < misses.MISSES_TO_FORFEIT

    @property
    def is_urgent(self) -> bool:
        return self.time_left is not None and self.time_left < _URGENT


def listings_of(matches: Iterable[Match], viewer_id: int | None) -> list[Listing]:
    """For matches from one of this module's queries, which fetch the seats along."""
    listed = list(matches)
    hosted = [match.pk for match in listed if not match.friendly]
    events = event_names(hosted)
    return [_listing(match, viewer_id, events.get(match.pk, "")) for match in listed]


def event_names(match_ids: list[str]) -> dict[str, str]:
    names: dict[str, str] = {}
    answers: list[Any] = event_names_requested.send(Match, match_ids=match_ids)
    for _receiver, found in answers:
        names.update(found)
    return names


def my_turns(player: User, now: datetime, limit: int) -> list[Listing]:
    """Most urgent first."""
    seats = most_urgent_first(awaited_seats().filter(player=player))
    times = seats.values_list("match_id", "deadline", "match__live__ends_at", "match__live__paused_at")[:limit]
    due = {match_id: None if paused else deadlines.earliest(own, ends_at) for match_id, own, ends_at, paused in times}
    affordable = misses_left(seats.filter(match_id__in=due))
    timed = []
    matches = _matches().in_bulk(due)
    for listing in listings_of([matches[match_id] for match_id in due], player.pk):
        counted = replace(listing, misses_left=affordable.get(listing.match.pk))
        timed.append(_with_deadline(counted, due[listing.match.pk], now))
    return sorted(timed, key=lambda listing: timedelta.max if listing.time_left is None else listing.time_left)


def misses_left(own_seats: QuerySet[LiveSeat]) -> dict[str, int]:
    """By match, where a turn clock runs."""
    found = {}
    on_the_clock = own_seats.exclude(match__per_turn=deadlines.NO_TURN_CLOCK)
    rows = on_the_clock.values_list("match_id", "misses", "match__per_turn", "bank", "clock_started", "deadline")
    for match_id, missed, per_turn, bank, started, deadline in rows:
        running_turn = deadline - started if deadline and started else None
        found[match_id] = misses.left(missed, per_turn, bank, running_turn)
    return found


def invitations(player: User) -> QuerySet[Match]:
    return _matches().filter(status=Status.WAITING, seats__player=player, seats__accepted=False)


def my_live_tables(player: User) -> QuerySet[Match]:
    """In play or waiting for players, other than those that the player has left or has yet to accept."""
    return _matches().filter(live__isnull=False, seats__player=player, seats__accepted=True, seats__forfeit="")


def my_other_tables(player: User) -> QuerySet[Match]:
    """Those that do not wait for the player. Each says whether it `has_my_orders` in force."""
    awaited = awaited_seats().filter(player=player).values("match_id")
    with_orders = LiveSeat.objects.filter(match=OuterRef("pk"), player=player, has_orders=True)
    return my_live_tables(player).exclude(pk__in=awaited).annotate(has_my_orders=Exists(with_orders))


def my_forfeited_tables(player: User) -> QuerySet[Match]:
    """Those that a stand-in is still playing."""
    return _matches().filter(live__isnull=False, seats__player=player, seats__forfeit__gt="")


def my_finished_tables(player: User) -> QuerySet[Match]:
    """Over for this player: played, forfeited, or called off by somebody else after they had taken their seat."""
    played = Q(started_at__isnull=False, finished_at__isnull=False)
    forfeited = Q(seats__forfeit__gt="")
    called_off = Q(ending=Ending.CALLED_OFF, seats__accepted=True) & ~Q(origin=Origin.TOURNAMENT)
    over = _matches().filter(played | forfeited | (called_off & ~Q(called_off_by=player)), seats__player=player)
    return over.prefetch_related("called_off_by").order_by(F("finished_at").desc(nulls_first=True), "pk")


def tables_that_ignore_rest(player: User) -> QuerySet[Match]:
    """The tables that a vacation does not stop: a fast clock, an event that bars rest, or a round's limit."""
    fast = Q(per_turn__lt=deadlines.SHORTEST_TURN_WITH_REST)
    return my_live_tables(player).filter(fast | Q(allows_rest=False) | Q(live__ends_at__isnull=False))


def other_matches_of_table(match_id: str) -> QuerySet[Match]:
    """Those that a friendly table started together with this one."""
    first_id = Match.objects.values_list("first_match", flat=True).get(pk=match_id) or match_id
    return _matches().filter(Q(pk=first_id) | Q(first_match=first_id)).exclude(pk=match_id)


def open_tables() -> QuerySet[Match]:
    """The lobby: listed tables that wait, with a seat that anyone may take."""
    open_seat = Seat.objects.filter(match=OuterRef("pk"), player=None)
    return _matches().filter(Exists(open_seat), live__isnull=False, status=Status.WAITING, listed=True)


def tables_in_play() -> QuerySet[Match]:
    """Those that can be watched, which a shared deal cannot."""
    return _matches().filter(live__isnull=False, status=Status.PLAYING, deal=None)


def _matches() -> QuerySet[Match]:
    seats = Seat.objects.select_related("player").only("match", "number", "rank", "forfeit", "player__username")
    with_seats: Any = Prefetch("seats", seats)
    return Match.objects.prefetch_related(with_seats).order_by("-created_at", "pk")


def _listing(match: Match, viewer_id: int | None, event: str) -> Listing:
    seats = match.seats.all()
    own = next((seat for seat in seats if seat.player and seat.player_id == viewer_id), None)
    others = [seat.player.username for seat in seats if seat.player and seat is not own]
    return Listing(match, presenter_of(match.game), own, others, sum(seat.player is None for seat in seats), event)


def _with_deadline(listing: Listing, due: float | None, now: datetime) -> Listing:
    return (
        listing
        if due is None
        else replace(listing, deadline=deadlines.moment(due), time_left=deadlines.moment(due) - now)
    )
