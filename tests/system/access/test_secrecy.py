"""Crawl two worlds that differ only in what the reader may not know: every reply, mail and log must be the same."""

import logging
import re
from collections import namedtuple
from contextlib import contextmanager
from datetime import timedelta
from difflib import unified_diff
from html import unescape
from io import StringIO
from random import Random
from unittest import mock
from urllib.parse import parse_qs, urljoin, urlsplit

import msgspec
import pytest
from django.core import mail
from django.db import connection
from django.db.models import F
from django.urls import resolve
from django.utils import timezone
from msgspec.structs import replace

from foundation.db.sql import to_json
from games.catalogue import rules_of
from games.models import LiveMatch, LiveSeat, LiveStep, RefusedMove, Seat, SeatOrders
from games.play import standing_orders, talk
from games.queries import match_state
from games.referee import resolving, store
from games.referee.history import Step
from games.rules.contract import Event
from notifications.mail.mail_channel import send_due
from notifications.models import QueuedNotice
from notifications.push import subscriptions
from slowplay.operations import logs
from tests.games.rules.playing import seed_for
from tests.harness.events import seated_at
from tests.harness.play import seen_by
from tests.notifications.chat.server import chat_server
from tests.system.access.club import CHAT, undone
from tests.system.access.table import rows_for
from tournaments.actions import calendars

Worlds = namedtuple("Worlds", "real twin seeds players_pages")

PROBES = {
    "games/match": "live__seed__startswith",
    "tournaments/tournament": "rounds__fixtures__match__live__seed__startswith",
    "tournaments/entry": "player__seats__match__live__seed__startswith",
    "accounts/user": "seats__match__live__seed__startswith",
    "ratings/player": "user__seats__match__live__seed__startswith",
    "ratings/result": "match__created_by__seats__match__live__seed__startswith",
    "ratings/ledger": "results__match__live__seed__startswith",
    "ratings/import": "results__match__live__seed__startswith",
}
MOVES = {"pets": {"type": "play", "card": 0}, "kaeng": {"type": "draw"}, "wriggle": {"type": "grab", "count": 1}}
# Every signed-in page counts the reader's turns, which is no secret.
SECRET_READ = re.compile(r"^(?!SELECT COUNT).*games_(live|refusedmove|seatorders)|\bseed\b.*LIKE", re.DOTALL)
# Forms' one-time tokens, and what the metrics say of the process and of the crawl itself.
FLEETING = re.compile(
    r'(name="(csrfmiddlewaretoken|key)" value|data-token)="[^"]*"|^(process|slowplay_request)_.*\n', re.M
)


def two_orders(state):
    """Two different bodies that the seat could give."""
    if state.game == "pets":
        action = {"type": "play", "card": state.view["hand"][0]}
        return {"action": action}, {"action": action, "unless_drawn": [3]}
    field = {"kaeng": "call_at", "wriggle": "bank_at"}[state.game]
    return {field: 2}, {field: 3, "lasts": "match"}


def leave_orders(club):
    """All but the organiser, who has some only in the twin world."""
    for _event, match in club.live.values():
        for role in ("player", "rival", "bot"):
            player = club.users[role]
            standing_orders.give(player.pk, match.pk, two_orders(seen_by(player, match))[0], timezone.now())


def change_the_orders_of_others(match, reader):
    """Those who had orders have others, which have played and stopped. Whoever had none has some."""
    for player in seated_at(match):
        if player == reader:
            continue
        state = seen_by(player, match)
        seat = match.seats.get(player=player)
        orders = {"orders": to_json(two_orders(state)[1]), "round": state.view["round"], "version": 0}
        played = to_json([{"turn": 1, "round": 1, "action": MOVES[state.game]}])
        stopped = orders | {"played": played, "stopped": "cancelled", "stopped_in": state.turn, "passed": True}
        _row, is_new = SeatOrders.objects.update_or_create(seat=seat, defaults=stopped, create_defaults=orders)
        LiveSeat.objects.filter(pk=seat.pk).update(has_orders=is_new)


@pytest.fixture(scope="module")
def scene(club):
    club.store_moves()
    leave_orders(club)
    for seconds_ago, (_event, match) in enumerate(club.live.values(), 1):  # so that the referee's order is fixed
        LiveSeat.objects.filter(match=match).exclude(action=None).update(due_since=F("due_since") - seconds_ago)
    subscriptions.public_key()  # made on first use
    for _event, match in club.live.values():
        talk.say(seen_by(club.users["player"], match), club.users["player"], "ouch", timezone.now())
        illegal = {"turn": seen_by(None, match).turn, "action": {"type": "peek"}}
        club.call("bot", "POST", f"/api/v1/matches/{match.pk}/moves/", illegal)
    for role in club.sessions:
        calendars.renew(club.users[role], timezone.now())
    assert LiveSeat.objects.exclude(action=None).count() == len(club.live) > 0
    assert RefusedMove.objects.exclude(action="").exists()
    assert SeatOrders.objects.filter(stopped="").count() == 3 * len(club.live)
    return club


