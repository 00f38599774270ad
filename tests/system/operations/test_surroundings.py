"""Databases and brokers as operators really find them, and the files that deploy the site."""

import shutil
import sqlite3
import subprocess
import uuid
from types import SimpleNamespace

import psycopg
import pytest
import redis
import yaml
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError
from kombu.exceptions import OperationalError

from foundation import redis_connection
from foundation.db import requirements
from slowplay import environment
from slowplay.operations.health import broker_state
from slowplay.server import processes
from slowplay.server.celery_app import make_app
from tests.conftest import missing
from tests.harness import databases
from tests.harness.servers import free_port, is_listening, wait_until
from tests.harness.site import ROOT, Site


def run(site, *arguments):
    command = [*site.program, *arguments]
    done = subprocess.run(command, env=site.environment, capture_output=True, text=True, timeout=60)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def execute(url, statement):
    with psycopg.connect(url, autocommit=True) as line:
        line.execute(statement)


def test_an_old_sqlite_is_refused_with_the_cure(monkeypatch):
    monkeypatch.setattr(requirements, "connection", SimpleNamespace(vendor="sqlite"))
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 35, 0))
    requirements.check_database(is_new_site=False)

    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(CommandError, match=r"has 3\.34\.1.*set DATABASE_URL"):
        requirements.check_database(is_new_site=False)


@pytest.fixture
def ascii_url(postgres_url):
    name = f"test_{uuid.uuid4().hex}"
    execute(postgres_url, f"CREATE DATABASE {name} ENCODING SQL_ASCII LOCALE 'C' TEMPLATE template0")
    yield databases.url_of(name)
    execute(postgres_url, f"DROP DATABASE {name} WITH (FORCE)")


def test_sql_ascii_is_refused_for_a_new_site_and_an_existing_one_is_warned_and_backed_up(tmp_path, ascii_url):
    site = Site(tmp_path, DATABASE_URL=ascii_url)
    refused = run(site, "serve", "--port", str(site.port))
    assert (refused.returncode, "createdb --encoding UTF8" in refused.stderr) == (1, True)

    site.command("migrate")
    site.start().stop()

    assert "encoding is SQL_ASCII" in site.output
    assert "Wrote" in site.command("backup", str(tmp_path / "site.zip"))


@pytest.mark.postgres
def test_a_role_that_may_not_create_tables_matters_only_while_migrations_are_pending(tmp_path, postgres_url):
    role = f"role_{uuid.uuid4().hex}"
    execute(postgres_url, f"CREATE ROLE {role} LOGIN; REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    site = Site(tmp_path, DATABASE_URL=postgres_url.replace("slowplay@", f"{role}@"))

    refused = run(site, "serve", "--port", str(site.port))
    assert (refused.returncode, refused.stderr.count("\n"), "GRANT" in refused.stderr) == (1, 1, True)

    with databases.new_database(migrated=True) as name:
        for kind in ("TABLES", "SEQUENCES"):
            execute(databases.url_of(name), f"GRANT ALL ON ALL {kind} IN SCHEMA public TO {role}")
        url = databases.url_of(name).replace("slowplay@", f"{role}@")
        assert Site(tmp_path, DATABASE_URL=url).start().stop() == 0


def test_options_in_the_database_url_are_added_to_ours(postgres_url):
    given = environment.database(f"{postgres_url}?options=-c%20search_path%3Dclub%20-c%20jit%3Don")["OPTIONS"]

    with psycopg.connect(postgres_url, options=given["options"]) as line:
        shown = [line.execute(f"SHOW {name}").fetchone()[0] for name in ("search_path", "jit", "plan_cache_mode")]

    assert shown == ["club", "on", "force_generic_plan"]


def workers_reach_redis():
    try:
        with make_app().connection_for_write(transport_options={"max_retries": 0}) as line:
            return line.default_channel.client.set("seen", "yes")
    except (OperationalError, redis.RedisError):
        return False


@pytest.mark.parametrize(("ending", "db"), [("", 0), ("/3", 3), ("?db=4", 4), ("/3?db=4&socket_timeout=9", 4)])
def test_workers_and_health_use_the_same_redis_database(redis_server, settings, ending, db):
    with redis.Redis(port=redis_server.port, host="127.0.0.1") as admin:
        admin.config_set("requirepass", "a;b@c/d")
    settings.REDIS_URL = f"redis://:a%3Bb%40c%2Fd@127.0.0.1:{redis_server.port}{ending}"

    assert workers_reach_redis()
    assert broker_state() == "up"
    assert list(redis_connection.client(settings.REDIS_URL, 30).info("keyspace")) == [f"db{db}"]
    assert redis_connection.client(settings.REDIS_URL, 30).get("seen") == b"yes"


@pytest.mark.parametrize("url", ["redis://h/zero", "redis://h:port", "rediss://h?ssl_cert_reqs=maybe", "amqp://h"])
def test_a_mistyped_redis_url_is_refused(url):
    with pytest.raises(ImproperlyConfigured, match="REDIS_URL must look like"):
        redis_connection.read_url(url)


@pytest.fixture(scope="module")
def tls_redis(tmp_path_factory):
    """A Redis whose certificate, for 127.0.0.1, is signed by itself."""
    if not (shutil.which("redis-server") and shutil.which("openssl")):
        missing("Redis or OpenSSL")
    folder, port = tmp_path_factory.mktemp("tls"), free_port()
    sign = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out certificate -subj /CN=redis"
    subprocess.run([*sign.split(), "-addext", "subjectAltName=IP:127.0.0.1"], cwd=folder, check=True)
    serve = f"redis-server --bind 127.0.0.1 --port 0 --tls-port {port} --tls-auth-clients no"
    serve += " --tls-cert-file certificate --tls-key-file key"
    with subprocess.Popen(serve.split(), cwd=folder, stdout=subprocess.DEVNULL) as server:
        wait_until(lambda: is_listening(port), "Redis")
        yield port, folder / "certificate"
        server.kill()


@pytest.mark.parametrize(
    ("query", "connects", "warns"),
    [
        ("", True, True),
        ("ssl_cert_reqs=CERT_NONE", True, True),
        ("ssl_cert_reqs=required", False, False),
        ("ssl_cert_reqs=CERT_REQUIRED&ssl_ca_certs={}", True, False),
        ("ssl_ca_certs={}", True, False),
    ],
)
@pytest.mark.slow
def test_workers_and_health_check_a_certificate_alike(tls_redis, settings, caplog, query, connects, warns):
    port, certificate = tls_redis
    settings.REDIS_URL = f"rediss://127.0.0.1:{port}/0?{query.format(certificate)}"

    processes.warn_of_unchecked_certificate()

    assert workers_reach_redis() == connects
    assert (broker_state() == "up") == connects
    assert ("certificate is not checked" in caplog.text) == warns


def test_the_deployment_files_leave_room_for_the_operator():
    compose = yaml.safe_load((ROOT / "compose.yaml").read_text())
    ours = [item for item in compose["x-slowplay"]["environment"].items() if item[0].startswith("SLOWPLAY_")]

    assert ours
    assert [name for name, value in ours if not value.startswith(f"${{{name}:-")] == []  # or it would override .env
    assert "WORKDIR /data" in (ROOT / "Dockerfile").read_text()
    assert "web --host 0.0.0.0 --port $PORT" in (ROOT / "Procfile").read_text()
