"""How many more entrants a tournament has room for."""

from tournaments.models import Tournament
from tournaments.models.events import MOST_ENTRANTS


def room_in(tournament: Tournament) -> int:
    entered = tournament.entries.entered().count()
    return max(0, (tournament.capacity or MOST_ENTRANTS) - entered)
