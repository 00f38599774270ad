"""Settings from the environment. They are checked, so that a mistake gives a message and not a traceback."""

import os
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port

from foundation import redis_connection
from slowplay import data_folder

# Our queries are short, so compiling one, or planning a prepared one again, takes longer than running it.
PLANNER = "-c jit=off -c plan_cache_mode=force_generic_plan"
# Left to itself, PostgreSQL keeps the locks of a machine that has vanished for over two hours.
KEEPALIVES = "-c tcp_keepalives_idle=10 -c tcp_keepalives_interval=2 -c tcp_keepalives_count=5"


def site_url() -> str:
    url = (os.environ.get("SLOWPLAY_URL") or "http://127.0.0.1:8000").rstrip("/")
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.path:
        raise ImproperlyConfigured(
            f"SLOWPLAY_URL must look like https://play.example.org, with no path; it is {url!r}."
        )
    return url


def other_hosts() -> list[str]:
    """Django compares host names without their ports."""
    hosts = []
    for given in os.environ.get("SLOWPLAY_ALLOWED_HOSTS", "").replace(",", " ").split():
        host = given if given == "*" else split_domain_port(given)[0]
        if not host:
            raise ImproperlyConfigured(f"SLOWPLAY_ALLOWED_HOSTS takes names such as play.example.org, not {given!r}.")
        hosts.append(host)
    return hosts


def redis_url() -> str:
    url = os.environ.get("REDIS_URL", "")
    if url:
        redis_connection.read_url(url)
    return url


def database(url: str) -> dict[str, Any]:
    if not url:
        return _sqlite(str(data_folder.path() / "slowplay.sqlite3"))
    try:
        found: dict[str, Any] = dict(dj_database_url.parse(url, conn_max_age=None))
    except ValueError:
        found = {"ENGINE": ""}
    if found["ENGINE"].endswith(".sqlite3"):
        return _sqlite(found["NAME"])
    if not found["ENGINE"].endswith(".postgresql"):
        raise ImproperlyConfigured("DATABASE_URL must look like postgres://user:password@host:5432/name.")
    # Django's own cursors never prepare statements; the threshold only lets foundation.db.sql do so.
    options: dict[str, Any] = {"connect_timeout": 2, "prepare_threshold": 1}
    options |= {"keepalives_idle": 10, "tcp_user_timeout": 10_000}
    options["keepalives_interval"] = 2  # the timeout is looked at only when a probe is due
    options |= found.get("OPTIONS", {})
    # PostgreSQL takes the last value of a setting, so those of the URL win, and the rest of ours stay.
    options["options"] = f"{PLANNER} {KEEPALIVES} {options.get('options', '')}".strip()
    return {**found, "OPTIONS": options}


def _sqlite(path: str) -> dict[str, Any]:
    return {
        "ENGINE": "foundation.db.sqlite",
        "NAME": path,
        "CONN_MAX_AGE": None,
        # SQLite has no row locks: IMMEDIATE makes each transaction the only writer instead.
        "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 30, "init_command": "PRAGMA journal_mode=WAL"},
    }


def whole_number(name: str, default: int) -> int:
    text = os.environ.get(name) or str(default)
    if not text.isdecimal():
        raise ImproperlyConfigured(f"{name} must be a whole number; it is {text!r}.")
    return int(text)


def one_of(name: str, default: str, *others: str) -> str:
    choice = os.environ.get(name) or default
    if choice not in (default, *others):
        raise ImproperlyConfigured(f"{name} must be {' or '.join((default, *others))}; it is {choice!r}.")
    return choice
