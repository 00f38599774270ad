"""Putting one player in another's place."""

from tests.tournaments.stateful.invariants import misses_before
from tests.tournaments.stateful.plans import STAGE_KINDS
from tests.tournaments.stateful.steps.choices import someone
from tests.tournaments.stateful.steps.registry import step


@step(playing=1)
def invite_a_substitute(world):
    name = someone(world, None)
    if not world.act("invite-substitute", player=name):
        return
    assert world.view.status_of(name) in ("invited", "waiting")
    if name in world.cast.players and world.send(name, "entries/"):
        assert world.view.status_of(name) == "waiting", "a substitute joined as an extra player"


@step(coming=0.5, playing=2)
def substitute(world):
    leaving = someone(world, "entered", "withdrawn", "disqualified")
    joining = "house:easy" if world.random.random() < 0.2 else someone(world, "waiting", None)
    seed = world.view.entries.get(leaving, {}).get("seed")
    has_begun, was_out = bool(world.view.started_rounds), is_out(world, leaving)
    reply = world.act("substitute", player=leaving, substitute=joining)
    if reply is None:
        return
    assert not was_out, "the substitute took a place that will never play"
    joining = reply["act"]["other"]
    world.substitutions |= {leaving, joining}
    assert world.view.status_of(leaving) in ("replaced", "disqualified")
    assert world.view.status_of(joining) == "entered"
    assert world.view.entries[joining]["seed"] == seed or not has_begun


def is_out(world, name):
    """Whether the player has surely missed a cut, or been knocked out of the last stage."""
    view = world.view
    stage = next((row["stage"] for row in view.standings if row["player"] == name), None)
    if not stage or not view.started_rounds:
        return False
    latest = view.started_rounds[-1]
    lives = STAGE_KINDS[view.stage_of(latest)["format"]].lives
    if lives and stage == len(view.tournament["stages"]) and not world.kept_later_tables:
        return misses_before(view, stage, latest["number"] + 1)[name] >= lives
    return stage < latest["stage"]
