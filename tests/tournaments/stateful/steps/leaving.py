"""Ways out: withdrawals, bans and disqualifications."""

from datetime import timedelta

from django.utils import timezone

from accounts.lifecycle import moderation
from accounts.models import User
from tests.tournaments.stateful.steps.choices import asker_for, someone
from tests.tournaments.stateful.steps.registry import step

BAN_HOURS = [1, 24, 72, None]


@step(coming=1, playing=2)
def withdraw(world):
    name = someone(world, "entered", "waiting", "invited", "replaced")
    asker, had_a_place = asker_for(world, name), world.view.status_of(name) == "entered"
    if world.send(asker, f"entries/{name}/", method="delete") is None:
        return
    assert world.view.status_of(name) not in ("entered", "waiting", "invited")
    if not world.view.running_duplicate:  # where they keep their deals
        check_has_left_the_table(world, name)
    was_put_out = had_a_place and asker != name and name in world.cast.players and name != "organiser"
    if was_put_out and world.view.tournament["invitation_only"]:
        assert world.send(name, "entries/") is None, "somebody who was removed got back in uninvited"


def check_has_left_the_table(world, name):
    if not world.is_settled:  # the referee has yet to hear of it
        return
    for table in [table for played in world.view.latest_rounds for table in played["tables"]]:
        for match in table["matches"]:
            if name in table["players"] and match in world.view.open_matches:
                seats = world.get(f"/api/v1/matches/{match}/")["seats"]
                assert all(seat["forfeit"] for seat in seats if seat["name"] == name), f"{name} is still playing"


@step(coming=0.2, playing=0.4)
def lose_an_account(world):
    name = world.random.choice([name for name in world.cast.players if name not in ("ann", "annbot", "organiser")])
    hours = world.random.choice(BAN_HOURS)
    ends_at = timezone.now() + timedelta(hours=hours) if hours is not None else None
    had_a_place = world.view.status_of(name) == "entered" and not world.view.tournament["finished_at"]
    world.story.append(f"{name} is banned (hours: {hours})")
    moderation.ban(User.objects.get(username=name), world.cast.users["admin"], timezone.now(), "Because.", ends_at)
    world.banned[name] = ends_at
    world.changed()
    if had_a_place and world.is_settled and name in world.banned:
        entry = world.view.entries[name]
        assert (entry["status"], entry["withdrawn_by_ban"]) == ("withdrawn", True), "a ban left the entry as it was"


@step(coming=0.3, playing=1.5, over=1)
def disqualify(world):
    name = someone(world, "entered", "withdrawn", "replaced")
    if world.act("disqualify", player=name):
        assert world.view.status_of(name) == "disqualified", "the act was accepted and did nothing"
        check_has_left_the_table(world, name)


@step(coming=0.3, playing=0.7, over=0.7)
def reinstate(world):
    name = someone(world, "disqualified")
    if world.act("reinstate", player=name):
        assert world.view.status_of(name) != "disqualified"
