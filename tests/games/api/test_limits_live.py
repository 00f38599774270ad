"""What only a real server shows: requests side by side, requests that wait, and a bot that meets a limit."""

from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import islice

import pytest

from accounts.auth.tokens import issue_token
from accounts.players import house_bots
from games.models import Match
from tests.games.api.running import QUICK
from tests.harness.play import bot, start
from tests.harness.servers import wait_until


@pytest.fixture(scope="module")
def site_environment():
    return {"SLOWPLAY_LIMIT_OPEN_WAITS": "3", "SLOWPLAY_LIMIT_OPEN_TABLES": "2", "SLOWPLAY_LIMIT_EMPTY_POLLS": "30"}


def test_waits_beyond_the_limit_are_refused_and_the_rest_get_their_turn(live_site):
    player = bot()

    with live_site.api(issue_token(player)) as api, ThreadPoolExecutor(12) as threads:
        replies = as_completed([threads.submit(api.get, "turns/?wait=60") for _ in range(12)])
        refused = [reply.result() for reply in islice(replies, 9)]
        start("wriggle", [player, bot()])
        woken = [reply.result() for reply in replies]

    assert {(one.status_code, one.json()["limit"]) for one in refused} == {(429, "open_waits")}
    assert {one.headers["Retry-After"] for one in refused} == {"2"}
    assert [len(reply.json()["results"]) for reply in woken] == [1] * 3


def test_tables_opened_side_by_side_do_not_pass_the_quota(live_site):
    player = bot()
    table = {"game": "pets", "seats": [player.username, "house:easy"]}

    with live_site.api(issue_token(player)) as api, ThreadPoolExecutor(10) as threads:
        statuses = list(threads.map(lambda _: api.post("matches/", json=table).status_code, range(10)))

    assert sorted(statuses) == [201] * 2 + [429] * 8


def test_the_starter_bot_plays_on_while_it_waits_for_room_at_the_tables(live_site, run_bot):
    player = bot()

    running = run_bot(live_site.url, player, *QUICK, "--matches", "3")

    assert running.exit_code() == 0
    assert "You may have 2 tables open" in running.output
    assert [match.ending for match in Match.objects.filter(created_by=player)] == ["played"] * 3


def test_the_starter_bot_waits_as_it_is_told_and_then_plays(live_site, run_bot):
    player = bot()
    running = run_bot(live_site.url, player, "--invitations", "decline")
    with live_site.api(issue_token(player)) as api:
        wait_until(lambda: api.get("turns/") and api.get("turns/") and "Waiting" in running.output, "a 429")

    match = start("wriggle", [player, *house_bots("easy", 1)], options={"target": 10})

    wait_until(lambda: Match.objects.get(pk=match.pk).ending == "played", "the match to end")
    assert "Your inbox may be found empty 30 times a minute" in running.output
