"""Adjusting points, and undoing an act."""

from tests.tournaments.stateful.steps.choices import someone
from tests.tournaments.stateful.steps.registry import step


def adjustment_of(world, name, stage):
    rows = world.get_list(f"standings/?stage={stage}")
    return next(row["adjustment"] for row in rows if row["player"] == name)


@step(playing=1.5, over=1)
def adjust(world):
    name, points = someone(world, "entered"), world.random.choice([-2, -0.5, 1])
    before = next((row for row in world.view.standings if row["player"] == name), None)
    if reply := world.act("adjust", player=name, points=points):
        assert adjustment_of(world, name, reply["act"]["details"]["stage"]) == before["adjustment"] + points


@step(playing=1, over=0.5)
def undo(world):
    log = world.get_list("log/")
    act = world.random.choice([act for act in log if act["kind"] in ("adjust", "extend")] or log)
    if world.act("undo", act=act["id"]):
        assert next(line["undone_at"] for line in world.get_list("log/") if line["id"] == act["id"])
