import threading
import time
from contextlib import suppress
from functools import partial
from types import SimpleNamespace

import pytest
import redis
import time_machine

from foundation.jobs import hints, running
from foundation.jobs.registry import Job
from slowplay.server.celery_app import EagerConsumer, HintingScheduler, make_app
from tests.harness.servers import wait_until

FREQUENT, RARE = "games.resolve_turns", "slowplay.forget_expired_sessions"


@pytest.fixture
def runner(db, monkeypatch):
    monkeypatch.setattr(running, "close_old_connections", lambda: None)
    return running.QueueRunner("chores")


@pytest.fixture
def counted(runner, monkeypatch):
    runs = []
    job = Job("count", "chores", 1, runs.append)
    monkeypatch.setattr(running, "JOBS", {job.name: job})
    return partial(runner.run_for_hint, job), runs


@pytest.fixture
def broker(redis_server, settings):
    settings.REDIS_URL = redis_server.url
    with redis.Redis.from_url(redis_server.url) as broker:
        yield broker


@pytest.fixture
def publisher(broker):
    publisher = hints._Publisher()
    publisher.make_app = make_app
    yield publisher
    # Its thread never ends. Left alone, it would complain of the stopped broker in the logs of later tests.
    publisher._publish_for_ever = lambda app: threading.Event().wait()


def test_a_backlog_of_hints_however_old_costs_one_run(counted):
    task, runs = counted

    for sent_at in [time.time() - 86_400] * 50:
        task(sent_at)

    assert len(runs) == 1


def test_a_hint_sent_after_the_last_run_began_gets_a_run_of_its_own(counted):
    task, runs = counted

    task(time.time())
    task(time.time())

    assert len(runs) == 2


def test_chores_go_on_when_the_system_clock_is_set_back(counted):
    task, runs = counted
    task(time.time())

    with time_machine.travel(time.time() - 3600):
        task(time.time())

    assert len(runs) == 2


def test_a_worker_sweeps_by_itself_only_while_hints_do_not_come(runner, counted, monkeypatch):
    task, runs = counted
    clock = SimpleNamespace(time=time.time)
    monkeypatch.setattr(running, "time", clock)

    def sweeps_in(second, *, hinted):
        clock.monotonic = lambda: second
        if hinted:
            task(time.time())
        runs.clear()
        runner.sweep()
        return len(runs)

    assert [sweeps_in(second, hinted=second < 3 or second > 6) for second in range(9)] == [0, 0, 0, 0, 1, 1, 1, 0, 0]


def test_a_stopping_worker_starts_no_job(runner, counted):
    task, runs = counted

    runner.stop()
    task(time.time())

    assert runs == []


def test_a_queue_that_nobody_reads_stops_growing_and_its_hint_leaves_once_there_is_room(broker, publisher):
    broker.lpush("mail", *["unread"] * hints.FULL_QUEUE)

    publisher.want(RARE)
    publisher.want(FREQUENT)
    wait_until(lambda: broker.llen("referee"), "the hint for the queue with room")
    assert broker.llen("mail") == hints.FULL_QUEUE

    broker.delete("mail")
    assert RARE.encode() in wait_until(lambda: broker.rpop("mail"), "the hint that was kept")


def test_a_hint_outlives_the_broker(redis_server, broker, publisher, caplog):
    publisher.want(FREQUENT)
    wait_until(lambda: broker.llen("referee"), "a first hint")
    redis_server.stop()

    publisher.want(RARE)
    wait_until(lambda: "cannot be reached" in caplog.text and RARE in publisher._wanted, "the hint to fail")
    redis_server.start()

    assert RARE.encode() in wait_until(lambda: broker.rpop("mail"), "the hint that was kept")


def test_beat_hints_even_the_rarest_chore_as_it_starts_and_needs_no_connection(monkeypatch, settings):
    hinted, app = [], make_app()
    monkeypatch.setattr(hints, "hint_now", hinted.append)
    monkeypatch.setattr(app, "connection_for_write", None)

    scheduler = HintingScheduler(app)
    scheduler.tick()
    assert RARE in hinted

    hinted.clear()
    with time_machine.travel(time.time() - 3600):  # a clock that is set back does not stop it
        wait_until(lambda: scheduler.tick() is not None and FREQUENT in hinted, "a beat")
    assert RARE not in hinted


def test_a_worker_does_not_wait_ever_longer_for_the_broker(redis_server, broker, monkeypatch):
    redis_server.stop()
    naps = []

    def nap(seconds):
        if threading.current_thread() is threading.main_thread():
            naps.append(seconds)
            if len(naps) == 30:
                raise KeyboardInterrupt

    monkeypatch.setattr("kombu.utils.functional.sleep", nap)
    with suppress(KeyboardInterrupt), make_app().connection_for_read() as connection:
        EagerConsumer.ensure_connected(None, connection)

    assert naps == [hints.RECONNECT_SECONDS] * 30
