from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.utils import timezone

from foundation.jobs import due
from games import signals
from games.clocks import outages
from games.models import LiveSeat
from games.play import clock_changes, forfeits
from games.referee import resolving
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
    assert list(banks) == [2700 - outages.LONGEST_GAP] * 2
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


def let_time_pass(clock, seconds):
    for _ in range(seconds // 4):
        clock.shift(4 * SECOND)
        tick()


def time_left(match):
    return seen_by(None, match).deadline - timezone.now()


@pytest.mark.parametrize("jump", [HOUR, -HOUR, -400 * 24 * HOUR])
def test_a_jump_of_the_system_clock_leaves_every_clock_and_limit_the_time_that_it_had(clock, jump):
    ana, ben = bot(), bot()
    match = start("kaeng", [ana, ben], per_turn=20, ends_at=NOON + HOUR)
    tick()
    let_time_pass(clock, 8)

    clock.shift(jump)
    tick()

    assert (time_left(match), seen_by(None, match).clock.ends_at) == (12 * SECOND, NOON + HOUR + jump)
    let_time_pass(clock, 8)
    assert seen_by(None, match).to_move == [0]
    let_time_pass(clock, 4)
    assert (seen_by(None, match).to_move, time_left(match)) == ([1], 20 * SECOND)


@pytest.mark.parametrize("jump", [HOUR, -HOUR, -3 * SECOND])
def test_clocks_that_start_or_resume_before_a_jump_is_noticed_lose_nothing(clock, jump):
    players = [bot(), bot()]
    moved, paused = start("wriggle", players, per_turn=60), start("wriggle", players, per_turn=60)
    tick()
    clock_changes.pause([paused.pk], timezone.now())
    let_time_pass(clock, 20)

    clock.shift(jump)
    dealt = start("wriggle", players, per_turn=60, ends_at=timezone.now() + HOUR)
    clock_changes.resume([paused.pk], timezone.now())
    for player in players:
        move(player, moved)
    tick()

    assert min(time_left(match) for match in (moved, paused, dealt)) >= 60 * SECOND
    assert seen_by(None, dealt).clock.ends_at >= timezone.now() + HOUR


def test_a_sweep_that_began_before_the_clock_was_set_back_judges_nobody_by_the_old_time(clock):
    match = start("kaeng", [bot(), bot()], per_turn=60)
    tick()
    clock.shift(-HOUR)
    tick()

    resolving.resolve_timers(NOON, expired_by=NOON.timestamp())

    assert seen_by(None, match).turn == 1


def test_a_sweep_that_only_waited_for_its_turn_is_no_jump(given_back):
    tick()
    outages.run_clocks_until(NOON - HOUR)
    assert given_back == []


def test_the_earlier_leaver_ranks_lower_although_the_clock_was_set_back_in_between(clock):
    first, second, _stays = players = [bot(), bot(), bot()]
    match = start("kaeng", players)
    tick()

    for leaver in (first, second):
        forfeits.resign(match.pk, leaver, timezone.now())
        resolving.resolve_moves(timezone.now())
        clock.shift(-HOUR)
        tick()
        let_time_pass(clock, 4)

    assert seen_by(None, match).result.ranks == (3, 2, 1)
