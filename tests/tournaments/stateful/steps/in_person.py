"""What may happen only at an event in person: guests come and go, and results are reported and disputed."""

from django.utils import timezone

from accounts import guests
from tests.tournaments.stateful.steps.choices import ranks_for
from tournaments.actions import guest_history

IN_PERSON = {"mode": "in_person", "fill_to": None}


def for_real_cards(stage):
    if stage["format"] == "duplicate":
        return {"format": "swiss", "table_size": 2, "rounds": 2, "cut": stage.get("cut")}
    return stage | {"at_once": False} if stage.get("at_once") else stage


def enter_a_guest(world):
    entry = world.send(world.manager(), "entries/", {"guest": world.random.choice(["Bà Lan", "Old Tom", "Som"])})
    assert entry is None or entry["status"] in ("entered", "waiting")


def remove_a_guest(world):
    guest = guests.find(world.cast.users["organiser"], "Som")
    if guest and world.view.is_coming:
        world.story.append(f"{guest} is removed")
        guest_history.remove(guest, world.cast.users["admin"], timezone.now())
        world.changed()


def report(world):
    if not world.view.open_matches:
        return
    path = f"/api/v1/matches/{world.random.choice(world.view.open_matches)}/"
    seats = world.get(path)["seats"]
    members = [seat["name"] for seat in seats if seat["name"] in world.cast.players]
    ranks, voices = ranks_for(world, len(seats)), set()
    for name in world.random.sample([*members, "admin"], min(2, len(members) + 1)):
        reply = world.send(name, f"{path}report/", {"ranks": ranks})
        if reply is None:
            continue
        voices.add(name.removesuffix("bot"))
        if name in ("admin", "organiser") or len(voices) > 1:
            assert reply["status"] == "finished", "a result that should stand does not"
        elif len(reply["reports"]) == 1:
            assert reply["status"] == "playing", "one player's word was enough"


def dispute_and_uphold(world):
    finished = [match for match, status in world.view.match_statuses.items() if status == "finished"]
    if not finished:
        return
    path = f"/api/v1/matches/{world.random.choice(finished)}/"
    before = world.get(path)
    members = [seat["name"] for seat in before["seats"] if seat["name"] in world.cast.players]
    if members and world.send(world.random.choice(members), f"{path}dispute/", {"reason": "It is wrong."}):
        upheld = world.send("admin", f"{path}uphold/")
        assert (upheld["disputed"], upheld["result"]) == (False, before["result"])


STEPS_IN_PERSON = {
    enter_a_guest: {"coming": 8, "playing": 2, "draft": 2, "over": 0.2},
    remove_a_guest: {"coming": 0.5, "playing": 0, "draft": 0, "over": 0},
    report: {"coming": 0, "playing": 10, "draft": 0, "over": 0},
    dispute_and_uphold: {"coming": 0, "playing": 2, "draft": 2, "over": 2},
}
