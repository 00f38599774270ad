"""How many more entrants a tournament has room for."""

from tournaments.models import Tournament
from tournaments.policy import plans


def room_in(tournament: Tournament) -> int:
    entered = tournament.entries.entered().count()
    return max(0, (tournament.capacity or plans.MOST_ENTRANTS) - entered)
