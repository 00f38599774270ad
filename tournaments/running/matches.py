"""A tournament's matches: those that are open, and ending them early. The caller holds the tournament's lock."""

from collections.abc import Iterable
from datetime import datetime

from django.db.models import QuerySet

from accounts.models import User
from games.models import Status as MatchStatus
from games.play import forfeits
from tournaments import access
from tournaments.models import Fixture, RoundStatus, Tournament


def open_fixtures(tournament: Tournament) -> QuerySet[Fixture]:
    running = Fixture.objects.filter(round__tournament=tournament, round__status=RoundStatus.RUNNING)
    return running.filter(match__status=MatchStatus.PLAYING)


def open_match_ids(tournament: Tournament) -> list[str]:
    return list(open_fixtures(tournament).values_list("pk", flat=True))


def check_not_at_table_with(tournament: Tournament, manager: User, player: User) -> None:
    """Putting out an opponent would decide the organiser's own table."""
    theirs = open_fixtures(tournament).filter(match__seats__player=player).values("match")
    if not access.speaks_for(manager, player):
        access.check_impartial(manager, User.objects.filter(seats__match__in=theirs))


def forfeit_seats(tournament: Tournament, players: Iterable[User], now: datetime) -> None:
    players = list(players)
    seated = open_fixtures(tournament).filter(match__seats__player__in=players)
    if match_ids := list(seated.values_list("pk", flat=True)):
        forfeits.remove_players(players, now, match_ids)
