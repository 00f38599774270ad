"""Taking one random tournament from its creation to its end. The same seed always takes the same steps."""

from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from random import Random

import pytest
import time_machine
from django.conf import settings
from django.core.cache import cache
from django.db import transaction
from django.test import override_settings
from django.test.client import MULTIPART_CONTENT
from django.utils import timezone

from tests.harness import chance
from tests.tournaments.stateful.agreement import check_agreement
from tests.tournaments.stateful.invariants import INVARIANTS
from tests.tournaments.stateful.plans import DAY, some_plan
from tests.tournaments.stateful.steps import playing, registry
from tests.tournaments.stateful.steps.in_person import IN_PERSON, STEPS_IN_PERSON, for_real_cards
from tests.tournaments.stateful.world import World
from tournaments.director import dealing, drawing

MOST_STEPS, STEPS_AFTER_THE_END = 30, 4
MOST_ROUNDS = 40


class Broken(AssertionError):
    pass


def settings_in_long_run(seed):
    """Every fifth event is in person, and every seventh is taken for a large one."""
    settings = {"as_if_large": seed % 7 == 6}
    return settings | IN_PERSON if seed % 5 == 4 else settings


def run_event(cast, seed, *, as_if_large=False, **settings):
    """Gives the world as it ended. `settings` replace the random ones. Nothing stays in the database."""
    with _repeatable(seed) as clock, _rolled_back(), pytest.MonkeyPatch.context() as patch:
        if as_if_large:  # rounds are drawn outside the lock, and dealt a table at a time
            patch.setattr(drawing, "LARGE_FIELD", 0)
            patch.setattr(dealing, "MATCHES_AT_ONCE", 1)
        world = World(cast, Random(seed), clock)
        world.in_person = settings.get("mode") == "in_person"
        try:
            _create(world, settings)
            _meddle(world, world.random.randint(10, MOST_STEPS))
            _bring_to_an_end(world)
            _meddle(world, world.random.randint(0, STEPS_AFTER_THE_END))
            check_agreement(world)
        except Exception as error:
            again = f"python -m benchmarks.random_events --first-seed {seed} --count 1"
            raise Broken("\n".join([*world.story, f"Seed {seed} failed: {error!r}", f"Again: {again}"])) from error
    return world


@contextmanager
def _rolled_back():
    block = transaction.atomic()
    block._from_testcase = True  # as Django marks a test's own, so that the watch on slow work overlooks it
    with block:
        yield
        transaction.set_rollback(True)


@contextmanager
def _repeatable(seed):
    """Stop the clock, and take ids, draws and deals from the seed."""
    cache.clear()
    with (
        pytest.MonkeyPatch.context() as patch,
        override_settings(LIMITS=dict.fromkeys(settings.LIMITS, 0), DEBUG_PROPAGATE_EXCEPTIONS=True),
        time_machine.travel(_noon_tomorrow(), tick=False) as clock,
    ):
        chance.replace_chance(patch)
        chance.seed_chance(f"event {seed}")
        patch.setattr("secrets.token_bytes", Random(f"codes {seed}").randbytes)
        yield clock


def _noon_tomorrow():
    return datetime.now(UTC).replace(hour=12, minute=0, second=0, microsecond=0) + timedelta(days=1)


def _create(world, settings):
    random, plan = world.random, some_plan(world.random, timezone.now()) | settings
    if world.in_person:
        plan["stages"] = [for_real_cards(stage) for stage in plan["stages"]]
    world.story.append(f"The plan: {plan}")
    reply = world.cast.clients["organiser"].post("tournaments/", plan)
    assert reply.status_code == 201, reply.content
    world.id = reply.json()["id"]
    names = random.sample(world.cast.players, random.randint(3, 7))
    world.send("admin", "roster/", {"file": "\n".join(["name", *names])}, content_type=MULTIPART_CONTENT)
    _check(world)


def _meddle(world, count):
    for _ in range(count):
        world.clock.shift(timedelta(seconds=1))
        world.workers_are_late = world.random.random() < 0.1
        moment = registry.moment_of(world.view)
        possible = registry.STEPS | STEPS_IN_PERSON if world.in_person else registry.STEPS
        weights = [by_moment[moment] for by_moment in possible.values()]
        [chosen] = world.random.choices(list(possible), weights)
        chosen(world)
        _check(world)
        if world.random.random() < 0.03:
            check_agreement(world)
        if moment == "over" and world.random.random() < 0.4:
            return


def _check(world):
    for holds in INVARIANTS:
        holds(world)
    world.view.contents()  # the next step may compare with it


def _bring_to_an_end(world):
    """By ordinary means alone. With a limit on every round, time must be enough."""
    world.workers_are_late = False
    world.settle()
    _check(world)
    has_limits = all(stage["round_limit"] for stage in world.view.tournament["stages"])
    is_left_alone = has_limits and world.random.random() < 0.1 and not world.in_person
    for _ in range(3 * MOST_ROUNDS):
        world.clock.shift(timedelta(seconds=1))
        view = world.view
        if view.is_over:
            return
        if view.status == "draft":
            assert world.act("open") or world.act("cancel")
        elif view.is_coming:
            _reach_the_start(world)
        elif is_left_alone:
            world.wait(2 * DAY)
        elif view.tournament["paused"]:
            assert world.act("resume")
        elif view.draft:
            assert world.act("publish")
        elif view.awaits_late_entrants and not view.open_matches:
            world.wait(DAY)
        else:
            playing.finish_the_round(world)
        _check(world)
    raise AssertionError("the tournament never ended")


def _reach_the_start(world):
    if world.view.tournament["check_in"] and world.act("start"):
        return
    starts_at = datetime.fromisoformat(world.view.tournament["starts_at"])
    world.wait(max(0, (starts_at - timezone.now()).total_seconds()))
