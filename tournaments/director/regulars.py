"""Entering a series' regulars in each new edition, and letting go of those who have stopped coming."""

from collections.abc import Collection
from datetime import datetime

from django.db.models import Exists, F, OuterRef, Q

from accounts.models import User
from foundation.text.phrases import gettext_noop
from games.models import Seat
from games.models import Status as MatchStatus
from notifications.categories import Category
from ratings.queries.current import current_ratings
from tournaments import notices
from tournaments.director import places, rounds
from tournaments.locking import changing
from tournaments.models import Ending, EntryStatus, Regular, Status, Tournament
from tournaments.policy import admission, households
from tournaments.queries import series

MISSES_THAT_END_IT = 2  # in a row; the notices and the pages say so in words
EDITIONS_AT_ONCE = 5

ENTERED = gettext_noop(
    "You enter every edition of “%(event)s”, so you are in the one that starts %(start)s. Withdraw if you cannot come."
)
WAITING = gettext_noop(
    "You enter every edition of “%(event)s”. The one that starts %(start)s is full, so you are on its waiting list."
)
MISSED_ONE = gettext_noop(
    "You did not play in edition %(edition)s of “%(event)s”. If you miss the next too, we will stop entering you."
)
STOPPED_COMING = gettext_noop(
    "You missed two editions of “%(event)s” in a row, so we have stopped entering you. "
    "To play in the one that starts %(start)s, check that you are entered."
)
DISQUALIFIED = gettext_noop(
    "You were disqualified from an edition of “%(event)s”, so we have stopped entering you. "
    "To play in the one that starts %(start)s, check that you are entered."
)
NOT_ADMITTED = gettext_noop("You no longer meet the entry conditions of “%(event)s”, so we have stopped entering you.")


def enter_in(edition: Tournament, now: datetime) -> None:
    """Enter them in an edition that has just been made, longest-standing first, even if entries open later."""
    regulars = Regular.objects.filter(recurrence=edition.recurrence_id, player__is_active=True)
    players = [regular.player for regular in regulars.select_related("player").order_by("since", "pk")]
    if not players:
        return
    admitted = _admitted(edition, players, now)
    _let_go(edition, {player.pk for player in players} - {player.pk for player in admitted}, NOT_ADMITTED, now)
    entries = places.give(edition, admitted, EntryStatus.ENTERED, now)
    for status, template in (EntryStatus.ENTERED, ENTERED), (EntryStatus.WAITING, WAITING):
        _tell(edition, [entry.player_id for entry in entries if entry.status == status], "entered", template, now)


def _admitted(edition: Tournament, players: list[User], now: datetime) -> list[User]:
    """Those who meet the edition's conditions. As on entering by hand, an invitation waives the rating bounds."""
    players = [player for player in players if admission.admits_kind(edition, player)]
    if edition.invitation_only:
        invited = set(edition.entries.values_list("player", flat=True))
        players = [player for player in players if player.pk in invited]
    elif edition.min_rating is not None or edition.max_rating is not None:
        ratings = current_ratings(edition.game, [player.pk for player in players], now)
        players = [player for player in players if _is_within_bounds(edition, round(ratings[player.pk].rating))]
    if edition.has_duplicate_stage:
        first_of_household: dict[int, User] = {}
        for player in players:
            first_of_household.setdefault(households.head_of(player), player)
        players = list(first_of_household.values())
    return players


def _is_within_bounds(edition: Tournament, rating: int) -> bool:
    if edition.min_rating is not None and rating < edition.min_rating:
        return False
    return edition.max_rating is None or rating <= edition.max_rating


def review_due(now: datetime) -> bool:
    """Note who came to the editions that have ended, in their order. Says whether more may be due."""
    awaiting = Regular.objects.filter(recurrence=OuterRef("recurrence"), edition=OuterRef("edition"))
    ended = Tournament.objects.filter(Exists(awaiting), recurrence__isnull=False, finished_at__isnull=False)
    due = list(ended.order_by("finished_at")[:EDITIONS_AT_ONCE])
    for edition in due:
        _review(edition, now)
    return bool(due)


def _review(ended: Tournament, now: datetime) -> None:
    assert ended.recurrence_id is not None
    assert ended.edition is not None
    latest = series.latest_edition(ended.recurrence_id)
    with changing(latest, now):
        if latest.later_editions().exists():  # it has just started, so the next run takes the new one's lock
            return
        if not latest.is_coming:  # the series is over
            Regular.objects.filter(recurrence=ended.recurrence_id).delete()
            return
        regulars = Regular.objects.filter(recurrence=ended.recurrence_id, edition=ended.edition)
        came, excused = _attendance(ended, set(regulars.values_list("player", flat=True)))
        regulars.filter(player__in=came).update(missed=0)
        absent = regulars.exclude(player__in=came | excused)
        absent.update(missed=F("missed") + 1)

        put_out = ended.entries.filter(status=EntryStatus.DISQUALIFIED).values("player")
        _let_go(latest, list(regulars.filter(player__in=put_out).values_list("player", flat=True)), DISQUALIFIED, now)
        gone = absent.filter(missed__gte=MISSES_THAT_END_IT).values_list("player", flat=True)
        _let_go(latest, list(gone), STOPPED_COMING, now)
        warned = list(absent.values_list("player", flat=True))
        _tell(latest, warned, f"missed:{ended.edition}", MISSED_ONE, now, edition=ended.edition)
        regulars.update(edition=F("edition") + 1)


def _attendance(ended: Tournament, player_ids: set[int]) -> tuple[set[int], set[int]]:
    """Those of these players who came, and those who had no chance to."""
    if ended.ending == Ending.NO_CHECK_IN:
        return set(ended.entries.exclude(checked_in_at=None).values_list("player", flat=True)), set()
    if ended.status == Status.CANCELLED:
        return set(), player_ids
    seats = Seat.objects.filter(match__fixture__round__tournament=ended)
    # With real cards no moves are counted, and a short match may end before a player's first turn.
    saw_it_through = Q(match__status=MatchStatus.FINISHED, forfeit="", timeouts=0)
    came = set(seats.filter(Q(own_moves__gt=0) | saw_it_through).values_list("player", flat=True))
    unseated = ended.entries.holding().exclude(player__in=seats.values("player"))
    if ended.check_in:
        unseated = unseated.exclude(checked_in_at=None)
    return came & player_ids, set(unseated.values_list("player", flat=True))


def _let_go(coming: Tournament, player_ids: Collection[int], template: str, now: datetime) -> None:
    """They lose the place made for them in the coming edition, unless they have checked in or entered again."""
    if not player_ids:
        return
    _tell(coming, player_ids, "stopped", template, now)
    Regular.objects.filter(recurrence=coming.recurrence_id, player__in=player_ids).delete()
    untouched = coming.entries.holding().filter(player__in=player_ids, entered_at=coming.created_at, checked_in_at=None)
    if untouched.update(status=EntryStatus.WITHDRAWN):
        places.promote(coming, now)
        rounds.after_change(coming, now)


def _tell(
    coming: Tournament, player_ids: Collection[int], occasion: str, template: str, now: datetime, **values: int
) -> None:
    news = notices.notice(coming, f"regular:{occasion}", Category.EVENT_NEWS, template, **values)
    notices.tell(coming, news, player_ids, now)
