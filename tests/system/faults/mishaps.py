"""What can go wrong. Each is a context: the fault lasts until its end, and touches only the stack's own children."""

import signal
import threading
from contextlib import contextmanager
from functools import partial

import redis

from foundation.jobs.registry import QUEUES
from tests.harness.servers import wait_until


@contextmanager
def killed(role, stack, random):
    with stack.supervising:
        random.choice(stack.with_role(role)).kill()
        yield


@contextmanager
def all_killed(role, stack, random=None):
    with stack.supervising:
        for process in stack.processes:
            if process.does(role):
                process.kill()
        yield


every_referee_killed = partial(all_killed, "referee")


@contextmanager
def redis_killed(stack, random=None):
    stack.redis.stop()
    try:
        yield
    finally:
        stack.redis.start()


@contextmanager
def redis_frozen(stack, random=None):
    stack.redis.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        stack.redis.process.send_signal(signal.SIGCONT)


@contextmanager
def redis_flushed(stack, random=None):
    with _broker(stack) as broker:
        broker.flushall()
        yield
        broker.flushall()


@contextmanager
def postgres_crashed(stack, random=None):
    stack.postgres.stop()
    try:
        yield
    finally:
        stack.postgres.start()


@contextmanager
def messages_dropped(stack, random):
    with _intercepted(stack, lambda broker, queue, message: None):
        yield


@contextmanager
def messages_doubled(stack, random):
    with _intercepted(stack, lambda broker, queue, message: broker.lpush(queue, message, message)):
        yield


@contextmanager
def messages_delayed(stack, random):
    """They come after the fault, and out of order."""
    held = []
    with _intercepted(stack, lambda broker, *caught: held.append(caught)):
        yield
    with _broker(stack) as broker:
        for queue, message in reversed(held):
            broker.lpush(queue, message)


@contextmanager
def _intercepted(stack, handle):
    """Compete with the workers for messages, and so take about a third of them; at least three."""
    caught, over = [], threading.Event()

    def intercept():
        with _broker(stack) as broker:
            while not over.is_set():
                if found := broker.brpop(QUEUES, 0.1):
                    handle(broker, *found)
                    caught.append(found)
                over.wait(0.002)  # or it would do little but take its own copies

    thief = threading.Thread(target=intercept, daemon=True)
    thief.start()
    try:
        yield
        wait_until(lambda: len(caught) >= 3, "messages to tamper with")
    finally:
        over.set()
        thief.join()


def _broker(stack):
    return redis.Redis.from_url(stack.redis.url, socket_timeout=90)


MISHAPS = {
    "kill a worker": partial(killed, "worker"),
    "kill a web process": partial(killed, "web"),
    "kill a beat": partial(killed, "beat"),
    "kill Redis": redis_killed,
    "freeze Redis": redis_frozen,
    "flush Redis": redis_flushed,
    "crash PostgreSQL": postgres_crashed,
    "drop messages": messages_dropped,
    "double messages": messages_doubled,
    "delay messages": messages_delayed,
}
# Each takes several processes' start-up, which the short run cannot spare.
WORSE_MISHAPS = {
    "kill every referee": every_referee_killed,
    "kill every web process": partial(all_killed, "web"),
    "kill every beat": partial(all_killed, "beat"),
}
