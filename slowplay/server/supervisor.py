"""The worker processes of `slowplay serve` on Redis. One that dies is started again."""

import logging
import os
import subprocess
import sys

from django.conf import settings

logger = logging.getLogger(__name__)

# The referee has a process to itself, so that no thinking bot delays it. Each process costs about 90 MB.
ROLES = (["--queues", "referee"], ["--queues", "bots,chores,mail,rebuilds,chat", "--beat"])


class WorkerProcesses:
    def __init__(self) -> None:
        self._children: list[subprocess.Popen[bytes]] = []
        self._stopping = False

    def start(self) -> None:
        self._children = [_spawn(role) for role in ROLES]

    def revive(self) -> None:
        for index, child in enumerate(self._children):
            if child.poll() is not None and not self._stopping:
                logger.warning("The worker %s exited with %s; starting another.", ROLES[index][1], child.returncode)
                self._children[index] = _spawn(ROLES[index])

    def stop(self) -> None:
        self._stopping = True
        for child in self._children:
            child.terminate()
        for child in self._children:
            try:
                child.wait(12)
            except subprocess.TimeoutExpired:
                child.kill()


def own_command(*arguments: str) -> list[str]:
    return [sys.executable, "-P", "-m", "slowplay", *arguments]


def own_environment(**changes: str) -> dict[str, str]:
    # Our own path, so that a child runs this code whether it is installed or a checkout.
    return {**os.environ, "SLOWPLAY_URL": settings.SITE_URL, "PYTHONPATH": os.pathsep.join(sys.path), **changes}


def _spawn(role: list[str]) -> subprocess.Popen[bytes]:
    command = own_command("worker", *role, "--parent", str(os.getpid()))
    return subprocess.Popen(command, env=own_environment(), stdin=subprocess.DEVNULL)
