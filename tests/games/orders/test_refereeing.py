"""The referee plays standing orders as the player's own moves."""

import json
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from accounts.signals import accounts_closed
from games import personal_data
from games.models import Archive, LiveSeat, LiveStep, SeatOrders
from games.play import clock_changes, forfeits, standing_orders
from games.referee import history
from games.referee.match_in_play import MOST_STEPS_FOR_ORDERS
from games.referee.orders_in_force import MOST_MOVES_KEPT
from notifications.models import QueuedNotice
from tests.games.orders.scenes import GRAB_ONE, give, orders_at, pets_table, table
from tests.harness.play import Api, move, person, seen_by, settle, staff

pytestmark = pytest.mark.django_db

SHIELD = {"action": {"type": "play", "card": 4}}
HARMLESS = {"type": "play", "card": 0}


def take_a_turn(player, match):
    move(player, match, {"type": "draw"})
    move(player, match)


def put(player, match, body):
    return Api(player).put(f"matches/{match.pk}/orders/", json.dumps(body), content_type="application/json")


def test_orders_play_as_the_turn_opens_and_send_no_notice():
    match, ana, bo = table("kaeng")
    give(bo, match, {"shed_above": 0})
    assert seen_by(bo, match).turn == 1

    take_a_turn(ana, match)

    assert seen_by(ana, match).legal
    assert "cards" in orders_at(bo, match).played[-1].action
    assert not QueuedNotice.objects.filter(user=bo).exists()


def test_a_turn_that_they_pass_on_is_the_players_to_its_end():
    match, ana, bo = table("kaeng")
    give(bo, match, {"shed_above": seen_by(bo, match).view["total"]})
    take_a_turn(ana, match)
    assert orders_at(bo, match).passed
    assert QueuedNotice.objects.filter(user=bo).exists()

    move(bo, match, {"type": "draw"})  # which takes the total above `shed_above`
    assert seen_by(bo, match).view["discard_due"]
    move(bo, match)

    own = orders_at(bo, match)
    assert own.in_force
    assert (own.passed, own.played) == (False, [])


def test_orders_given_in_time_beat_a_late_referee_and_clear_the_misses():
    match, ana, _bo = table("kaeng", per_turn=60)
    LiveSeat.objects.filter(player=ana).update(misses=2)
    standing_orders.give(ana.pk, match.pk, {"shed_above": 0}, timezone.now())

    settle(timezone.now() + timedelta(seconds=90))

    assert LiveSeat.objects.get(player=ana).misses == match.seats.get(player=ana).timeouts == 0
    assert seen_by(ana, match).to_move == [1]


def test_orders_answer_a_stand_in_at_once():
    match, ana, bo = table("kaeng", per_turn=60)
    give(bo, match, {"shed_above": 0})

    settle(timezone.now() + timedelta(seconds=90))

    assert orders_at(bo, match).played
    assert seen_by(ana, match).legal


def test_orders_play_during_a_pause_as_players_may():
    match, ana, bo = table("kaeng")
    give(bo, match, {"shed_above": 0})
    clock_changes.pause([match.pk], timezone.now())

    take_a_turn(ana, match)

    assert orders_at(bo, match).played


def test_orders_end_with_their_round_unless_they_are_for_the_match():
    match, ana, bo = table("wriggle")
    give(ana, match, GRAB_ONE | {"lasts": "match"})
    give(bo, match, GRAB_ONE)

    state = seen_by(bo, match)
    assert (state.view["round"], state.view["grab"], state.to_move) == (2, 1, [1])
    assert orders_at(bo, match).stopped == "round_over"
    assert orders_at(ana, match).in_force


