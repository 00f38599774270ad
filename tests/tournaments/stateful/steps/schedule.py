"""A tournament's settings, its start and its cancellation."""

from datetime import datetime, timedelta

from tests.tournaments.stateful.plans import DAY, HOUR, some_stages
from tests.tournaments.stateful.steps.registry import step


@step(coming=3, playing=1)
def edit(world):
    random = world.random
    later = datetime.fromisoformat(world.view.tournament["starts_at"]) + timedelta(seconds=random.choice([HOUR, DAY]))
    name, value = random.choice(
        [
            ("capacity", random.choice([None, 2, 3, 4, 6, 8])),
            ("capacity", random.choice([None, 2, 3, 4, 6, 8])),
            ("review_rounds", not world.view.tournament["review_rounds"]),
            ("late_entry", not world.view.tournament["late_entry"]),
            ("check_in", random.choice([None, HOUR, DAY])),
            ("starts_at", later.isoformat().replace("+00:00", "Z")),
            ("stages", some_stages(random)),
        ]
    )
    if world.send(world.manager(), "", {name: value}, method="patch") is None:
        return
    stored = world.view.tournament[name]
    if name == "stages":
        assert [stage["format"] for stage in stored] == [stage["format"] for stage in value]
    else:
        assert stored == value


@step(coming=1)
def open_for_entries(world):
    if world.act("open"):
        assert world.view.status != "draft"


@step(coming=5)
def start(world):
    if world.act("start"):
        assert not world.view.is_coming


@step(playing=1)
def set_swiss_rounds(world):
    rounds = world.random.randint(1, 4)
    reply = world.act("swiss-rounds", rounds=rounds)
    if reply and reply["act"]:
        stage = reply["act"]["details"]["stage"]
        assert world.view.tournament["stages"][stage - 1]["rounds"] == rounds
        assert all(one["number"] <= rounds for one in world.view.rounds if one["stage"] == stage)


@step(coming=0.04, playing=0.04)
def cancel(world):
    if world.act("cancel"):
        assert world.view.status == "cancelled"
