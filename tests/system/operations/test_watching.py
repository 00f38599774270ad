"""Health, metrics, logs, and the settings behind a TLS proxy."""

import json
import logging
import subprocess
from datetime import timedelta

import pytest
import time_machine
from django.db import OperationalError
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from games.models import LiveMatch
from games.play import moves
from slowplay.operations import logs
from tests.harness.play import bot, settle, start
from tests.harness.servers import free_port
from tests.harness.site import MANAGE, clean_environment


@pytest.mark.django_db
def test_health_shows_the_age_of_the_oldest_due_work(client):
    ana = bot()
    match = start("kaeng", [ana, bot()])
    with time_machine.travel(timezone.now(), tick=False) as clock:
        moves.submit_move(ana.pk, match.pk, 1, {"type": "draw"}, timezone.now())
        clock.shift(timedelta(seconds=90))

        behind = client.get("/healthz").json()
        settle()
        caught_up = client.get("/healthz").json()

    assert (behind["status"], behind["oldest_due_seconds"], behind["due_seconds"]["moves"]) == ("degraded", 90, 90)
    assert (caught_up["status"], caught_up["database"], caught_up["oldest_due_seconds"]) == ("ok", "up", 0)


@pytest.mark.django_db
def test_health_shows_the_broker(client, settings, redis_server):
    settings.REDIS_URL = redis_server.url
    assert client.get("/healthz").json()["broker"] == "up"

    settings.REDIS_URL = f"redis://127.0.0.1:{free_port()}"
    reply = client.get("/healthz")
    assert (reply.status_code, reply.json()["broker"], reply.json()["status"]) == (200, "down", "degraded")


@pytest.mark.django_db
def test_metrics_name_routes_and_never_addresses(client):
    match = start("pets", [bot(), bot()])
    client.get(f"/api/v1/matches/{match.pk}/")

    text = client.get("/metrics").text

    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    assert any(s.labels.get("route", "").startswith("/api/v1/matches/<") and s.value for s in samples)
    assert [s.value for s in samples if (s.name, s.labels) == ("slowplay_open", {"kind": "matches"})] == [1]
    assert match.pk not in text


@pytest.mark.django_db
def test_metrics_are_for_this_machine_or_the_bearer_of_their_token(client, settings):
    assert client.get("/metrics", headers={"X-Forwarded-For": "203.0.113.9"}).status_code == 403
    settings.METRICS_TOKEN = "scrape"
    assert client.get("/metrics").status_code == 403
    assert client.get("/metrics", headers={"Authorization": "Bearer scrape"}).status_code == 200


@pytest.mark.django_db
@pytest.mark.parametrize("path", ["/matches/{}/", "/api/v1/matches/{}/"])
@pytest.mark.parametrize(("fault", "status"), [(ValueError, 500), (OperationalError, 503)])
def test_a_fault_quotes_nothing_in_the_reply_or_the_log(client, caplog, monkeypatch, path, fault, status):
    match = start("pets", [bot(), bot()])
    seed = LiveMatch.objects.get().seed

    def fail(*arguments):
        raise fault(seed)

    monkeypatch.setattr("games.queries.match_state.states_of", fail)
    client.raise_request_exception = False
    with caplog.at_level(logging.INFO):
        reply = client.get(path.format(match.pk))

    lines = [formatter.format(record) for record in caplog.records for formatter in (logs.Text(), logs.Json())]
    assert reply.status_code == status
    assert "/matches/<" in json.loads(lines[-1])["message"]
    assert not any(secret in text for text in [reply.text, *lines] for secret in (seed, match.pk))


def slowplay(*arguments, **settings):
    return subprocess.run([*MANAGE, *arguments], env=clean_environment(**settings), capture_output=True, text=True)


@pytest.mark.slow
def test_behind_a_tls_proxy_the_deployment_check_is_clean(tmp_path):
    settings = {"SLOWPLAY_HOME": str(tmp_path), "SLOWPLAY_URL": "https://play.example.org"}
    done = slowplay("check", "--deploy", "--fail-level", "WARNING", **settings)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("name", ["SLOWPLAY_URL", "DATABASE_URL", "REDIS_URL", "SLOWPLAY_LOG_FORMAT"])
def test_a_mistyped_setting_is_named_in_one_line(tmp_path, name):
    done = slowplay("serve", **{"SLOWPLAY_HOME": str(tmp_path), name: "nonsense"})
    assert (done.returncode, name in done.stderr, done.stderr.count("\n")) == (1, True, 1)