@pytest.mark.slow
@pytest.mark.parametrize(("game", "body"), [("wriggle", GRAB_ONE), ("kaeng", {"shed_above": 0, "call_at": 9})])
def test_a_match_played_by_orders_is_stored_as_one_played_by_hand(game, body):
    ordered, *absent = table(game, options={"deals": 2} if game == "kaeng" else {"target": 5})
    by_hand, *present = table(game, options=ordered.options)
    for player in absent:
        give(player, ordered, body | {"lasts": "match"})
    settle()
    archive = Archive.objects.get(pk=ordered.pk)

    for step in history.unpack(archive.steps):
        move(present[step.seat], by_hand, step.action)

    assert bytes(Archive.objects.get(pk=by_hand.pk).steps) == bytes(archive.steps)
    results = [list(match.seats.values_list("own_moves", "timeouts", "score")) for match in (ordered, by_hand)]
    assert results[0] == results[1]
    assert orders_at(absent[0], ordered).stopped == "match_over"
    assert orders_at(absent[0], ordered).played


def test_a_long_run_of_orders_is_played_in_parts():
    match, ana, bo = table("kaeng", options={"deals": 10})
    give(bo, match, {"shed_above": 0, "lasts": "match"})

    give(ana, match, {"shed_above": 0, "lasts": "match"})

    assert LiveStep.objects.exclude(step="").count() == MOST_STEPS_FOR_ORDERS
    settle()
    assert seen_by(ana, match).ending == "played"
    assert len(orders_at(ana, match).played) == MOST_MOVES_KEPT


def test_giving_and_cancelling_change_nothing_that_a_rival_reads():
    match, ana, bo = table("kaeng")
    before = seen_by(ana, match), seen_by(None, match), LiveStep.objects.count()

    give(bo, match, {"shed_above": 0})
    give(ana, match, {"call_at": 0})  # in her turn, which they leave to her
    standing_orders.cancel(bo.pk, match.pk)

    assert (seen_by(ana, match), seen_by(None, match), LiveStep.objects.count()) == before
    take_a_turn(ana, match)
    assert seen_by(bo, match).legal


def test_a_match_with_no_orders_in_force_costs_the_referee_no_query_for_them():
    match, ana, bo = table("wriggle")

    def queries_for_orders(player):
        queries = []
        with connection.execute_wrapper(lambda execute, sql, *more: queries.append(sql) or execute(sql, *more)):
            move(player, match, {"type": "grab", "count": 1})
        return sum("seatorders" in query for query in queries)

    give(ana, match, {"bank_at": 50})
    assert queries_for_orders(ana) == 2
    standing_orders.cancel(ana.pk, match.pk)
    assert queries_for_orders(bo) == 0


@pytest.mark.parametrize(
    ("rival_plays", "body", "draws", "stopped"),
    [
        (HARMLESS, SHIELD | {"unless_drawn": [3, 7]}, 1, "done"),
        (HARMLESS, SHIELD | {"unless_drawn": [3, 7]}, 3, "drew"),
        (HARMLESS, {"action": {"type": "play", "card": 2}}, 2, "not_held"),
        ({"type": "play", "card": 5, "target": 1}, SHIELD, 4, "not_held"),  # though it brings another 4
        ({"type": "play", "card": 8, "target": 1}, SHIELD, 4, "shown"),
        ({"type": "play", "card": 1, "target": 1, "guess": 4}, SHIELD | {"lasts": "match"}, 1, "knocked_out"),
    ],
)
def test_a_pets_order_plays_once_and_only_if_nothing_has_changed(rival_plays, body, draws, stopped):
    match, ana, bo = pets_table(rival_plays["card"], 4, draws)
    give(bo, match, body)

    move(ana, match, rival_plays)

    own = orders_at(bo, match)
    assert (own.stopped, len(own.played)) == (stopped, stopped == "done")


def test_a_pets_order_at_a_shielded_rival_leaves_the_turn_to_me():
    match, ana, bo = pets_table(4, 3, 1)
    give(bo, match, {"action": {"type": "play", "card": 3, "target": 0}})

    move(ana, match, SHIELD["action"])

    assert orders_at(bo, match).stopped == "illegal"
    assert seen_by(bo, match).legal


@pytest.mark.parametrize(("unless_drawn", "stopped"), [([1], "drew"), ([4], "done")])
def test_a_pets_order_given_in_my_turn_minds_the_card_just_drawn(unless_drawn, stopped):
    match, ana, bo = pets_table(0, 4, 1)
    move(ana, match, HARMLESS)

    give(bo, match, SHIELD | {"unless_drawn": unless_drawn})

    assert orders_at(bo, match).stopped == stopped


