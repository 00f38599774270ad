import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from accounts.models import User
from games.models import Match
from tests.games.api.running import RunningBot
from tests.harness.play import bot
from tests.harness.servers import wait_until
from tests.matchmaking.scenes import is_queued

PHONE = {"width": 360, "height": 740}


def newcomer_asks_for_a_live_game(visit, name):
    page = visit(None, "/", viewport=PHONE)
    page.get_by_role("link", name="Start playing").click()
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Password").fill("eels in a basket")
    page.get_by_role("button", name="Sign up").click()
    page.get_by_role("form", name="Wriggle Roulette").get_by_role("button", name="Live game").click()
    return page


def test_two_newcomers_go_from_an_empty_site_to_one_table_on_their_phones(visit):
    assert not User.objects.exists()
    first = newcomer_asks_for_a_live_game(visit, "ana")
    expect(first.get_by_text("Looking for 1 table")).to_be_visible()
    assert first.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    found = Axe().run(first).response["violations"]
    assert [rule["id"] for rule in found if rule["impact"] in ("serious", "critical")] == []
    first.goto("/rules/wriggle/")

    second = newcomer_asks_for_a_live_game(visit, "น้ำฝน")

    second.wait_for_url(re.compile("/matches/"))  # by itself, from the queue's page
    first.get_by_role("link", name="Go to the table").click()
    first.wait_for_url(second.url)
    for page in (first, second):
        expect(page.get_by_role("heading", name="Your turn")).to_be_visible()
    assert Match.objects.get().rated


def test_starter_bots_join_with_one_flag_play_on_and_leave_when_stopped(live_site, tmp_path_factory):
    players = [bot(), bot()]
    runs = [RunningBot(tmp_path_factory.mktemp("bot"), live_site.url, one, "--queue", "pets") for one in players]
    played = Match.objects.filter(seats__player=players[0], ending="played", rated=True)
    try:
        wait_until(lambda: played.count() >= 2, "two matches on the ladder")
    finally:
        for running in runs:
            running.process.terminate()

    for player, running in zip(players, runs, strict=True):
        assert running.exit_code() == 0, running.output
        assert not is_queued(player)
