from importlib import import_module

import pytest
from django.apps import apps

from tests.harness.events import decide_all, intent, knockout, players_of, running, scheduled, table_of
from tests.tournaments.pages.reading import at, read
from tournaments.director import starting
from tournaments.models import Tournament

pytestmark = pytest.mark.django_db

GROUPS = {"format": "league", "table_size": 2, "groups": 2}


def arithmetic_of(tournament, seed):
    return read(at(tournament, "entrant", tournament.entries.get(seed=seed).pk))


@pytest.mark.slow
def test_the_pages_explain_how_groups_are_compared():
    tournament = running(GROUPS, knockout(cut=3), players=7)
    decide_all(tournament)

    rules, fourth = read(at(tournament, "standings")), arithmetic_of(tournament, 4)

    assert "ordered by points per round" in rules
    assert "The cut takes the best of each group" in rules
    assert "A bye that everyone in the group has in turn. It is worth no point." in fourth
    assert "on points per round, 0.67 to 0.5." in fourth


@pytest.mark.slow
def test_an_event_from_before_the_upgrade_keeps_its_scoring_and_says_so():
    started, coming = scheduled(GROUPS, knockout(cut=3), players=7), scheduled(GROUPS)
    Tournament.objects.filter(pk=started.pk).update(started_at=started.created_at)
    import_module("tournaments.migrations.0005_scoring_version").keep_the_scoring_of_started_events(apps, None)
    starting.start(started, intent(started.organiser))
    decide_all(started)

    assert Tournament.objects.get(pk=coming.pk).scoring_version == 2
    assert table_of(started)[2][0] == players_of(started)[3]
    assert "points per round" not in read(at(started, "standings"))
    assert "It is worth 1 point, but is not a win in the tie-breaks." in arithmetic_of(started, 4)
