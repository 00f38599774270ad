import psutil
import pytest

from tests.harness.servers import wait_until
from tests.harness.site import Site
from tests.system.faults.scenes import waiting_requests


@pytest.fixture
def site(tmp_path, migrated_postgres_url, redis_server):
    site = Site(tmp_path, DATABASE_URL=migrated_postgres_url, REDIS_URL=redis_server.url)
    yield site.start()
    site.stop()


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def workers_of(site):
    return set(filter(is_alive, psutil.Process(site.process.pid).children()))


def test_serve_replaces_a_dead_worker_and_on_sigterm_answers_those_waiting_and_leaves_no_child(site):
    victim, *_ = first = workers_of(site)
    victim.kill()
    wait_until(lambda: workers_of(site) - first, "another worker")
    workers = workers_of(site)

    with waiting_requests(site.url, *site.tokens("idler", "--bot")) as waits:
        assert site.stop() == 0
        assert {wait.result().status_code for wait in waits} == {200}

    assert len(workers) == len(first)
    assert not any(map(is_alive, workers))


def test_the_workers_of_serve_end_when_it_is_killed(site):
    workers = workers_of(site)

    site.process.kill()
    site.process.wait()

    assert workers
    wait_until(lambda: not any(map(is_alive, workers)), "the orphans to end")
