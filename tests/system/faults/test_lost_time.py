from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.utils import timezone

from foundation.jobs import due
from games import signals
from games.clocks import outages
from games.models import LiveSeat
from games.tasks import run_clocks
from ratings.models import Notice
from tests.harness.play import bot, move, seen_by, start

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]

NOON = datetime(2027, 3, 1, 12, tzinfo=UTC)
HOUR = timedelta(hours=1)
SECOND = timedelta(seconds=1)


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(NOON, tick=False) as traveller:
        yield traveller


@pytest.fixture
def given_back():
    spans = []

    def note(lost, **_):
        spans.append(lost)

    signals.outage_ended.connect(note)
    yield spans
    signals.outage_ended.disconnect(note)


def tick():
    outages.note_site_is_up(timezone.now())
    run_clocks(timezone.now())


def test_a_move_resolved_before_the_time_is_given_back_is_not_charged_for_the_outage(clock):
    players = [bot(), bot()]
    match = start("wriggle", players, per_turn=60, ends_at=NOON + HOUR)
    tick()
    clock.shift(5 * HOUR)

    for player in players:
        move(player, match)
    tick()

    banks = LiveSeat.objects.filter(match=match).values_list("bank", flat=True)
    assert list(banks) == [1800 - outages.LONGEST_GAP] * 2
    assert seen_by(None, match).deadline == timezone.now() + (60 + outages.LONGEST_GAP) * SECOND


def test_a_slow_giving_back_is_no_new_outage_and_costs_short_clocks_nothing(clock, monkeypatch, given_back):
    hurried, leisurely = (start("pets", [bot(), bot()], per_turn=seconds) for seconds in (5, 86_400))
    tick()
    clock.shift(HOUR)
    shift = outages._shift
    monkeypatch.setattr(outages, "_shift", lambda *arguments: (shift(*arguments), clock.shift(5 * SECOND)))

    for _ in range(3):
        tick()

    assert given_back == [HOUR]
    assert seen_by(None, hurried).deadline == timezone.now() + 5 * SECOND
    assert seen_by(None, leisurely).deadline == NOON + 25 * HOUR


def test_rows_behind_a_slow_one_wait_for_a_run_with_a_fresh_time(monkeypatch):
    match = start("pets", [bot(), bot()])
    Notice.objects.bulk_create([Notice(match=match, wake_at=NOON) for _ in range(3)])
    done = []
    monkeypatch.setattr(due, "monotonic", lambda: 10.0 * len(done))

    assert due.work_through(Notice.objects.all(), done.append, NOON) is True
    assert len(done) == 1
