"""Pages that are slow to make must not take every thread of the web process."""

import asyncio
import threading

import pytest

from slowplay.server import gateway
from slowplay.server.waiting import WaitingRoom


@pytest.mark.parametrize("path", ["/api/v1/turns/", "/api/v1/moves/", "/api/v1/matches/a/moves/", "/matches/a/"])
def test_a_move_is_answered_while_more_pages_hang_than_there_are_threads(settings, monkeypatch, path):
    front, has_moved = gateway.Gateway(WaitingRoom()), threading.Event()

    def ask_django(environ, body):
        if environ["REQUEST_METHOD"] == "POST":
            has_moved.set()
        return gateway.Reply(200 if has_moved.wait(20) else 504, [], b"")

    async def crowd():
        page = {"REQUEST_METHOD": "GET", "PATH_INFO": "/matches/a/replay/"}
        requests = [page] * 2 * settings.WEB_THREADS + [{"REQUEST_METHOD": "POST", "PATH_INFO": path}]
        return await asyncio.gather(*(front._run_view(request, b"") for request in requests))

    monkeypatch.setattr(front, "_ask_django", ask_django)

    assert {reply.status for reply in asyncio.run(crowd())} == {200}
