"""Tables with known deals, and orders given at them."""

from itertools import count
from unittest import mock

from django.utils import timezone

from games.catalogue import rules_of
from games.play import standing_orders
from games.queries.orders import orders_of, own_seat
from games.referee import resolving
from games.rules.chance import SeededChance
from games.rules.position import Position
from tests.games.rules.playing import seed_for
from tests.harness.play import person, start

GRAB_ONE = {"grabs": [{"up_to_snakes": 20, "count": 1}]}


def table(game, seats=2, where=lambda position: True, players=None, **terms):
    """The match and its players, on the first deal whose opening position passes `where`."""
    for number in count():
        seed = seed_for("orders", number)
        if where(Position.deal(rules_of(game), seats, terms.get("options", {}), SeededChance(seed))[0]):
            break
    players = players or [person() for _ in range(seats)]
    with mock.patch("games.setup.start.new_seed", return_value=seed):
        return start(game, players, **terms), *players


def pets_table(first_holds, second_holds, second_draws, **more):
    def where(position):
        state = position.state
        return first_holds in state.hands[0] and state.hands[1] == (second_holds,) and state.pile[0] == second_draws

    return table("pets", where=where, **more)


def give(player, match, body, now=None):
    now = now or timezone.now()
    standing_orders.give(player.pk, match.pk, body, now)
    resolving.resolve_moves(now)


def orders_at(player, match):
    return orders_of(own_seat(match.pk, player.pk))
