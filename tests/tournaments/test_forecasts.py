from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from tests.harness.events import intent, players_of, running, swiss
from tournaments import formats
from tournaments.actions import acts
from tournaments.director import forecasts
from tournaments.models import Forecast, Tournament

pytestmark = pytest.mark.django_db


def soon(seconds=10):
    return timezone.now() + timedelta(seconds=seconds)


@pytest.fixture
def during_a_play_out(monkeypatch):
    """Append to it what is to happen meanwhile. One slice is enough for a forecast."""
    hooks, chances = [], formats.chances

    def watched(*arguments):
        while hooks:
            hooks.pop()()
        return chances(*arguments)

    monkeypatch.setattr(formats, "chances", watched)
    monkeypatch.setattr(forecasts, "FEWEST_RUNS", 1)
    monkeypatch.setattr(forecasts, "MOST_RUNS", 1)
    return hooks


def test_a_forecast_is_played_out_in_no_transaction_and_by_one_worker(during_a_play_out):
    running()
    seen, now, tests_own = [], soon(), len(connection.atomic_blocks)
    during_a_play_out.append(lambda: seen.append((len(connection.atomic_blocks), forecasts.work(now))))

    forecasts.work(now)

    assert seen == [(tests_own, False)]
    assert Forecast.objects.values_list("runs", "wake_at").get() == (1, None)


def test_a_change_during_the_play_out_brings_another_forecast(during_a_play_out):
    tournament = running()
    name = players_of(tournament)[0].username
    during_a_play_out.append(lambda: acts.adjust(tournament, intent(tournament.organiser), name, 1))

    forecasts.work(soon())

    assert Forecast.objects.get().wake_at is not None


def test_the_work_of_a_worker_that_died_is_taken_up_again(during_a_play_out):
    def die():
        raise SystemExit

    running()
    during_a_play_out.append(die)
    with pytest.raises(SystemExit):
        forecasts.work(soon())

    forecasts.work(soon() + forecasts.CLAIMED_FOR)

    assert Forecast.objects.get().runs == 1


def test_an_event_that_would_take_long_to_play_out_gets_no_forecast(during_a_play_out):
    running(swiss(8, 200), players=24, game="wriggle")

    forecasts.work(soon())

    assert Forecast.objects.values_list("chances", "wake_at").get() == ({}, None)


def test_a_forecast_shrinks_leads_in_short_matches(during_a_play_out, monkeypatch):
    tournament, strengths, sample_ranks = running(), set(), forecasts.sample_ranks
    Tournament.objects.filter(pk=tournament.pk).update(game="kaeng", options={"deals": 1})
    tournament.entries.update(rating=1000, deviation=0)
    monkeypatch.setattr(forecasts, "sample_ranks", lambda at, random: strengths.update(at) or sample_ranks(at, random))

    forecasts.work(soon())

    assert list(strengths) == [pytest.approx(1000 * 0.2**0.5)]
