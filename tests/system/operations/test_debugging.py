"""`slowplay serve --debug`."""

import shutil
import sys

import httpx
import pytest
from django.core.management import CommandError, call_command

from tests.harness.servers import wait_until
from tests.harness.site import ROOT, Site
from tests.system.compatibility.release import RELEASES, unpack_database

pytestmark = pytest.mark.slow

APPS = "accounts conduct foundation games matchmaking notifications ratings slowplay tournaments"
SOURCE = f"{APPS} locale static templates"


@pytest.mark.parametrize(("host", "url"), [("0.0.0.0", "http://localhost"), ("127.0.0.1", "https://play.example.org")])
def test_a_site_that_others_can_reach_is_not_debugged(settings, host, url):
    settings.SITE_URL = url

    with pytest.raises(CommandError, match="must be this machine"):
        call_command("serve", "--debug", "--host", host)


@pytest.mark.parametrize(
    "sign",
    [{"REMOTE_ADDR": "192.0.2.1"}, {"HTTP_HOST": "tunnel.example.org"}, {"HTTP_X_FORWARDED_FOR": "127.0.0.1"}],
)
def test_a_debug_page_is_for_this_machine_only(client, db, settings, sign):
    settings.DEBUG = True
    settings.MIDDLEWARE = ["slowplay.server.debugging.this_machine_only", *settings.MIDDLEWARE]
    local = {"HTTP_HOST": "localhost:8000"}

    assert "URLconf" in client.get("/nowhere/", **local).text
    assert client.get("/nowhere/", **local | sign).status_code == 403


def test_a_change_of_code_is_served_with_no_restart_by_hand(tmp_path):
    checkout = tmp_path / "checkout"
    for folder in SOURCE.split():
        shutil.copytree(ROOT / folder, checkout / folder)
    site = Site(tmp_path / "home", program=[sys.executable, shutil.copy(ROOT / "manage.py", checkout)])
    unpack_database(RELEASES[-1], site.home)  # quicker than migrating a new one

    def text_of(path, **headers):
        try:
            return site.api().get(f"{site.url}{path}", headers=headers).text
        except httpx.TransportError:
            return ""

    site.start("--debug")
    try:
        assert "only its own machine" in text_of("/", Via="a proxy")
        with (checkout / "slowplay" / "urls.py").open("a") as urls:
            urls.write('urlpatterns.append(path("faulty/", lambda request: 1 / 0))\n')
        wait_until(lambda: "ZeroDivisionError" in text_of("/faulty/"), "the debug page of the new route")
    finally:
        assert site.stop() == 0
    assert text_of("/healthz") == ""
