"""On a made-up clock: nothing here is timed."""

from types import SimpleNamespace

import pytest
from django.utils import timezone

from accounts.players import house_bots as house_players
from games.catalogue import OFFERINGS
from games.play import house_bots, moves
from tests.harness.play import person, start

pytestmark = pytest.mark.django_db


def reply_time(monkeypatch, level, thought):
    clock, sent_at = [0.0], []

    def think(sight, random):
        clock.append(thought)
        return sight.legal[0]

    monkeypatch.setitem(OFFERINGS["kaeng"].bots, level, think)
    monkeypatch.setattr(house_bots, "time", SimpleNamespace(monotonic=lambda: sum(clock), sleep=clock.append))
    monkeypatch.setattr(moves, "submit_moves", lambda batch, now: sent_at.append(sum(clock)))
    start("kaeng", [*house_players(level, 1), person()])
    house_bots.play_due(timezone.now())
    return sent_at


@pytest.mark.parametrize("thought", [0, 0.03])
def test_the_expert_replies_after_the_same_time_however_long_it_thought(monkeypatch, thought):
    assert reply_time(monkeypatch, "expert", thought) == [pytest.approx(house_bots.RUN_SECONDS)]


def test_the_other_levels_are_not_held_back(monkeypatch):
    assert reply_time(monkeypatch, "normal", 0.001) == [0.001]
