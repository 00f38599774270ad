"""What may happen to a tournament. Each step asserts that a request which was accepted did what it says.

To add one, write a function of the world under `@step`, with its weight at each moment. Ask for anything, at any
moment: `world.send` and `world.act` check refusals, and the invariants are checked after every step.
"""

from datetime import datetime, timedelta

from django.test.client import MULTIPART_CONTENT
from django.utils import timezone

from accounts.lifecycle import moderation
from accounts.models import User
from games.models import Seat
from games.play import rulings
from tests.tournaments.stateful.invariants import misses_before
from tests.tournaments.stateful.plans import DAY, HOUR, STAGE_KINDS, some_stages
from tests.tournaments.stateful.world import present_in
from tournaments.models import Invitation

STEPS = {}  # each with its weights by moment
SELDOM = 0.15  # at a moment when it should be refused


def step(*, coming=SELDOM, playing=SELDOM, draft=None, over=SELDOM):
    """`draft`: while a round waits for review; as `playing` if left out."""

    def register(function):
        STEPS[function] = {"coming": coming, "playing": playing, "draft": draft or playing, "over": over}
        return function

    return register


def moment_of(view):
    if view.is_coming:
        return "coming"
    if view.is_over:
        return "over"
    return "draft" if view.draft else "playing"


def someone(world, *statuses):
    """Mostly someone whose entry has one of these statuses, where None is no entry; now and then anyone."""
    everyone = list(dict.fromkeys([*world.cast.players, *world.view.entries]))
    fitting = [name for name in everyone if world.view.status_of(name) in statuses]
    return world.random.choice(fitting if fitting and world.random.random() < 0.85 else everyone)


def asker_for(world, name):
    """Mostly the player, if they can ask for themselves."""
    return name if name in world.cast.players and world.random.random() < 0.7 else world.manager()


def some_ranks(world, match):
    seats = len(world.get(f"/api/v1/matches/{match}/")["seats"])
    return ranks_for(world, seats)


def ranks_for(world, seats):
    if world.random.random() < 0.2:
        return [world.random.randint(1, seats) for _ in range(seats)]
    return world.random.sample(range(1, seats + 1), seats)


def ends_at(view):
    limit = view.started_rounds[-1]["ends_at"] if view.started_rounds else None
    return datetime.fromisoformat(limit) if limit else None


# Ways in and out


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
    assert report["players"] == preview["players"], f"the preview showed {preview}, but the roster did {report}"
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
    world.story.append(f"{name} is banned")
    moderation.ban(User.objects.get(username=name), world.cast.users["admin"], timezone.now())
    world.banned.add(name)
    world.changed()


# Settings and the start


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


