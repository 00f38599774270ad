import gc
import os
import shutil

import pytest
from django.conf import settings
from django.core.cache import cache
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.test.utils import setup_databases
from django.utils import timezone, translation

from foundation.db import batches
from foundation.http import rate_limits
from tests.harness import chance, databases, servers
from tests.harness.site import Site
from tests.harness.slow_work import watch

LONG_FOLDERS = ("access", "compatibility", "faults", "end_to_end", "stateful")
BROWSER_PATIENCE = 60_000  # milliseconds, for slow machines
REAL_PARTS = {"live_site", "browser", "redis_server", "postgres_url", "migrated_postgres_url"}


def missing(part):
    if os.environ.get("SLOWPLAY_TEST_NO_SKIPS"):
        pytest.fail(f"{part} is needed and not installed")
    pytest.skip(f"{part} is not installed")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    chance.seed_chance(item.nodeid)  # here and not in a fixture, since a module's fixtures come before a test's
    if item.get_closest_marker("postgres") and connection.vendor != "postgresql":
        missing("PostgreSQL")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out by `bin/test --quick`")


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    """The few long files go first, so that parallel runners end together. pytest-django would put them last."""
    for item in items:
        if item.path.parent.name in LONG_FOLDERS or REAL_PARTS.intersection(item.fixturenames):
            item.add_marker("slow")
    yield
    items.sort(key=lambda item: item.path.parent.name not in LONG_FOLDERS)


def pytest_collection_finish():
    """All that has been imported lives for ever, so the garbage collector need not look at it again."""
    gc.freeze()
    gc.set_threshold(batches.USUAL_THRESHOLD)


def pytest_report_header():
    return f"database: {connection.vendor}"


@pytest.fixture(scope="session")
def django_db_setup(django_test_environment, django_db_modify_db_settings, django_db_blocker):
    """Unlike pytest-django's own, it also serves tests that carry no database mark."""
    if connection.vendor == "sqlite":
        with django_db_blocker.unblock():
            setup_databases(verbosity=0, interactive=False, serialized_aliases=())
        yield
        return
    with databases.new_database(migrated=True) as name:
        connection.close()
        connection.settings_dict["NAME"] = name
        yield


@pytest.fixture(autouse=True)
def _fresh_process():
    """A request leaves its counts, its language and its time zone behind."""
    translation.deactivate()
    timezone.deactivate()
    cache.clear()
    rate_limits.BUCKETS.refill_all()


@pytest.fixture(scope="session", autouse=True)
def _seeded_chance():
    with pytest.MonkeyPatch.context() as patch:
        chance.replace_chance(patch)
        yield


@pytest.fixture(scope="session")
def _slow_work_watch():
    with pytest.MonkeyPatch.context() as patch:
        yield watch(patch)


@pytest.fixture(autouse=True)
def slow_work(_slow_work_watch):
    """Fails any test in which slow work ran inside a transaction."""
    _slow_work_watch.clear()
    yield _slow_work_watch
    _slow_work_watch.check()


@pytest.fixture
def redis_server():
    if not shutil.which("redis-server"):
        missing("Redis")
    server = servers.Redis().start()
    yield server
    server.stop()


@pytest.fixture
def postgres_url():
    """An empty database, for a `Site` of the test's own."""
    if connection.vendor != "postgresql":
        missing("PostgreSQL")
    with databases.new_database(migrated=False) as name:
        yield databases.url_of(name)


@pytest.fixture
def migrated_postgres_url():
    """The same with its tables made, which spares the site the seconds that migrating takes."""
    if connection.vendor != "postgresql":
        missing("PostgreSQL")
    with databases.new_database(migrated=True) as name:
        yield databases.url_of(name)


@pytest.fixture(scope="module")
def site_environment():
    """Override it in a module whose `live_site` needs other settings."""
    return {}


@pytest.fixture(scope="module")
def live_site(django_db_setup, django_db_blocker, tmp_path_factory, site_environment):
    """A real server and workers on the test database, which the module's tests share and may use through the ORM.

    Nothing is rolled back between them, so they take no `db` fixture or mark, and use names of their own.
    """
    name = connection.settings_dict["NAME"]
    url = databases.url_of(name) if connection.vendor == "postgresql" else f"sqlite:///{name}"
    with django_db_blocker.unblock():
        site = Site(tmp_path_factory.mktemp("site"), DATABASE_URL=url, SLOWPLAY_SECRET_KEY=settings.SECRET_KEY)
        site.environment["SLOWPLAY_PUSH_HOSTS"] = "push.invalid"  # no test may reach a real push service
        site.environment |= site_environment
        yield site.start()
        site.stop()
        call_command("flush", interactive=False, verbosity=0)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    if not servers.chromium_path():
        missing("Chromium")
    expect.set_options(timeout=BROWSER_PATIENCE)
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    # Playwright's event loop sits in this thread, which Django would otherwise take for async code.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        chromium = playwright.chromium.launch(executable_path=servers.chromium_path(), args=quiet)
        yield chromium
        chromium.close()


@pytest.fixture
def visit(live_site, browser):
    """`visit(user, path, **context_options)` opens the path in a fresh browser, signed in unless the user is None."""
    contexts = []

    def open_page(user, path="/", **options):
        contexts.append(context := browser.new_context(base_url=live_site.url, **options))
        context.set_default_timeout(BROWSER_PATIENCE)
        if user:
            client = Client()
            client.force_login(user)
            name = settings.SESSION_COOKIE_NAME
            context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": live_site.url}])
        page = context.new_page()
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
