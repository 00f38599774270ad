"""Standing orders on the match page, and the way through one's tables, without a browser."""

import json
import re
from datetime import timedelta
from itertools import islice

import pytest
from django.template.loader import render_to_string
from django.utils import timezone, translation

from games.boards import presenter_of
from games.boards.presenter import Scene
from games.catalogue import rules_of
from games.models import LiveSeat, SeatOrders
from games.play import forfeits
from games.referee import resolving
from tests.games.boards.pages import client_of, markup, plain, post, read, words_of
from tests.games.boards.scenes import random_match
from tests.games.orders.scenes import GRAB_ONE, give, orders_at, pets_table, table
from tests.harness.play import move, seen_by, settle

pytestmark = pytest.mark.django_db

SHED = '{"shed_above": 0}'


def form_shown(player, match):
    """The hidden fields of the page's first form for orders."""
    page = client_of(player).get(match.get_absolute_url()).text
    return {"intent": "orders", **dict(re.findall(r'name="(seen_\w+)" value="(\w+)"', page))}


def send(player, match, form, **chosen):
    reply = post(player, match, **form, **chosen)
    resolving.resolve_moves(timezone.now())
    return reply


def take_a_turn(player, match):
    move(player, match, {"type": "draw"})
    move(player, match)


def test_a_plan_that_arrives_after_my_turn_has_come_moves_nothing():
    match, ana, bo = table("kaeng")
    form = form_shown(bo, match)
    take_a_turn(ana, match)

    reply = send(bo, match, form, plan=SHED)

    assert reply.status_code == 409
    assert "those orders were not given" in words_of(reply)
    assert seen_by(bo, match).turn == 3
    assert not SeatOrders.objects.exists()


def test_a_plan_for_one_round_is_not_given_in_the_next():
    match, ana, bo, cy = table("wriggle", 3)
    form = form_shown(ana, match)
    for player in (ana, bo, cy):
        move(player, match, {"type": "grab", "count": 0})

    assert send(ana, match, form, plan=json.dumps(GRAB_ONE)).status_code == 409


def test_a_rivals_move_does_not_spoil_my_plan():
    match, ana, bo = table("kaeng")
    form = form_shown(bo, match)
    move(ana, match, {"type": "draw"})

    send(bo, match, form, plan=SHED)

    assert orders_at(bo, match).in_force


def test_an_order_that_is_sent_again_after_it_has_played_is_not_given_again():
    match, ana, bo = pets_table(0, 4, 4)
    form = form_shown(bo, match) | {"type": "play", "card": "4", "unless_drawn": ["7", "3"]}
    send(bo, match, form)
    assert orders_at(bo, match).in_force.unless_drawn == (3, 7)
    move(ana, match, {"type": "play", "card": 0})

    assert send(bo, match, form).status_code == 302
    assert orders_at(bo, match).stopped == "done"


def test_the_page_says_what_is_in_force_what_it_played_and_why_it_stopped():
    match, ana, bo = table("kaeng")
    send(bo, match, form_shown(bo, match), shed_above="5", call_at="", lasts="match")
    take_a_turn(ana, match)

    page = read(bo, match)
    assert "Your standing orders are in force." in page
    assert "For the whole match Total 1–5 ? Wait for me Total 6+" in page
    assert "The latest moves of your orders Deal 1:" in page
    assert "So far" in page  # he has yet to move in person, so all of it is news

    forfeits.resign(match.pk, ana, timezone.now())
    settle()
    page = read(bo, match)
    assert "Your orders ended with the match." in page
    assert "Change my orders" not in page


@pytest.mark.slow
def test_why_they_stopped_heads_the_page_until_i_next_move():
    match, ana, bo = pets_table(0, 4, 7)
    give(bo, match, {"action": {"type": "play", "card": 4}, "unless_drawn": [7]})
    move(ana, match, {"type": "play", "card": 0})
    why = "you drew a card that you wanted to think about"
    assert read(bo, match).count(why) == 2

    move(bo, match, {"type": "play", "card": 4})

    assert read(bo, match).count(why) == 1


