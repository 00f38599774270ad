"""How fast and how heavy a board page is: `python -m benchmarks.pages`.

Starts a site of its own on SQLite, or on DATABASE_URL and REDIS_URL if they are set. Needs the development packages.
"""

import argparse
import os
import statistics
import tempfile
import time
from random import Random
from secrets import token_hex
from typing import Any

import django
import httpx
from django.conf import settings
from playwright.sync_api import Browser, sync_playwright

from games.catalogue import OFFERINGS
from tests.harness.servers import chromium_path
from tests.harness.site import Site

SEATS = 4
LATE_TURN = {"pets": 25, "wriggle": 15, "kaeng": 60}
WATCHED_MOVES = 20
UNTIL_NEWER = """async (version) => {
    const { dataset } = document.getElementById("match");
    while (dataset.watch.endsWith(`=${version}`)) await new Promise((resume) => setTimeout(resume, 4));
}"""
TRANSFERRED = """() => ["navigation", "resource"].flatMap((kind) => performance.getEntriesByType(kind))
    .reduce((sum, entry) => [sum[0] + entry.transferSize, sum[1] + entry.decodedBodySize], [0, 0])"""


def match_at(game: str, turn: int) -> tuple[Any, Any]:
    """A match played at random as far as the turn, and the player whom it awaits."""
    from tests.harness import play

    players, random = [play.person(f"reader-{token_hex(3)}") for _ in range(SEATS)], Random(turn)
    match = play.start(game, players)
    while (state := play.seen_by(None, match)).to_move:
        mover = players[state.to_move[0]]
        if state.turn >= turn:
            return match, mover
        play.move(mover, match, random.choice(play.seen_by(mover, match).legal))
        while play.seen_by(None, match).version == state.version:  # the site's own referee may have claimed it
            time.sleep(0.005)
    return match_at(game, turn)


def queries_and_session(player: Any, path: str) -> tuple[int, str]:
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    client = Client(headers={"Host": "localhost"})
    client.force_login(player)
    client.get(path)
    with CaptureQueriesContext(connection) as queries:
        assert client.get(path).status_code == 200
    return len(queries), client.cookies[settings.SESSION_COOKIE_NAME].value


def milliseconds(url: str, session: str, requests: int) -> list[float]:
    times = []
    with httpx.Client(cookies={settings.SESSION_COOKIE_NAME: session}, trust_env=False) as client:
        for _ in range(requests + 5):
            began = time.perf_counter()
            assert "Your turn" in client.get(url).text
            times.append(1000 * (time.perf_counter() - began))
    return times[5:]


def kilobytes(browser: Browser, url: str, session: str) -> list[float]:
    """Sent and unpacked, for a browser with an empty cache."""
    with browser.new_context() as context:
        context.add_cookies([{"name": settings.SESSION_COOKIE_NAME, "value": session, "url": url}])
        page = context.new_page()
        page.goto(url)
        page.wait_for_timeout(300)
        return [size / 1000 for size in page.evaluate(TRANSFERRED)]


def update_delays(site: Site, browser: Browser) -> list[float]:
    """Milliseconds from sending a move through the API until a spectator's open board shows it."""
    from accounts.auth.tokens import issue_token
    from tests.harness import play

    players, delays = [play.person(f"mover-{token_hex(3)}") for _ in range(SEATS)], []
    clients, match = [site.api(issue_token(player)) for player in players], play.start("wriggle", players)
    with browser.new_page() as page:
        page.goto(site.url + match.get_absolute_url())
        for _ in range(WATCHED_MOVES):
            state = play.seen_by(None, match)
            move, began = {"turn": state.turn, "action": {"type": "grab", "count": 1}}, time.perf_counter()
            clients[state.to_move[0]].post(f"matches/{match.pk}/moves/", json=move).raise_for_status()
            page.evaluate(UNTIL_NEWER, state.version)
            delays.append(1000 * (time.perf_counter() - began))
    return delays


def report(site: Site, browser: Browser, games: list[str], requests: int) -> None:
    print(
        "| Board | Turn | Median | 95th percentile | Queries | First load | Unpacked |\n|---|---|---|---|---|---|---|"
    )
    for game in games:
        for turn in (1, LATE_TURN.get(game, 10)):
            match, player = match_at(game, turn)
            queries, session = queries_and_session(player, path := match.get_absolute_url())
            times = milliseconds(site.url + path, session, requests)
            sent, unpacked = kilobytes(browser, site.url + path, session)
            median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
            print(
                f"| {game} | {turn} | {median:.0f} ms | {slow:.0f} ms | {queries} | {sent:.0f} KB | {unpacked:.0f} KB |"
            )
    delays = update_delays(site, browser)
    print(f"A move reaches an open board in {statistics.median(delays):.0f} ms; the slowest took {max(delays):.0f} ms.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(OFFERINGS))
    parser.add_argument("--requests", type=int, default=60)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        stores = {name: os.environ[name] for name in ("DATABASE_URL", "REDIS_URL") if name in os.environ}
        os.environ.update(SLOWPLAY_HOME=home, DJANGO_SETTINGS_MODULE="slowplay.settings", DJANGO_ALLOW_ASYNC_UNSAFE="1")
        site = Site(home, **stores).start()
        try:
            django.setup()
            report(
                site, playwright.chromium.launch(executable_path=chromium_path()), arguments.games, arguments.requests
            )
        finally:
            site.stop()


if __name__ == "__main__":
    main()