def test_a_leavers_orders_play_no_more_and_go_with_their_account():
    match, ana, bo, cy = table("kaeng", 3)
    give(bo, match, {"shed_above": 0})
    forfeits.resign(match.pk, bo, timezone.now())
    take_a_turn(ana, match)

    assert (orders_at(bo, match).stopped, orders_at(bo, match).played) == ("left", [])
    assert put(bo, match, {"call_at": 5}).json()["code"] == "left_match"
    assert personal_data.standing_orders(bo) == [{"match_id": match.pk, "orders": {"shed_above": 0}, "played": []}]
    assert personal_data.standing_orders(ana) == []

    accounts_closed.send(None, users=[bo], now=timezone.now())
    take_a_turn(cy, match)
    assert not SeatOrders.objects.exists()
    assert seen_by(ana, match).legal


def test_the_api_gives_shows_and_cancels():
    match, ana, bo = table("kaeng")
    api, path = Api(bo), f"matches/{match.pk}/orders/"
    nothing = {"allowed": True, "in_force": False, "passed": False, "stopped": None, "played": []}
    assert api.get(path).json() == nothing

    reply = put(bo, match, {"shed_above": 0, "bank_at": 8})
    assert reply.json() == api.get(path).json() == nothing | {"in_force": True, "shed_above": 0, "lasts": "round"}
    assert reply.headers["Ignored-Fields"] == "bank_at"

    take_a_turn(ana, match)
    assert [api.delete(path).status_code for _ in range(2)] == [204, 204]
    after = api.get(path).json()
    assert after | {"played": []} == nothing | {"stopped": "cancelled"}
    assert (after["played"][0]["turn"], after["played"][0]["round"]) == (3, 1)
    for other in (person(), staff()):
        replies = Api(other).get(path), put(other, match, []), Api(other).delete(path)
        assert [reply.status_code for reply in replies] == [403] * 3


@pytest.mark.parametrize(
    ("game", "body", "status", "names"),
    [
        ("kaeng", {}, 422, "shed_above"),
        ("kaeng", [], 400, "object"),
        ("kaeng", {"call_at": True}, 400, "call_at"),
        ("kaeng", {"call_at": 5, "lasts": "ever"}, 400, "lasts"),
        ("wriggle", {"grabs": []}, 422, "bank_at"),
        ("wriggle", {"grabs": [{"up_to_snakes": 3, "count": 7}]}, 422, "at most 6"),
        ("wriggle", {"grabs": GRAB_ONE["grabs"] * 21}, 400, "grabs"),
        ("pets", {"action": {"type": "keep"}}, 400, "type"),
        ("pets", {"action": {"type": "play", "card": 11}}, 422, "card"),
        ("pets", {"action": {"type": "play", "card": 3, "target": 2}}, 422, "target"),
        ("pets", {"action": {"type": "play", "card": 4, "target": 0}}, 422, "target"),
        ("pets", {"action": {"type": "play", "card": 1, "target": 0}}, 422, "guess"),
        ("pets", SHIELD | {"unless_drawn": [11]}, 400, "unless_drawn"),
    ],
)
def test_bad_orders_are_refused_by_name(game, body, status, names):
    match, _ana, bo = table(game)

    reply = put(bo, match, body)

    assert reply.status_code == status
    assert names in reply.json()["detail"]
    assert not SeatOrders.objects.exists()


def test_orders_are_refused_where_they_are_barred_and_once_it_is_over():
    barred, ana, _bo = table("kaeng", allows_orders=False)
    over, cy, di = table("kaeng")
    forfeits.resign(over.pk, di, timezone.now())
    settle()

    assert put(ana, barred, {"call_at": 5}).json()["code"] == "orders_barred"
    assert not Api(ana).get(f"matches/{barred.pk}/orders/").json()["allowed"]
    assert put(cy, over, {"call_at": 5}).json()["code"] == "match_over"