@step(coming=1, playing=1.5, over=0.3)
def let_time_pass(world):
    world.wait(world.random.choice([600, HOUR + 1, HOUR + 1, DAY // 3, DAY + 1]))


# Play


@step(coming=0, playing=5, draft=SELDOM, over=0)
def finish_the_round(world):
    end_matches(world, world.view.open_matches)


@step(coming=0, playing=2, draft=SELDOM, over=0)
def finish_a_match(world):
    open_matches = world.view.open_matches
    end_matches(world, world.random.sample(open_matches, min(1, len(open_matches))))


def end_matches(world, matches):
    """As if played to the end, but at a fraction of the cost: the referee is told the ranks."""
    tables = {match: table for one in world.view.rounds for table in one["tables"] for match in table["matches"]}
    for match in matches:
        ranks = ranks_for(world, Seat.objects.filter(match=match).count())
        world.story.append(f"match {match} of {tables[match]['players']} ends {ranks}")
        rulings.rule(match, ranks, "Played.", None, timezone.now())
    if matches:
        world.changed()


@step(coming=0, playing=1.5, over=0)
def resign(world):
    tables = [table for one in world.view.latest_rounds for table in one["tables"] if table["matches"]]
    if not tables:
        return
    table = world.random.choice(tables)
    name, match = world.random.choice(table["players"]), world.random.choice(table["matches"])
    if name in world.cast.players:
        world.send(name, f"/api/v1/matches/{match}/resign/")


@step(coming=0, playing=2)
def leave_orders(world):
    """Everyone at a table orders the card that they hold, so that orders may answer one another."""
    if not world.view.match_statuses:
        return
    match = world.random.choice(world.view.open_matches or list(world.view.match_statuses))
    for seat in world.get(f"/api/v1/matches/{match}/")["seats"]:
        if seat["name"] not in world.cast.players:
            continue
        state = world.cast.clients[seat["name"]].get(f"matches/{match}/").json()
        plays = [action for action in state["legal"] if action["type"] == "play"]
        action = plays[0] if plays else {"type": "play", "card": min(state["view"].get("hand") or [0])}
        reply = world.send(seat["name"], f"/api/v1/matches/{match}/orders/", {"action": action}, method="put")
        if reply is None:
            continue
        assert world.view.tournament["allows_orders"], "orders were taken where they are barred"
        if plays and not world.workers_are_late:
            played = world.cast.clients[seat["name"]].get(f"matches/{match}/orders/").json()["played"]
            assert played[-1]["turn"] == state["turn"], "orders given in a turn did not act at once"


# The organiser's acts


@step(draft=4)
def swap(world):
    draft = world.view.draft
    pair = world.random.sample(present_in(draft) if draft else world.cast.players, 2)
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
        assert world.view.entries[name]["seed"] == 1


@step(coming=0.5, playing=0.5)
def keep_apart(world):
    names = list({someone(world, "entered"): None for _ in range(2)})
    if world.act("keep-apart", players=names, team="club"):
        assert {world.view.entries[name]["team"] for name in names} == {"club"}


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


def adjustment_of(world, name, stage):
    rows = world.get_list(f"standings/?stage={stage}")
    return next(row["adjustment"] for row in rows if row["player"] == name)


@step(playing=1.5, over=1)
def adjust(world):
    name, points = someone(world, "entered"), world.random.choice([-2, -0.5, 1])
    before = next((row for row in world.view.standings if row["player"] == name), None)
    if reply := world.act("adjust", player=name, points=points):
        assert adjustment_of(world, name, reply["act"]["details"]["stage"]) == before["adjustment"] + points


@step(playing=1, draft=SELDOM)
def extend(world):
    limit, was_settled = ends_at(world.view), world.is_settled
    if reply := world.act("extend", seconds=HOUR):
        assert reply["act"]
        assert limit is None or not was_settled or ends_at(world.view) == limit + timedelta(hours=1)


@step(playing=1, over=0.5)
def undo(world):
    log = world.get_list("log/")
    act = world.random.choice([act for act in log if act["kind"] in ("adjust", "extend")] or log)
    if world.act("undo", act=act["id"]):
        assert next(line["undone_at"] for line in world.get_list("log/") if line["id"] == act["id"])


@step(playing=1)
def set_swiss_rounds(world):
    rounds = world.random.randint(1, 4)
    reply = world.act("swiss-rounds", rounds=rounds)
    if reply and reply["act"]:
        stage = reply["act"]["details"]["stage"]
        assert world.view.tournament["stages"][stage - 1]["rounds"] == rounds
        assert all(one["number"] <= rounds for one in world.view.rounds if one["stage"] == stage)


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


@step(coming=0.2, playing=0.2)
def remind(world):
    reply = world.act("remind")
    assert not reply or not reply["act"] or reply["act"]["details"]["players"] > 0


@step()
def announce(world):
    if world.act("announce", text="Hello."):
        assert {"text": "Hello."} in [line["details"] for line in world.get_list("log/")]


@step(coming=0.04, playing=0.04)
def cancel(world):
    if world.act("cancel"):
        assert world.view.status == "cancelled"