def lock_and_load(match):
    locked = store.LockedMatches(store.claim_named([match.pk]))
    return locked, locked.matches[0]


def change_all_that_is_hidden(match, reader):
    """Another seed, other cards and choices, other stored moves and orders, and none of others' whispers."""
    change_the_orders_of_others(match, reader)
    (locked, in_play), seat, random = lock_and_load(match), seen_by(reader, match).seat, Random(1)
    real = in_play.position
    holders = [c.number for c in in_play.seats if c.number != seat and real.view(c.number) != real.view(None)]
    redeals = (replace(real, state=real.game.redeal(real.state, seat, random)) for _ in range(1000))
    in_play.position = twin = next(one for one in redeals if all(one.view(held) != real.view(held) for held in holders))

    def another(number, action, table):
        return next(other for other in [*table.legal(number), {"type": "another"}] if other != action)

    for seat_row in in_play.seats:
        if seat_row.action and seat_row.number != seat:
            seat_row.action = to_json(another(seat_row.number, msgspec.json.decode(seat_row.action), twin))
    locked.save([in_play])
    LiveMatch.objects.filter(pk=match.pk).update(seed=seed_for("twin", match.pk))
    for row in LiveStep.objects.filter(match=match):
        row.events = to_json([e for e in msgspec.json.decode(row.events, type=list[Event]) if e.witnessed_by(seat)])
        if row.step and (step := msgspec.json.decode(row.step, type=Step)).turn == real.turn and step.seat != seat:
            row.step = to_json(replace(step, action=another(step.seat, step.action, twin)))
        row.save()
    RefusedMove.objects.filter(match_id=match.pk).update(action="another", detail="Another.")


def addresses(club, role, event, match):
    """The table's, about this live match, and a guess at its seed through the admin's filters."""
    own = {"event": event.pk, "match": match.pk, "table": event.rounds.get().tables.get().pk}
    found = [row.path for row in rows_for(club.places | own | {"entry": event.entries.first().pk}) if row.body is None]
    found += [f"/matches/{match.pk}/{query}" for query in ("?story=all", "replay/?seat=all&advice=1")]
    found.append(f"/matches/{match.pk}/?after={seen_by(None, match).version}&heard=0")
    if role in club.sessions:
        found.append(f"/tournaments/calendar/{calendars.key_of(club.users[role])}.ics")
    if role == "staff":
        guess = LiveMatch.objects.get(pk=match.pk).seed[:8]
        found += [f"/admin/{model}/?{lookup}={guess}" for model, lookup in [*PROBES.items(), ("games/match", "q")]]
    return found


def said(club, role, path, method="GET"):
    with undone():  # somebody else's confirmation link signs its reader out
        response = club.call(role, method, path)
    assert response.status_code < 500, path
    return f"{response.status_code} {response.get('Location')}\n{FLEETING.sub('', response.words)}"


def kind_of(path):
    address = urlsplit(path)
    route = resolve(address.path)
    parameters = frozenset(parse_qs(address.query))
    if path.startswith("/admin/") and len(parameters) > 1:  # each filter is tried alone, and one mixture of them
        parameters = "several"
    return route.route, route.url_name == "act" and route.kwargs["name"], parameters


def links_in(reply, path):
    found = (urljoin(path, unescape(href)) for href in re.findall(r'<a [^>]*?href="([/?][^"#]*)', reply))
    return [link for link in found if not link.startswith(("//", "/static/"))]


def crawl(club, role, under="/"):
    """All replies, and the paths that read the secret tables: no other can differ between worlds or leak another game.

    Links are followed once for each route and set of parameters.
    """
    first, *others = (addresses(club, role, *live) for live in club.live.values())
    replies, close_to_secrets, kinds = {}, [], set(map(kind_of, first))

    def fetch(path):
        if path in replies or not path.startswith(under):
            return
        queries = []
        with connection.execute_wrapper(lambda execute, sql, *more: queries.append(sql) or execute(sql, *more)):
            replies[path] = said(club, role, path)
        if any(map(SECRET_READ.search, queries)) or "seed" in path:
            close_to_secrets.append(path)
        for link in links_in(replies[path], path):
            if (kind := kind_of(link)) not in kinds:
                kinds.add(kind)
                fetch(link)

    for path in first:
        fetch(path)
    telling = set(map(kind_of, close_to_secrets))
    for path in (path for paths in others for path in paths if kind_of(path) in telling):
        fetch(path)
    return replies, close_to_secrets


@contextmanager
def logged():
    handler = logging.StreamHandler(StringIO())
    handler.setFormatter(logs.Text())
    logging.root.addHandler(handler)
    try:
        yield handler.stream
    finally:
        logging.root.removeHandler(handler)


