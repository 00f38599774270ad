"""It neither answers nor refuses, so each try to connect takes its whole timeout."""

import asyncio
import logging
import threading

from slowplay.operations.logs import Repeats
from slowplay.server import gateway
from slowplay.server.waiting import WaitingRoom


def test_requests_queued_behind_a_timeout_get_their_503_without_one_of_their_own(settings, monkeypatch):
    settings.WEB_THREADS = 1
    monkeypatch.setattr(gateway, "SLOW_FAILURE", 0)
    front, tries, all_queued = gateway.Gateway(WaitingRoom()), [], threading.Event()

    def time_out(environ, body):
        all_queued.wait()
        tries.append(environ["PATH_INFO"])
        return gateway.Reply(503, [], b"")

    async def ask(*paths):
        requests = [{"REQUEST_METHOD": "GET", "PATH_INFO": path} for path in paths]
        asked = [asyncio.ensure_future(front._answer(request, b"", None)) for request in requests]
        await asyncio.sleep(0)
        all_queued.set()
        return await asyncio.gather(*asked)

    monkeypatch.setattr(front, "_ask_django", time_out)
    _, api, page = asyncio.run(ask("/first", "/api/v1/turns/", "/"))
    asyncio.run(ask("/later"))

    assert tries == ["/first", "/later"]
    assert (api.status, page.status) == (503, 503)
    assert b'"code":"unavailable"' in api.body
    assert b"<html" in page.body


def test_the_same_complaint_is_logged_twice_a_minute():
    repeats = Repeats()

    def passes(message, second, level=logging.WARNING):
        return repeats.filter(logging.makeLogRecord({"msg": message, "levelno": level, "created": second}))

    assert [second for second in range(60) if passes("No database.", second)] == [0, 30]
    assert passes("No broker.", 59)
    assert all(passes("A request.", 59, logging.INFO) for _ in range(2))
