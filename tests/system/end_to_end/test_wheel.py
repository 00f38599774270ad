"""The wheel, installed outside the checkout, is the whole product."""

import re
import subprocess
import sys
import sysconfig
import venv

import httpx
import pytest

from tests.harness.site import ROOT, Site, clean_environment


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    venv.create(folder / "venv")
    install = ["--python", folder / "venv/bin/python", "install", "-q", "--no-deps", "--no-index", "--no-compile"]
    subprocess.run([sys.executable, "-m", "pip", *install, *folder.glob("*.whl")], env=clean_environment(), check=True)
    # The dependencies are borrowed from this environment, which does not hold the project itself.
    [packages] = folder.glob("venv/lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    site = Site(folder / "home", program=[folder / "venv/bin/slowplay"]).start("--demo")
    yield site
    assert site.stop() == 0


@pytest.fixture
def browser(site):
    return httpx.Client(base_url=site.url, follow_redirects=True, trust_env=False, timeout=60)


def test_the_demo_link_leads_to_a_board_with_its_static_files(site, browser):
    [link] = re.findall(rf"{site.url}/\S+", site.output)
    board = browser.get(link).raise_for_status()

    assert board.url.path.startswith("/matches/")
    assets = set(re.findall(r'"(/static/[^"#]+)', board.text))
    assert len(assets) >= 3
    assert {browser.get(asset).status_code for asset in [*assets, "/static/admin/css/base.css"]} == {200}
    assert len(site.api().get("tournaments/").json()["results"]) == 7  # three cups and four club nights


def test_it_speaks_thai_and_serves_the_starter_bot(browser):
    page = browser.get("/", headers={"Accept-Language": "th"}).text
    [download] = set(re.findall(r'href="([^"]*starter_bot\.py)"', browser.get("/bots/").text))

    assert re.search("<h1[^>]*>[^<]*[ก-๙]", page)
    assert "def choose(" in browser.get(download).text


def test_its_secret_key_is_its_own_and_debug_is_off(site, browser):
    key = site.home / "secret_key"

    assert len(key.read_text()) >= 50
    assert key.stat().st_mode & 0o077 == 0
    assert "URLconf" not in browser.get("/nowhere/").text
    assert browser.get("/demo/forged/").status_code == 404
