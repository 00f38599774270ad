"""Passing time, extensions and pauses."""

from datetime import datetime, timedelta

from tests.tournaments.stateful.plans import DAY, HOUR
from tests.tournaments.stateful.steps.registry import SELDOM, step


@step(coming=1, playing=1.5, over=0.3)
def let_time_pass(world):
    world.wait(world.random.choice([600, HOUR + 1, HOUR + 1, DAY // 3, DAY + 1]))


def ends_at(view):
    limit = view.started_rounds[-1]["ends_at"] if view.started_rounds else None
    return datetime.fromisoformat(limit) if limit else None


@step(playing=1, draft=SELDOM)
def extend(world):
    limit, was_settled = ends_at(world.view), world.is_settled
    if reply := world.act("extend", seconds=HOUR):
        assert reply["act"]
        assert limit is None or not was_settled or ends_at(world.view) == limit + timedelta(hours=1)


def is_paused(world, match):
    if match and world.in_person:  # the match has no clock
        return any(one["match"] == match and one["paused_at"] for one in world.get("holdups/")["matches"])
    return world.get(f"/api/v1/matches/{match}/")["clock"]["paused"] if match else world.view.tournament["paused"]


def a_table_or_all(world):
    return world.random.choice(["", world.random.choice(world.view.open_matches or [""])])


@step(playing=1)
def pause(world):
    match = a_table_or_all(world)
    if world.act("pause", match=match) and match in ("", *world.view.open_matches) and not world.view.is_over:
        assert is_paused(world, match)


@step(playing=1.5)
def resume(world):
    match = a_table_or_all(world)
    if world.act("resume", match=match):
        assert not is_paused(world, match) or (match and world.view.tournament["paused"])
