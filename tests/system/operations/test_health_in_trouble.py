"""What a probe is told when the site can read but not write, and whatever host it names."""

import sqlite3
import time
from contextlib import closing
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.contrib.sessions.models import Session
from django.db import DatabaseError, OperationalError, connection, transaction
from django.utils import timezone

from foundation.jobs.registry import JOBS
from slowplay import environment, errors
from slowplay.operations import backlog, storage
from tests.harness.play import person
from tests.harness.servers import wait_until
from tests.harness.site import Site
from tests.system.compatibility.release import RELEASES, unpack_database

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _no_writes_seen_yet(monkeypatch):
    monkeypatch.setattr(storage, "WRITES", storage.Writes())


def test_health_is_degraded_while_writes_wait_for_a_lock(tmp_path):
    unpack_database(RELEASES[-1], tmp_path)  # quicker than migrating a new one
    site = Site(tmp_path).start()

    def health():
        report = site.api().get(f"{site.url}/healthz").json()
        return report["status"], report["writes"]

    try:
        with closing(sqlite3.connect(tmp_path / "slowplay.sqlite3", timeout=60)) as other:
            other.execute("BEGIN IMMEDIATE")
            wait_until(lambda: health() == ("degraded", "failing"), "the stalled writes to show")
        wait_until(lambda: health() == ("ok", "ok"), "the site to recover")
    finally:
        assert site.stop() == 0


@pytest.mark.postgres
@pytest.mark.parametrize("path", ["/", "/api/v1/matches/"])
def test_a_full_disk_that_a_request_meets_shows_in_health_for_a_minute(client, db, monkeypatch, path):
    def fill_the_disk(execute, *arguments):
        with transaction.atomic():
            execute("DO $$ BEGIN RAISE disk_full; END $$", None, *arguments[2:])

    client.raise_request_exception = False
    client.force_login(person())
    with connection.execute_wrapper(once(fill_the_disk)):
        assert client.get(path).status_code == 503
    storage.WRITES.note_success()

    assert client.get("/healthz").json()["writes"] == "disk_full"
    assert "slowplay_database_writable 0.0" in client.get("/metrics").text
    monkeypatch.setattr(storage, "time", SimpleNamespace(monotonic=lambda: time.monotonic() + 61))
    storage.WRITES.note_success()
    assert client.get("/healthz").json()["status"] == "ok"


def once(wrapper):
    pending = [wrapper]
    return lambda execute, *arguments: pending.pop()(execute, *arguments) if pending else execute(*arguments)


def test_a_full_disk_under_sqlite_shows_before_any_write_fails(tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "connection", SimpleNamespace(vendor="sqlite", settings_dict={"NAME": tmp_path / "a"}))
    assert storage.WRITES.state() == "ok"

    monkeypatch.setattr(storage.shutil, "disk_usage", lambda folder: SimpleNamespace(free=4096))

    assert storage.WRITES.state() == "disk_full"


@pytest.mark.parametrize("fault", [OperationalError, DatabaseError])
def test_health_is_json_when_the_database_fails(client, db, monkeypatch, fault):
    def fail(now):
        raise fault

    monkeypatch.setattr(backlog, "ages", fail)

    reply = client.get("/healthz")
    assert (reply.status_code, reply.json()["status"]) == (503, "down")
    assert errors.unavailable("/healthz").content == reply.content  # as the gateway answers for a busy thread


@pytest.mark.parametrize("host", ["10.1.2.3:8000", "web:8000", "[fd00::7]:8000", "my_web:8000"])
def test_a_probe_may_name_any_host_and_needs_no_tls(client, db, settings, host):
    settings.SECURE_SSL_REDIRECT = True

    assert client.get("/healthz", headers={"Host": host}).json()["status"] == "ok"
    assert client.get("/metrics", headers={"Host": host}).status_code == 200
    assert client.get("/", headers={"Host": host}, secure=True).status_code == 400


def test_metrics_under_another_sites_domain_need_the_token(client, db, settings):
    assert client.get("/metrics", headers={"Host": "web.example.org"}).status_code == 403
    settings.METRICS_TOKEN = "scrape"
    headers = {"Host": "web.example.org", "Authorization": "Bearer scrape"}
    assert client.get("/metrics", headers=headers).status_code == 200


def test_a_setting_adds_hosts(client, db, settings, monkeypatch):
    monkeypatch.setenv("SLOWPLAY_ALLOWED_HOSTS", "Web:8000, .example.org")
    settings.ALLOWED_HOSTS = environment.other_hosts()

    codes = [client.get("/", headers={"Host": host}).status_code for host in ("web:8000", "a.example.org", "other")]

    assert codes == [200, 200, 400]


def test_expired_sessions_are_cleared(db):
    now = timezone.now()
    for key, days in [("old", -1), ("live", 1)]:
        Session.objects.create(session_key=key, expire_date=now + timedelta(days=days))

    JOBS["slowplay.forget_expired_sessions"].work(now)

    assert [session.pk for session in Session.objects.all()] == ["live"]
