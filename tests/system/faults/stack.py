"""The Procfile's processes on a PostgreSQL and a Redis of their own, with a supervisor that restarts what dies."""

import itertools
import shlex
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager, suppress

import httpx
import psutil
import psycopg

from foundation.jobs.registry import QUEUES
from tests.harness.servers import Postgres, Redis, free_port, wait_until
from tests.harness.site import MANAGE, ROOT, Site

RECIPE = dict(line.split(": ", 1) for line in (ROOT / "Procfile").read_text().splitlines())
TWO_OF_EACH = [*RECIPE.values()] * 2
# Every line of the recipe, and a second of everything in two more processes.
COMPACT = [*RECIPE.values(), RECIPE["web"], "slowplay worker --beat"]
PATIENCE = 400  # seconds, for a very busy machine; nothing is timed


class Process:
    def __init__(self, line, site, log):
        self.port = free_port() if "$PORT" in line else None
        line = line.replace("0.0.0.0", "127.0.0.1")  # a test lets no other machine in
        _slowplay, *self.arguments = shlex.split(line.replace("$PORT", str(self.port)))
        self.role, self.log, self._site = self.arguments[0], log, site
        self.child = None
        self.exit_codes = []

    def start(self):
        with self.log.open("a") as log:
            command, site = [*MANAGE, *self.arguments], self._site
            self.child = subprocess.Popen(command, env=site.environment, cwd=site.home, stdout=log, stderr=log)

    def does(self, job):
        """A job is `web`, `beat` or a queue."""
        if self.role == "worker" and job in QUEUES:
            return "--queues" not in self.arguments or job in ",".join(self.arguments).split(",")
        return job == self.role or f"--{job}" in self.arguments

    def is_connected_to(self, port):
        with suppress(psutil.Error):
            return any(line.raddr[1:] == (port,) for line in psutil.Process(self.child.pid).net_connections())

    def kill(self):
        self.child.kill()
        self.child.wait()


class Stack:
    def __init__(self, home, lines, postgres, redis):
        self.postgres, self.redis = postgres, redis
        self.site = Site(home, DATABASE_URL=postgres.url(), REDIS_URL=redis.url)
        self.processes = [Process(line, self.site, self.site.home / f"{n}.log") for n, line in enumerate(lines)]
        self.webs = self.with_role("web")
        self.site.environment["SLOWPLAY_URL"] = f"http://127.0.0.1:{self.webs[0].port}"
        # A pool that trims its connections may close one that another thread has just taken.
        untrimmed = httpx.Limits(max_connections=None, max_keepalive_connections=None, keepalive_expiry=None)
        self.http = httpx.Client(timeout=90, limits=untrimmed, trust_env=False, verify=False)
        self.supervising = threading.RLock()  # whoever holds it keeps the supervisor from restarting anything
        self._turns = itertools.cycle(self.webs)
        self._over = False

    def with_role(self, role):
        return [process for process in self.processes if process.role == role]

    def start(self):
        """All at once on an empty database, so that they race to migrate it."""
        for process in self.processes:
            process.start()
        threading.Thread(target=self._supervise, daemon=True).start()
        self.wait_until_at_work()

    def stop(self):
        with self.supervising:
            self._over = True
            for process in self.processes:
                if process.child:
                    process.kill()
        self.http.close()

    def wait_for_webs(self):
        for web in self.webs:
            wait_until(lambda web=web: self._is_ready(web), "a web process", PATIENCE)

    def wait_until_at_work(self):
        self.wait_for_webs()
        others = [process for process in self.processes if process.role != "web"]
        wait_until(lambda: all(one.is_connected_to(self.redis.port) for one in others), "workers and beat", PATIENCE)

    def request(self, method, path, token=None, web=None, **options):
        """One try, at the given web process or else at each in turn. A path with no leading slash is the API's."""
        address = f"http://127.0.0.1:{(web or next(self._turns)).port}{'' if path[0] == '/' else '/api/v1/'}{path}"
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return self.http.request(method, address, headers=headers, **options)

    def insist(self, method, path, token=None, **options):
        """Try until there is an answer, as a well-made client does."""

        def answer():
            try:
                reply = self.request(method, path, token, **options)
            except httpx.TransportError:
                return None
            return None if reply.status_code in (429, 503) else reply

        return wait_until(answer, f"an answer to {method} {path}", PATIENCE)

    def call(self, method, path, token=None, **options):
        reply = self.insist(method, path, token, **options)
        assert reply.is_success, f"{method} {path}: {reply.status_code} {reply.text}"
        return reply.json()

    def query(self, query, *params):
        with psycopg.connect(self.postgres.url(), connect_timeout=60) as line:
            return line.execute(query, params).fetchall()

    @property
    def output(self):
        return "".join(process.log.read_text() for process in self.processes)

    def _is_ready(self, web):
        try:
            return self.request("GET", "/healthz", web=web).status_code == 200
        except httpx.TransportError:
            return False

    def _supervise(self):
        while not self._over:
            with self.supervising:
                for process in self.processes:
                    if not self._over and (code := process.child.poll()) is not None:
                        process.exit_codes.append(code)
                        process.start()
            time.sleep(0.1)


@contextmanager
def running(home, lines):
    with ExitStack() as undo:
        postgres = Postgres(fsync=True)
        undo.enter_context(_reserved(postgres.port))
        undo.callback(postgres.start().remove)
        redis = Redis()
        undo.enter_context(_reserved(redis.port))
        undo.callback(redis.start().stop)
        stack = Stack(home, lines, postgres, redis)
        for web in stack.webs:
            undo.enter_context(_reserved(web.port))
        undo.callback(stack.stop)
        stack.start()
        yield stack


@contextmanager
def _reserved(port):
    """While its server is dead, Linux then gives the port to nobody else, and the server can still take it back."""
    with socket.socket() as holder:
        if sys.platform == "linux":
            holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            holder.bind(("127.0.0.1", port))
        yield
