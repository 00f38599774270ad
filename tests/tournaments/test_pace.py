from itertools import islice
from math import inf
from random import Random

import pytest
import time_machine

from benchmarks import pace_event
from games.catalogue import OFFERINGS
from tests.harness.events import DAY, at_once, plan
from tournaments.organiser import presets
from tournaments.policy import pace
from tournaments.queries.outlook import outlook_of

HOUR = 3_600


def estimate(per_turn=2 * DAY, limit=inf, bank=inf):
    return pace.estimate(pace.TableTerms(4, 5, False, per_turn, limit, bank), pace.TWICE_A_DAY)


def test_people_come_morning_and_evening_and_skip_one_visit_in_ten():
    visits = list(islice(pace.visit_times(pace.TWICE_A_DAY, Random(1)), 1_800))
    assert {int(visit % DAY // HOUR) for visit in visits} == {7, 8, 18, 19, 20, 21, 22}
    assert visits[-1] / DAY == pytest.approx(1_000, rel=0.03)


def test_the_estimate_blames_the_clock_or_the_limit_whichever_is_short():
    assert estimate().suits
    assert (estimate(4 * HOUR).clock_is_too_short, estimate(4 * HOUR).limit_is_too_short) == (True, False)
    for tight in estimate(bank=DAY), estimate(limit=5 * DAY):
        assert (tight.clock_is_too_short, tight.limit_is_too_short) == (False, True)
    assert estimate(limit=5 * DAY).lengths[-1] == 5 * DAY


def test_rounds_at_once_are_foretold_to_be_shorter_and_to_need_fewer_visits():
    league = at_once(4, 4, round_limit=21 * DAY)
    together, in_turn = (outlook_of(plan(league | {"at_once": value}), 32) for value in (True, False))
    assert together.stages[0].likely_seconds < in_turn.stages[0].likely_seconds / 2
    assert together.visits < in_turn.visits
    assert (in_turn.latest_end - together.latest_end).days == 3 * 21


@pytest.mark.parametrize("game", OFFERINGS)
def test_the_default_preset_is_foretold_to_suit_two_visits_a_day(game):
    daily = pace_event.plan_for(presets.USUAL, game, "UTC")
    look = outlook_of(daily, 32)
    assert (look.warnings, look.attendance in ("once_a_day", "twice_a_day")) == ([], True)
    assert (look.likely_end - daily.starts_at).days < 14


@pytest.mark.slow
@pytest.mark.django_db
def test_the_benchmark_plays_an_event_and_notices_forfeits():
    with time_machine.travel(pace_event.CREATED, tick=False):
        evening = pace_event.plan_for("evening", "wriggle", "UTC")
        outcome = pace_event.Simulation(evening, 4, ["UTC"], 0.5, "seed").run()
    assert (outcome.fewest_tables, outcome.counts["seats"]) == (4, 16)
    assert outcome.counts["seats forfeited"] >= 12
    assert 0 < outcome.days < 2 / 24
