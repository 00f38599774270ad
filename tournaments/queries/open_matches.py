"""A tournament's matches that are still in play."""

from django.db.models import QuerySet

from games.models import Status as MatchStatus
from tournaments.models import Fixture, RoundStatus, Tournament


def open_fixtures(tournament: Tournament) -> QuerySet[Fixture]:
    running = Fixture.objects.filter(round__tournament=tournament, round__status=RoundStatus.RUNNING)
    return running.filter(match__status=MatchStatus.PLAYING)


def open_match_ids(tournament: Tournament) -> list[str]:
    return list(open_fixtures(tournament).values_list("pk", flat=True))
