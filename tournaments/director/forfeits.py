"""Forfeiting the seats of a player who leaves or is put out. The caller holds the tournament's lock."""

from collections.abc import Iterable
from datetime import datetime

from django.db.models import F, Q

from accounts.models import User
from games.play import forfeits
from tournaments.models import RoundStatus, Table, Tournament
from tournaments.policy import access
from tournaments.queries import open_matches


def check_not_at_table_with(tournament: Tournament, manager: User, player: User) -> None:
    """Putting out or replacing an opponent would decide the organiser's own table, be it open or in the draft."""
    if manager.is_superuser or access.speaks_for(manager, player):
        return
    open_fixtures = open_matches.open_fixtures(tournament)
    theirs = open_fixtures.filter(match__seats__player=player).values("match")
    access.check_impartial(manager, User.objects.filter(seats__match__in=theirs))
    own = set(access.own_entries(manager, tournament).values_list("pk", flat=True))
    if not own:
        return
    entry_id = tournament.entries.filter(player=player).values_list("pk", flat=True).first()
    in_draft = Q(round__tournament=tournament, round__status=RoundStatus.DRAFT)
    tables = Table.objects.filter(in_draft | Q(pk__in=open_fixtures.values("table")))
    for seated in tables.values_list("entries", flat=True):
        if entry_id in seated and own.intersection(seated):
            raise access.OwnTable


def forfeit_seats(tournament: Tournament, players: Iterable[User], now: datetime) -> None:
    players = list(players)
    # A house bot may be both an entrant and a rival at other entrants' duplicate tables.
    as_entrant = Q(match__deal=None) | Q(match__seats__number=F("match__deal__in_round__seat"))
    seated = open_matches.open_fixtures(tournament).filter(as_entrant, match__seats__player__in=players)
    if match_ids := list(seated.values_list("pk", flat=True)):
        forfeits.remove_players(players, now, match_ids)
