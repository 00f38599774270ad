"""Pages that are slow to make must not take every thread of the web process."""

import asyncio
import threading

import pytest
from django.urls import reverse

from slowplay.server import gateway
from slowplay.server.waiting import WaitingRoom


def statuses_behind(hanging_path, method, path, settings, monkeypatch):
    """Twice as many requests as there are threads hang until the last one, which differs, has been answered."""
    front, is_answered = gateway.Gateway(WaitingRoom()), threading.Event()
    hanging, last = {"REQUEST_METHOD": "GET", "PATH_INFO": hanging_path}, {"REQUEST_METHOD": method, "PATH_INFO": path}

    def ask_django(environ, body):
        if environ is last:
            is_answered.set()
        return gateway.Reply(200 if is_answered.wait(20) else 504, [], b"")

    async def crowd():
        requests = [hanging] * 2 * settings.WEB_THREADS + [last]
        return await asyncio.gather(*(front._run_view(request, b"") for request in requests))

    monkeypatch.setattr(front, "_ask_django", ask_django)
    return {reply.status for reply in asyncio.run(crowd())}


@pytest.mark.parametrize("route", ["api-turns", "api-moves", "api-move", "match"])
def test_a_move_does_not_wait_for_pages(settings, monkeypatch, route):
    """By the routes' names, since the lanes know them only by their paths."""
    path = reverse(route, args=["a"] if route in ("api-move", "match") else [])

    assert statuses_behind("/tournaments/", "POST", path, settings, monkeypatch) == {200}


def test_a_page_does_not_wait_for_replays(settings, monkeypatch):
    replay, board = reverse("replay", args=["a"]), reverse("match", args=["b"])

    assert statuses_behind(replay, "GET", board, settings, monkeypatch) == {200}
