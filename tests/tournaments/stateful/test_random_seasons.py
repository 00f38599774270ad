"""Random events that keep joining, leaving, ending and reopening a season."""

import pytest

from tests.tournaments.stateful.running import Broken, run_event
from tests.tournaments.stateful.steps import corrections, leaving, seasons
from tests.tournaments.stateful.test_random_events import PLAIN, take_only
from tests.tournaments.stateful.world import Cast
from tournaments import locking

pytestmark = pytest.mark.django_db


def test_a_season_follows_a_random_event(monkeypatch):
    about_the_season = [seasons.join_or_leave_the_season, seasons.end_or_reopen_the_season]
    take_only(monkeypatch, *about_the_season, corrections.rule_on_a_match, leaving.disqualify)

    assert run_event(Cast(), 2, **PLAIN).story


def test_a_season_that_is_not_told_of_results_is_noticed(monkeypatch):
    take_only(monkeypatch, seasons.join_or_leave_the_season)
    monkeypatch.setattr(locking, "season_changed", lambda season_ids, now: None)

    with pytest.raises(Broken, match="the season's table"):
        run_event(Cast(), 1, **PLAIN)
