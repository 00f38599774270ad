"""What the players do at their tables."""

from django.utils import timezone

from games.models import Seat
from games.play import rulings
from tests.tournaments.stateful.steps.choices import ranks_for
from tests.tournaments.stateful.steps.registry import SELDOM, step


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
        if seat["name"] not in world.cast.players or seat["name"] in world.banned:
            continue
        state = world.cast.clients[seat["name"]].get(f"matches/{match}/").json()
        plays = [action for action in state["legal"] if action["type"] == "play"]
        action = plays[0] if plays else {"type": "play", "card": min(state["view"].get("hand") or [0])}
        was_settled = world.is_settled  # if not, a rival's leaving may end the match first
        reply = world.send(seat["name"], f"/api/v1/matches/{match}/orders/", {"action": action}, method="put")
        if reply is None:
            continue
        assert world.view.tournament["allows_orders"], "orders were taken where they are barred"
        if plays and was_settled and not world.workers_are_late:
            played = world.cast.clients[seat["name"]].get(f"matches/{match}/orders/").json()["played"]
            assert played[-1]["turn"] == state["turn"], "orders given in a turn did not act at once"
