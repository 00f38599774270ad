"""An expert's reply time must not hint at its hand. The clock is made up: nothing here is timed."""

from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from accounts.players import house_bots as house_players
from games.catalogue import OFFERINGS
from games.models import LiveSeat
from games.play import held_moves, house_bots
from games.referee import resolving
from tests.harness.play import person, seen_by, start

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]


class Worker:
    """A bots' worker whose clock moves only while a bot thinks. It has no `sleep`."""

    def __init__(self, monkeypatch):
        self.began, self.seconds = timezone.now(), 0.0
        self.thought, self.thoughts, self.hints_at = 0.0, 0, []
        for level in "normal", "expert":
            monkeypatch.setitem(OFFERINGS["kaeng"].bots, level, self._think)
        monkeypatch.setattr(house_bots, "time", SimpleNamespace(monotonic=lambda: self.seconds))
        monkeypatch.setattr(house_bots, "hint_later", lambda job, wait: self.hints_at.append(self.seconds + wait))
        monkeypatch.setattr(house_bots, "_pace", held_moves.Pace())

    def _think(self, sight, random):
        self.seconds += self.thought
        self.thoughts += 1
        return sight.legal[0]

    def run_at(self, seconds):
        self.seconds = seconds
        now = self.began + timedelta(seconds=seconds)
        house_bots.play_due(now)
        resolving.resolve_moves(now)


@pytest.fixture
def worker(monkeypatch):
    return Worker(monkeypatch)


def table_with(level):
    """The bot moves first. Gives a function that says what its rival sees."""
    ann = person()
    match = start("kaeng", [*house_players(level, 1), ann])
    return lambda: seen_by(ann, match)


@pytest.mark.parametrize(
    ("usual", "thought", "wait"), [(0.01, 0, 0.05), (0.01, 0.04, 0.05), (0.2, 0, 0.8), (0.2, 0.7, 0.8)]
)
def test_the_experts_reply_time_follows_the_servers_speed_and_not_its_thought(worker, usual, thought, wait):
    house_bots._pace.wait_for(usual)
    rivals_view = table_with("expert")
    before = rivals_view()
    worker.thought = thought

    worker.run_at(0)
    worker.run_at(wait - 0.001)
    assert (rivals_view(), worker.thoughts) == (before, 1)
    assert worker.hints_at == [pytest.approx(wait)]

    worker.run_at(wait + 0.001)
    assert rivals_view().turn == before.turn + 1


def test_a_held_move_is_played_once_and_the_next_turn_gets_a_thought_of_its_own(worker):
    rivals_view = table_with("expert")

    for seconds in range(4):
        worker.run_at(seconds)

    assert (len(rivals_view().view["discards"]), worker.thoughts) == (1, 2)


def test_a_held_move_does_not_wait_for_a_system_clock_that_was_set_back(worker):
    rivals_view = table_with("expert")
    worker.run_at(0)

    worker.run_at(-3600)

    assert rivals_view().view["discard_due"]


def test_the_other_levels_are_not_held_back_even_beside_an_expert(worker):
    with_expert, with_normal = table_with("expert"), table_with("normal")

    worker.run_at(0)

    assert (with_expert().view["discard_due"], with_normal().view["discard_due"]) == (False, True)
    assert LiveSeat.objects.exclude(held_move=None).count() == 1


def test_one_slow_run_does_not_change_the_wait_but_a_slow_server_does():
    pace = held_moves.Pace()
    for seconds in [0.01] * 20 + [0.5]:
        pace.wait_for(seconds)
    assert pace.wait_for(0) == 0.05

    for seconds in [0.1] * 5:
        pace.wait_for(seconds)
    assert pace.wait_for(0) == 0.4


def test_a_new_workers_slow_first_run_is_soon_forgotten():
    pace = held_moves.Pace()

    assert [pace.wait_for(seconds) for seconds in (0.3, 0.01, 0.01)] == [0.4, 1.6, 0.05]
