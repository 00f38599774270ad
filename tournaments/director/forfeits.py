"""Forfeiting the seats of a player who leaves or is put out. The caller holds the tournament's lock."""

from collections.abc import Iterable
from datetime import datetime

from accounts.models import User
from games.play import forfeits
from tournaments.models import Tournament
from tournaments.policy import access
from tournaments.queries import open_matches


def check_not_at_table_with(tournament: Tournament, manager: User, player: User) -> None:
    """Putting out an opponent would decide the organiser's own table."""
    theirs = open_matches.open_fixtures(tournament).filter(match__seats__player=player).values("match")
    if not access.speaks_for(manager, player):
        access.check_impartial(manager, User.objects.filter(seats__match__in=theirs))


def forfeit_seats(tournament: Tournament, players: Iterable[User], now: datetime) -> None:
    players = list(players)
    seated = open_matches.open_fixtures(tournament).filter(match__seats__player__in=players)
    if match_ids := list(seated.values_list("pk", flat=True)):
        forfeits.remove_players(players, now, match_ids)
