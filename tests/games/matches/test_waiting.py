"""The gateway, on a real server."""

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from accounts.auth.tokens import issue_token
from slowplay.server.waiting import WaitingRoom
from tests.harness.play import bot, start

pytestmark = pytest.mark.both_databases


def test_a_waiting_inbox_answers_when_a_turn_comes_and_holds_up_nobody(live_site):
    ana, ben = bot(), bot()
    match = start("kaeng", [ana, ben])
    first, second = live_site.api(issue_token(ana)), live_site.api(issue_token(ben))
    idlers = [live_site.api(issue_token(bot())) for _ in range(12)]  # more than Django has threads

    with ThreadPoolExecutor(13) as threads:
        idle = [threads.submit(idler.get, "turns/?wait=2") for idler in idlers]
        waiting = threads.submit(second.get, "turns/?wait=60")
        for _ in ("draw", "discard"):
            [state] = first.get("turns/?wait=60").json()["results"]
            first.post(f"matches/{match.pk}/moves/", json={"turn": state["turn"], "action": state["legal"][0]})

        assert [state["turn"] for state in waiting.result().json()["results"]] == [3]
        assert [reply.result().json() for reply in idle] == [{"results": [], "next": None}] * 12


@pytest.mark.parametrize(("woken", "expected"), [("match", True), ("chat", True), ("other", False)])
@pytest.mark.parametrize("before_the_wait", [False, True])
def test_a_request_may_wait_on_several_topics(woken, expected, before_the_wait):
    async def wait():
        room, loop = WaitingRoom(), asyncio.get_running_loop()
        mark = room.mark()
        if before_the_wait:
            room.wake([woken])
        else:
            loop.call_soon(room.wake, [woken])
        was_woken = await room.wait(["match", "chat", "chat"], mark, loop.time() + 0.3, asyncio.Event().wait)
        assert room._waiting == {}
        return was_woken

    with ThreadPoolExecutor(1) as thread:  # a browser's event loop may be running on this one
        assert thread.submit(asyncio.run, wait()).result() is expected


def test_a_body_past_the_limit_is_refused_before_it_is_sent(live_site):
    with socket.create_connection(("127.0.0.1", live_site.port)) as line:
        line.sendall(b"POST /api/v1/moves/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999999999\r\n\r\n")
        reply = line.makefile("rb").read()
    assert b" 413 " in reply
    assert b'"too_large"' in reply


def test_a_chunked_body_is_read(live_site):
    reply = live_site.api(issue_token(bot())).post("moves/", content=iter([b'{"moves"', b":[]}"]))
    assert reply.json() == {"results": []}


def test_a_head_request_and_an_unknown_host_are_answered_cleanly(live_site):
    assert httpx.head(f"{live_site.url}/healthz", trust_env=False).status_code == 200
    assert live_site.api().get("games/", headers={"Host": "elsewhere.example"}).json()["code"] == "unknown_host"
