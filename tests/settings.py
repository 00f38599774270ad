"""The site's settings on a throw-away PostgreSQL, or on SQLite if there is none or SLOWPLAY_TEST_DB=sqlite."""

import atexit
import os
import shutil
import tempfile

from tests.harness import servers

_home = tempfile.mkdtemp(prefix="slowplay-tests-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)
for _name in [name for name in os.environ if name.startswith("SLOWPLAY_") and not name.startswith("SLOWPLAY_TEST_")]:
    del os.environ[_name]
os.environ.update(SLOWPLAY_HOME=_home, DATABASE_URL="", REDIS_URL="")

if os.environ.get("SLOWPLAY_TEST_DB") != "sqlite" and servers.postgres_folder():
    if "SLOWPLAY_TEST_POSTGRES" not in os.environ:  # parallel runners inherit it
        _postgres = servers.Postgres().start()
        atexit.register(_postgres.remove)
        os.environ["SLOWPLAY_TEST_POSTGRES"] = _postgres.socket_url()
    os.environ["DATABASE_URL"] = os.environ["SLOWPLAY_TEST_POSTGRES"]

from slowplay.settings import *  # noqa: E402, F403

if not os.environ["DATABASE_URL"]:
    DATABASES["default"]["TEST"] = {"NAME": f"{_home}/test.sqlite3"}  # noqa: F405 - a file, for `live_site` to share
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
MAIL_TRANSPORT = "django.core.mail.backends.locmem.EmailBackend"
WHITENOISE_AUTOREFRESH = True  # or each test client would list the static files anew
CHAT_SERVERS = {}  # so that no test can reach a real service
