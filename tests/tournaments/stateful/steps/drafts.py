"""Seeding, and reviewing a round before it is published."""

from tests.tournaments.stateful.steps.choices import someone
from tests.tournaments.stateful.steps.registry import step
from tests.tournaments.stateful.world import present_in


@step(draft=4)
def swap(world):
    draft = world.view.draft
    present = present_in(draft) if draft else []
    pair = world.random.sample(present if len(present) > 1 else world.cast.players, 2)  # one may play deals alone
    was_settled = world.is_settled
    if world.act("swap", players=pair) and was_settled:
        other = dict(zip(pair, reversed(pair), strict=True))
        assert present_in(world.view.draft) == [other.get(name, name) for name in present_in(draft)]


@step(draft=8)
def publish(world):
    draft, was_settled = world.view.draft, world.is_settled
    reply = world.act("publish", round=draft["id"] if draft else None)
    if reply and draft and was_settled:
        started = {one["id"]: one for one in world.view.started_rounds}
        assert present_in(started[draft["id"]]) == present_in(draft), "the round is not the draft that was reviewed"


@step(coming=1, draft=1)
def reseed(world):
    name = someone(world, "entered")
    if world.act("reseed", players=[name]):
        entry = world.view.entries[name]
        assert entry["seed"] == 1 or entry["status"] == "missed"  # late workers may have started it since


@step(coming=0.5, playing=0.5)
def keep_apart(world):
    names = list({someone(world, "entered"): None for _ in range(2)})
    if world.act("keep-apart", players=names, team="club"):
        assert {world.view.entries[name]["team"] for name in names} == {"club"}
