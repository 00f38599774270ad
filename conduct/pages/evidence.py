"""Matches as staff see them in a case: only what anyone may know, and never a card or a move."""

from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from accounts import blocks
from accounts.models import User
from conduct.models import Case
from games.boards import game_name
from games.models import Match, Seat, Status

MOST_SHOWN = 100


class Exhibit(NamedTuple):
    match: Match
    game: str
    seats: list[Seat]
    shows_result: bool


def exhibits(matches: QuerySet[Match]) -> list[Exhibit]:
    """Latest first. A match that is live or sealed shows only who sits at it."""
    latest = list(matches.order_by("-started_at", "pk").prefetch_related("seats__player")[:MOST_SHOWN])
    sealed = set(Match.objects.sealed().filter(pk__in=[match.pk for match in latest]).values_list("pk", flat=True))
    found = []
    for match in latest:
        shows_result = match.is_over and match.pk not in sealed
        seats = list(match.seats.all())
        if shows_result:
            seats.sort(key=lambda seat: seat.rank or 0)
        found.append(Exhibit(match, game_name(match.game), seats, shows_result))
    return found


def may_name_hidden_cards(reader: User) -> Exists:
    """For a query of cases: whether the reader still plays in one of its matches, or one is sealed."""
    own_seats = Seat.objects.filter(player__in=blocks.with_bots(reader), match__status=Status.PLAYING)
    evidence = Case.matches.through.objects.filter(case=OuterRef("pk"))
    in_play = evidence.filter(match__in=own_seats.values("match"))
    sealed = evidence.filter(match__in=Match.objects.sealed())
    return Exists(in_play | sealed)