def told_elsewhere(club, role):
    """The export, the mail and chat about the open turns, and the log of a fault whose message quotes everything."""
    QueuedNotice.objects.all().delete()
    mail.outbox, now = [], timezone.now()
    for _event, match in club.live.values():
        _locked, in_play = lock_and_load(match)
        in_play.clocks_started = in_play.seats
        resolving.announce([in_play], now)
    export = said(club, role, "/accounts/export/", "POST")
    send_due(now + timedelta(hours=2))
    with chat_server() as service:
        service.connect("json")
        while service.hears(now + timedelta(days=2)):
            pass

    def fail(game, state, seat, action, chance):
        raise ValueError(state, action, vars(chance))

    with logged() as log:
        for game in club.live:
            mock.patch.object(type(rules_of(game)), "apply", fail).start()
        try:
            resolving.resolve_moves(now)
        finally:
            mock.patch.stopall()
    letters = [
        f"{one.subject}\n{one.body}{one.alternatives}" for one in mail.outbox if one.to == [f"{role}@example.org"]
    ]
    chat = "\n".join(str(news) for post in service.posts for news in post.body["news"])
    return {"export": export, "mail": "\n".join(letters), "chat": chat, "log": log.getvalue()}


def players_pages(club):
    paths = [f"{under}/matches/{match.pk}/" for _event, match in club.live.values() for under in ("", "/api/v1")]
    return [said(club, "player", path) for path in paths]


def crawl_both_worlds(club, role, under="/"):
    seeds = list(LiveMatch.objects.values_list("seed", flat=True))
    with undone():
        real, close_to_secrets = crawl(club, role, under)
        before = players_pages(club)
        real |= told_elsewhere(club, role)
    with undone():
        for _event, match in club.live.values():
            change_all_that_is_hidden(match, club.users[role])
        twin = {path: said(club, role, path) for path in close_to_secrets}
        after = players_pages(club)
        twin |= told_elsewhere(club, role)
    return Worlds(real, twin, seeds, list(zip(before, after, strict=True)))


def differences_between(worlds):
    return {
        path: [line[:200] for line in unified_diff(worlds.real[path].splitlines(), reply.splitlines(), n=0)][2:6]
        for path, reply in worlds.twin.items()
        if reply != worlds.real[path]
    }


@pytest.fixture(scope="module", params=["rival", "visitor", "organiser", "staff"])
def worlds(request, scene):
    role = request.param
    found = crawl_both_worlds(scene, role)
    assert len(found.real) > 150
    for _event, match in scene.live.values():
        assert {match.get_absolute_url(), f"/api/v1/matches/{match.pk}/"} <= found.twin.keys()
    assert found.real["export"].startswith("302" if role == "visitor" else "200")
    assert "ValueError" in found.real["log"]
    assert found.real["chat"].count("round_awaits") >= len(scene.live)
    assert found.real["mail"] or role in ("visitor", "staff")
    return found


def test_no_live_seed_is_anywhere(worlds):
    assert [path for path, reply in worlds.real.items() if any(seed[8:24] in reply for seed in worlds.seeds)] == []


def test_no_chat_address_is_anywhere(worlds):
    assert [path for path, reply in worlds.real.items() if CHAT[-16:] in reply] == []


def test_nothing_depends_on_what_the_reader_may_not_know(worlds):
    assert differences_between(worlds) == {}


def test_the_two_worlds_do_differ_to_the_player_who_holds_the_cards(worlds):
    assert all(real != twin for real, twin in worlds.players_pages)


def test_the_crawl_notices_every_hand_planted_in_each_match_state(scene, monkeypatch):
    def with_every_hand(read):
        def leaky(*arguments, **options):
            states = read(*arguments, **options)
            for state in states:
                # On the bare connection, so that the plant itself draws the crawl to no path.
                query = f"SELECT view FROM games_liveseat WHERE match_id = '{state.id}' ORDER BY number"
                if hands := connection.connection.execute(query).fetchall():
                    state.view["hands"] = hands
            return states

        return leaky

    for reader in ("states_of", "inbox"):
        monkeypatch.setattr(match_state, reader, with_every_hand(getattr(match_state, reader)))

    noticed = differences_between(crawl_both_worlds(scene, "rival", under="/api/"))

    each_match = [f"/api/v1/matches/{match.pk}/" for _event, match in scene.live.values()]
    assert {"/api/v1/turns/", "/api/v1/matches/", *each_match} <= noticed.keys()


def test_the_crawl_notices_the_orders_of_another_seat(scene, monkeypatch):
    def the_bots_seat(match_id, player_id):
        return Seat.objects.filter(player=scene.users["bot"]).get(match=match_id)

    monkeypatch.setattr("games.queries.orders.own_seat", the_bots_seat)

    noticed = differences_between(crawl_both_worlds(scene, "rival", under="/api/v1/matches/"))

    assert noticed.keys() == {f"/api/v1/matches/{match.pk}/orders/" for _event, match in scene.live.values()}
