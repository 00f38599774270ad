"""Short ways to set a tournament's scene."""

from contextlib import contextmanager
from datetime import timedelta

import msgspec
import pytest
from django.utils import timezone

from foundation.refusals import Refusal
from games.catalogue import rules_of
from games.play import rulings
from notifications.models import QueuedNotice
from tests.harness.play import person
from tournaments.actions import creating, seasons
from tournaments.director import places, starting, sweep
from tournaments.locking import changing
from tournaments.log import Intent
from tournaments.models import EntryStatus
from tournaments.policy.plans import TournamentPlan
from tournaments.policy.seasons import SeasonPlan
from tournaments.queries import snapshots, standings
from tournaments.queries.open_matches import open_fixtures

DAY = 86_400


def swiss(table_size=2, rounds=3, **settings):
    return {"format": "swiss", "table_size": table_size, "rounds": rounds, **settings}


def at_once(table_size=2, rounds=3, **settings):
    return {"format": "league", "table_size": table_size, "rounds": rounds, "at_once": True, **settings}


def knockout(table_size=2, **settings):
    return {"format": "knockout", "table_size": table_size, **settings}


def duplicate(table_size=2, deals=2, **settings):
    usual = {"format": "duplicate", "table_size": table_size, "matches_per_table": deals}
    return usual | {"rivals": "easy", "round_limit": DAY} | settings


def deals_of(tournament, player):
    """The player's matches in the latest round, in order."""
    fixtures = tournament.rounds.latest_started().fixtures.filter(table__players=[player.pk])
    return [fixture.match for fixture in fixtures.select_related("match")]


def intent(by, reason="For the test.", now=None, key=""):
    return Intent(by, now or timezone.now(), reason, key)


def plan(*stages, game="pets", **settings):
    """Short matches, seeded by order of entry, starting in an hour."""
    usual = {"name": "Friday cup", "starts_at": timezone.now() + timedelta(hours=1), "seeding": "entry"}
    chosen = {"game": game, "stages": list(stages or [swiss()]), "options": dict(rules_of(game).short_options)}
    return msgspec.convert(usual | chosen | settings, TournamentPlan)


def scheduled(*stages, players=0, organiser=None, draft=False, **settings):
    """A tournament that `players` have entered: accounts, or so many new people."""
    tournament = creating.create(plan(*stages, **settings), intent(organiser or person(is_organiser=True)), draft=draft)
    entrants = [person() for _ in range(players)] if isinstance(players, int) else players
    with changing(tournament, now := timezone.now()):
        places.give(tournament, entrants, EntryStatus.ENTERED, now)
    return tournament


def running(*stages, players=4, **settings):
    tournament = scheduled(*stages, players=players, **settings)
    starting.start(tournament, intent(tournament.organiser))
    return tournament


def season(organiser=None, **settings):
    chosen = SeasonPlan(**{"name": "Winter league"} | settings)
    return seasons.create(chosen, intent(organiser or person(is_organiser=True)))


def players_of(tournament):
    """Top seed first."""
    return [entry.player for entry in snapshots.load(tournament).entries.values()]


def open_matches(tournament):
    fixtures = open_fixtures(tournament).order_by("table__number", "number")
    return [fixture.match for fixture in fixtures.select_related("match")]


def seated_at(match):
    return [seat.player for seat in match.seats.select_related("player")]


def direct(tournament, now=None):
    """Let the director do what is due, and bring this copy of the tournament up to date."""
    while sweep.direct_due(now or timezone.now()):
        pass
    tournament.refresh_from_db()


def decide_round(tournament, best_first=None, now=None):
    """End the open matches in this order of merit, by default the seeds', and let the director go on."""
    order = best_first or players_of(tournament)
    for match in open_matches(tournament):
        merits = [order.index(player) for player in seated_at(match)]
        ranks = [sorted(merits).index(merit) + 1 for merit in merits]
        rulings.rule(match.pk, ranks, "Decided for the test.", None, now or timezone.now())
    direct(tournament, now)


def decide_all(tournament, best_first=None):
    while open_matches(tournament):
        decide_round(tournament, best_first)


def table_of(tournament, stage=None):
    """The standings as (account, rank, points)."""
    rows = standings.with_entries(standings.standings_of(tournament, stage))
    return [(entry.player, row.rank, row.points) for row, entry in rows]


@contextmanager
def refused(code):
    with pytest.raises(Refusal) as raised:
        yield raised
    assert raised.value.code == code


def told(template):
    """Who has been sent this notice, once for each time, oldest account first."""
    return [notice.user for notice in QueuedNotice.objects.filter(template=template).order_by("user")]
