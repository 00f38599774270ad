from datetime import timedelta

from django.utils import timezone

from accounts.players import house_bots
from tests.harness.play import staff
from tournaments.actions import creating
from tournaments.actions.entering import entries
from tournaments.director import starting
from tournaments.log import Intent
from tournaments.policy.plans import TournamentPlan


def open_tournament(players=(), **settings):
    """A short event that takes entries and starts in an hour. Without `players`, a house bot is in it."""
    intent = Intent(staff(), timezone.now())
    plan = {
        "name": "Bot night",
        "game": "wriggle",
        "options": {"target": 10},
        "starts_at": intent.now + timedelta(hours=1),
        "stages": [{"format": "swiss", "table_size": 2, "rounds": 1}],
    }
    tournament = creating.create(TournamentPlan(**plan | settings), intent)
    for player in players or house_bots("easy", 1):
        entries.enter(tournament, intent, player.username)
    return tournament


def start_now(tournament):
    starting.start(tournament, Intent(tournament.organiser, timezone.now()))
