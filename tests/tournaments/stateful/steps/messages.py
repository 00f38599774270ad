"""Reminders and announcements."""

from tests.tournaments.stateful.steps.registry import step


@step(coming=0.2, playing=0.2)
def remind(world):
    reply = world.act("remind")
    assert not reply or not reply["act"] or reply["act"]["details"]["players"] > 0


@step()
def announce(world):
    if world.act("announce", text="Hello."):
        assert {"text": "Hello."} in [line["details"] for line in world.get_list("log/")]
