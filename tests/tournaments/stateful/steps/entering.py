"""Ways in: entries, invitations, rosters and check-in."""

from django.test.client import MULTIPART_CONTENT

from tests.tournaments.stateful.steps.choices import asker_for, someone
from tests.tournaments.stateful.steps.registry import step
from tournaments.models import Invitation


@step(coming=5, playing=2)
def enter(world):
    name = someone(world, None, "invited", "withdrawn", "missed")
    asker, before = asker_for(world, name), world.view.status_of(name)
    entry = world.send(asker, "entries/", {"player": name})
    if entry is None:
        return
    may_only_invite = asker == "organiser" and name in world.cast.players and name != asker
    assert entry["status"] in (("invited", before) if may_only_invite else ("entered", "waiting"))
    if world.view.is_coming:
        assert world.view.status_of(name) in (entry["status"], "withdrawn" if name in world.banned else "entered")


@step(coming=2, playing=1)
def invite_and_accept(world):
    name = world.random.choice(world.cast.players)
    if world.send("organiser", "entries/", {"player": name}) and world.random.random() < 0.7:
        accepted = world.send(name, "entries/")
        assert accepted is None or accepted["status"] in ("entered", "waiting")


@step(coming=0.5)
def add_a_house_bot(world):
    entry = world.send(world.manager(), "entries/", {"player": "house:easy"})
    assert entry is None or entry["player"] in world.view.entries


@step(coming=1, playing=0.3)
def import_a_roster(world):
    names = world.random.sample(world.cast.players, 3)
    who, roster = world.manager(), {"file": "\n".join(["name", *names, "new@example.org"])}
    preview = world.send(who, "roster/?dry_run=1", roster, content_type=MULTIPART_CONTENT)
    report = world.send(who, "roster/", roster, content_type=MULTIPART_CONTENT)
    if report is None:
        return
    # A new guest has no account name until it is made.
    done = [line | {"account": None} if line["guest"] == "new" else line for line in report["players"]]
    assert done == preview["players"], f"the preview showed {preview}, but the roster did {report}"
    for line in report["players"] if world.view.is_coming else []:
        if line["outcome"] in ("entered", "invited"):
            assert world.view.status_of(line["account"]) == line["outcome"]


@step(coming=0.7)
def change_a_mailed_invitation(world):
    if world.random.random() < 0.5:
        reply = world.act("revoke-invitation", email="new@example.org")
    else:
        reply = world.act("correct-invitation", email="new@example.org", new_email="other@example.org")
    assert reply is None or not Invitation.objects.filter(email="new@example.org").exists()


@step(coming=2)
def check_in(world):
    name = someone(world, "entered", "waiting")
    if world.send(asker_for(world, name), "check-in/", {"player": name}):
        assert world.view.entries[name]["checked_in"]
