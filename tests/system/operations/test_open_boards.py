from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest

from accounts.auth.tokens import issue_token
from tests.harness.play import bot, seen_by, start


@pytest.fixture(scope="module")
def site_environment():
    return {"SLOWPLAY_LIMIT_OPEN_BOARDS": "2"}


def test_one_address_keeps_only_so_many_boards_waiting_and_those_still_get_their_news(live_site):
    player = bot()
    matches = [start("kaeng", [player, bot()]) for _ in range(3)]
    urls = [f"{live_site.url}{match.get_absolute_url()}?after={seen_by(player, match).version}" for match in matches]

    with live_site.api() as visitor, ThreadPoolExecutor(3) as threads:
        watching = [threads.submit(visitor.get, url) for url in urls]
        refused = next(as_completed(watching)).result()
        for match in matches:
            move = {"turn": 1, "action": {"type": "draw"}}
            live_site.api(issue_token(player)).post(f"matches/{match.pk}/moves/", json=move).raise_for_status()

    assert (refused.status_code, refused.json()["limit"], refused.headers["Retry-After"]) == (429, "open_boards", "5")
    assert sorted(watch.result().status_code for watch in watching) == [200, 200, 429]
