"""Limits on the website, and limits that several web processes share."""

import signal
import threading

import pytest
from django.core.cache import cache
from django.test import Client

from foundation.http import rate_limits, shared_counts
from tests.harness.play import Api, bot, person, seen_by, staff, start
from tests.harness.servers import wait_until


@pytest.fixture
def limit(settings, db):
    def set_limits(**numbers):
        settings.LIMITS = settings.LIMITS | numbers

    return set_limits


@pytest.fixture
def shared(redis_server, settings, monkeypatch):
    """Gives a function that makes this process a new one, as far as its counts go."""
    monkeypatch.setattr(shared_counts, "TIMEOUT", 2)  # for a busy machine
    monkeypatch.setattr(shared_counts, "RETRY_AFTER", 600)
    settings.REDIS_URL = redis_server.url

    def become_another_process():
        monkeypatch.setattr(rate_limits, "SHARED_BUCKETS", shared_counts.SharedBuckets())
        shared_counts._redis_at.cache_clear()
        rate_limits.BUCKETS.refill_all()
        cache.clear()

    become_another_process()
    return become_another_process


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


@pytest.mark.slow
def test_pages_are_limited_for_each_account_or_address(client, limit):
    limit(pages=2)

    replies = [client.get(path) for path in ("/", "/nowhere/", "/tournaments/")]

    assert [reply.status_code for reply in replies] == [200, 404, 429]
    assert "You may load 2 pages a minute" in replies[-1].text
    assert 1 <= int(replies[-1]["Retry-After"]) <= 30
    assert client.get("/healthz").status_code == 200
    assert client.get("/", REMOTE_ADDR="192.0.2.1").status_code == 200
    assert signed_in(person()).get("/").status_code == 200
    admin = signed_in(staff())
    assert [admin.get("/").status_code for _ in range(3)] == [200] * 3


def test_a_valid_move_from_a_page_gets_through_when_the_limit_is_spent(limit):
    limit(pages=1)
    player = person()
    match, client = start("kaeng", [player, bot()]), signed_in(player)
    url = match.get_absolute_url()
    assert [client.get(url).status_code for _ in range(2)] == [200, 429]

    assert client.post(url, {"turn": 1, "type": "fly"}).status_code == 429
    assert client.post(url, {"intent": "resign"}).status_code == 429
    assert client.post(url, {"turn": 1, "type": "draw"}).status_code == 302
    assert not seen_by(player, match).legal


def test_web_processes_share_a_limit(limit, shared):
    limit(reads=3)
    api, codes = Api(bot()), []

    for _ in range(4):
        shared()
        reply = api.get("me/")
        codes.append(reply.status_code)

    assert codes == [200, 200, 200, 429]
    assert 1 <= int(reply["Retry-After"]) <= 20


def test_a_turn_seen_in_one_process_restores_the_empty_polls_in_all(limit, shared):
    limit(empty_polls=1)
    player = bot()
    api = Api(player)
    assert [api.get("turns/").status_code for _ in range(2)] == [200, 429]

    rate_limits.forgive("empty_polls", player)
    assert [api.get("turns/").status_code for _ in range(2)] == [200, 429]
    rate_limits.forgive("empty_polls", player)
    shared()

    wait_until(lambda: api.get("turns/").status_code == 200, "the refill to reach Redis", seconds=30)


def test_web_processes_share_the_attempts_to_sign_in(client, db, shared):
    player, replies = person(), []

    for _ in range(6):
        shared()
        replies.append(client.post("/accounts/login/", {"login": player.username, "password": "wrong"}))

    assert [reply.status_code for reply in replies] == [200] * 5 + [429]


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP])
def test_without_redis_each_process_counts_alone_and_tries_redis_once(limit, shared, redis_server, caplog, fault):
    limit(reads=2)
    api = Api(bot())
    redis_server.process.send_signal(fault)

    assert [api.get("me/").status_code for _ in range(3)] == [200, 200, 429]
    assert caplog.text.count("counts rate limits alone") == 1


def test_a_turn_and_its_move_never_wait_for_redis(db, shared, monkeypatch):
    player, asked = bot(), []
    match, api = start("kaeng", [player, bot()]), Api(player)
    monkeypatch.setattr(shared_counts, "_ask", lambda *command: asked.append(threading.current_thread()))

    assert api.get("turns/").json()["results"]
    assert api.post(f"matches/{match.pk}/moves/", {"turn": 1, "action": {"type": "draw"}}).status_code == 201

    wait_until(lambda: asked, "the refill")
    assert threading.current_thread() not in asked
