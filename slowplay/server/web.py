"""The web process: uvicorn in front of the gateway, the listener for wake-ups, and the site's pulse."""

import asyncio
import logging
import resource
import signal
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from django.conf import settings
from django.db import connection
from django.utils import timezone

from foundation import failures
from foundation.db import sql
from foundation.http import long_poll
from games.clocks import outages
from slowplay.operations import storage
from slowplay.server.gateway import Gateway
from slowplay.server.waiting import WaitingRoom

logger = logging.getLogger(__name__)

# A move gives up the interpreter at every query, and waits this long for each busy thread. Python's usual is 5 ms.
SWITCH_SECONDS = 0.0015


class WebServer(uvicorn.Server):
    def __init__(self, each_second: Callable[[], None] = lambda: None) -> None:
        self._room = WaitingRoom()
        self._stopping = threading.Event()
        self._each_second = each_second
        config = uvicorn.Config(
            Gateway(self._room),
            interface="asgi3",
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            forwarded_allow_ips=settings.PROXIES,
            server_header=False,
            backlog=4096,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=10,
        )
        super().__init__(config)

    def serve_until_stopped(self, listener: socket.socket) -> None:
        connection.close()
        sys.setswitchinterval(SWITCH_SECONDS)
        # uvicorn drains first and then passes the signal on to this handler.
        for stop_signal in (signal.SIGTERM, signal.SIGINT):
            signal.signal(stop_signal, lambda *_: sys.exit(0))
        self.run([listener])

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        _allow_many_sockets()
        loop = asyncio.get_running_loop()

        def on_wake(topics: list[str] | None) -> None:
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(self._room.wake, topics)

        long_poll.listen(on_wake, self._stopping)
        threading.Thread(target=self._pulse, name="pulse", daemon=True).start()
        await super().startup(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._stopping.set()
        self._room.close()
        await super().shutdown(sockets)

    def _pulse(self) -> None:
        storage.WRITES.note_success()  # starts the count, in case no write ever works
        while not self._stopping.is_set():
            try:
                self._each_second()
                sql.drop_dead_connection()
                outages.note_site_is_up(timezone.now())
                storage.WRITES.note_success()
            except Exception as error:  # were this thread to end, every clock would stop for good
                storage.WRITES.note_error(error)
                if not failures.is_database_down(error):
                    logger.error("The pulse failed: %s", failures.describe(error))
                connection.close()
            self._stopping.wait(1)


def _allow_many_sockets() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 65_536)), hard))
