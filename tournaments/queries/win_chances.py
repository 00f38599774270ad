"""The entrants' chances, as the latest forecast gave them."""

from tournaments import formats
from tournaments.models import Forecast, Status, Tournament


def chances_of(tournament: Tournament) -> dict[int, formats.Chances]:
    """By entry id. Empty unless the tournament is running and a forecast has been made."""
    made = Forecast.objects.filter(tournament=tournament, tournament__status=Status.RUNNING)
    stored = made.values_list("chances", flat=True).first() or {}
    return {int(entry_id): formats.Chances(*pair) for entry_id, pair in stored.items()}