def test_a_rival_and_a_spectator_see_an_ordered_move_as_one_made_by_hand():
    ordered, ana, bo = table("kaeng")
    by_hand, _ana, _bo = table("kaeng", players=[ana, bo])
    give(bo, ordered, {"shed_above": 0})
    for match in (ordered, by_hand):
        take_a_turn(ana, match)
    for played in orders_at(bo, ordered).played:
        move(bo, by_hand, played.action)

    for reader in (ana, None):
        assert markup(reader, ordered) == markup(reader, by_hand)
    assert markup(bo, ordered) != markup(bo, by_hand)


def test_a_table_that_bars_orders_says_so_and_offers_none():
    match, _ana, bo = table("kaeng", allows_orders=False)

    page = read(bo, match)

    assert "Standing ordersNot allowed" in page
    assert "while I am away" not in page


@pytest.mark.parametrize(
    ("game", "chosen", "says"),
    [
        ("kaeng", {}, "at least one thing"),
        ("kaeng", {"plan": "[1"}, "cannot be read"),
        ("kaeng", {"plan": SHED, "seen_version": "x"}, "cannot be read"),
        ("wriggle", {"few": "", "some": "2"}, "with more snakes too"),
        ("pets", {"type": "play", "card": ""}, "Choose a card"),
    ],
)
def test_a_form_that_says_too_little_is_refused_in_words(game, chosen, says):
    match, _ana, bo = table(game)

    reply = send(bo, match, form_shown(bo, match) | chosen)

    assert reply.status_code == 422
    assert says in words_of(reply)


@pytest.mark.parametrize("language", ["en", "th", "vi"])
@pytest.mark.parametrize(
    ("game", "seats", "options"),
    [("kaeng", 2, {}), ("wriggle", 2, {"limit": 2}), ("wriggle", 4, {}), ("wriggle", 8, {})],
)
def test_every_plan_on_offer_is_valid_and_has_words(game, seats, options, language):
    shown = presenter_of(game).orders
    for _seed, position, _log, _moves in islice(random_match(game, seats, options, 0), 5):
        scene = Scene(["name"] * seats, 0, rules_of(game).view(position.state, 0), [])
        with translation.override(language):
            for plan in shown.editor(scene, None).plans:
                plan.orders.check(scene.view)
                drawn = render_to_string("games/match/order_rules.html", {"rules": shown.explain(plan.orders, scene)})
                assert re.search(r"\d", plain(drawn))
                assert "%(" not in drawn


def test_my_turns_counts_the_misses_left_and_leads_through_every_table():
    first, ana, bo = table("kaeng", per_turn=3600)
    second, _ana, _bo = table("kaeng", players=[ana, bo], per_turn=7200)
    banked, _ana, _bo = table("kaeng", players=[ana, bo], ends_at=timezone.now() + timedelta(hours=10))
    LiveSeat.objects.filter(match=second).update(misses=1)

    turns = client_of(ana).get("/turns/")
    counted = re.findall(r"\d misses to a forfeit|Miss it and you forfeit", turns.text)
    assert counted == ["3 misses to a forfeit", "2 misses to a forfeit", "Miss it and you forfeit"]

    visited = []
    link = re.search(r'id="play-all"><a [^>]*href="/matches/(\w+)/', turns.text)
    while link:
        match = {one.pk: one for one in (first, second, banked)}[link[1]]
        visited.append(match)
        take_a_turn(ana, match)
        page = client_of(ana).get(match.get_absolute_url()).text
        assert "Leave orders for my next turn" in page
        link = re.search(r'id="next-table" href="/matches/(\w+)/', page)
    assert visited == [first, second, banked]
    assert "No table is waiting for you." in page


@pytest.mark.slow
def test_my_lists_mark_the_tables_where_my_own_orders_are_in_force():
    def is_marked_for(player):
        return ["Standing orders" in client_of(player).get(path).text for path in ("/", "/turns/")]

    match, _ana, bo, cy = table("kaeng", seats=3)

    give(bo, match, {"shed_above": 12})
    assert is_marked_for(bo) == [True, True]
    assert is_marked_for(cy) == [False, False]

    post(bo, match, intent="cancel_orders")
    assert is_marked_for(bo) == [False, False]
