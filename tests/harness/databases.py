"""Databases on the tests' PostgreSQL. Migrating takes seconds, so it is done once and the result is copied."""

import hashlib
import os
import subprocess
import uuid
from contextlib import contextmanager

import psycopg

from tests.harness.site import MANAGE, ROOT, clean_environment


def url_of(name):
    return f"{os.environ['SLOWPLAY_TEST_POSTGRES'].rpartition('/')[0]}/{name}"


@contextmanager
def new_database(*, migrated):
    """Gives the name of a database, and drops it afterwards."""
    name = f"test_{uuid.uuid4().hex}"
    with _connect() as admin:
        template = _migrated_template(admin) if migrated else "template1"
        admin.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    try:
        yield name
    finally:
        with _connect() as admin:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


def _connect():
    return psycopg.connect(os.environ["SLOWPLAY_TEST_POSTGRES"], autocommit=True)


def _migrated_template(admin):
    """Named after the migrations, so that a server that outlives the run never gives a stale copy."""
    migrations = b"".join(path.read_bytes() for path in sorted(ROOT.glob("[a-z]*/migrations/0*.py")))
    name = f"migrated_{hashlib.sha256(migrations).hexdigest()[:16]}"
    admin.execute("SELECT pg_advisory_lock(hashtext(%s))", [name])  # parallel runners wait for the first
    if not admin.execute("SELECT 1 FROM pg_database WHERE datname = %s", [name]).fetchone():
        unfinished = f"{name}_unfinished"
        admin.execute(f"DROP DATABASE IF EXISTS {unfinished}")
        admin.execute(f"CREATE DATABASE {unfinished}")
        environment = clean_environment(DATABASE_URL=url_of(unfinished), SLOWPLAY_HOME=os.environ["SLOWPLAY_HOME"])
        subprocess.run([*MANAGE, "migrate", "--skip-checks", "--verbosity", "0"], env=environment, check=True)
        admin.execute(f"ALTER DATABASE {unfinished} RENAME TO {name}")
    return name
