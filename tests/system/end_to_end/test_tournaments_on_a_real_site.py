"""From registration to ratings, with real workers and beat, and outside bots that know only HTTP."""

import json
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

from games.catalogue import OFFERINGS
from tests.harness.servers import wait_until
from tests.harness.site import ROOT, Site

BOTS = ["ada", "bix", "cog"]


@pytest.fixture(params=["embedded", "postgres and redis"])
def site(request, tmp_path):
    settings = {}
    if request.param != "embedded":
        settings["DATABASE_URL"] = request.getfixturevalue("migrated_postgres_url")
        settings["REDIS_URL"] = request.getfixturevalue("redis_server").url
    site = Site(tmp_path, **settings).start()
    yield site
    assert site.stop() == 0
    assert "Traceback" not in site.output
    assert " ERROR " not in site.output


def schedule(staff, game, tokens):
    """Three outside bots and two house bots, at tables of three and two."""
    plan = {
        "name": f"Open {game}",
        "game": game,
        "options": dict(OFFERINGS[game].rules.short_options),
        "starts_at": (datetime.now(UTC) + timedelta(days=1)).isoformat(),
        "stages": [{"format": "swiss", "table_size": 3, "rounds": 2}],
    }
    event = staff.post("tournaments/", json=plan).raise_for_status().json()
    assert event["status"] == "registration"
    for token in tokens:
        staff.post(
            f"tournaments/{event['id']}/entries/", json={}, headers={"Authorization": f"Bearer {token}"}
        ).raise_for_status()
    for level in ("easy", "normal"):
        staff.post(f"tournaments/{event['id']}/entries/", json={"player": f"house:{level}"}).raise_for_status()
    # Brought forward only now, so that a slow machine cannot miss the registration.
    soon = (datetime.now(UTC) + timedelta(seconds=1)).isoformat()
    staff.patch(f"tournaments/{event['id']}/", json={"starts_at": soon}).raise_for_status()
    return event["id"]


def test_a_scheduled_tournament_of_each_game_starts_is_played_and_changes_the_ratings(site, tmp_path):
    tokens = site.tokens(*BOTS, "--bot")
    staff, public = site.api(*site.tokens("judge", "--staff")), site.api()
    command = [sys.executable, "-I", "-S", ROOT / "examples/starter_bot.py", "--url", site.url, "--token"]
    bots = [subprocess.Popen([*command, token], stdout=subprocess.DEVNULL) for token in tokens]
    try:
        events = {game: schedule(staff, game, tokens) for game in OFFERINGS}
        for event in events.values():
            wait_until(lambda e=event: staff.get(f"tournaments/{e}/").json()["status"] == "finished", "the last round")
    finally:
        for bot in bots:
            bot.kill()
            bot.wait()

    records = []
    for game, event in events.items():
        rounds = public.get(f"tournaments/{event}/rounds/").json()["results"]
        assert [sorted(len(table["players"]) for table in round["tables"]) for round in rounds] == [[2, 3]] * 2
        matches = [match for round in rounds for table in round["tables"] for match in table["matches"]]
        records += [public.get(f"matches/{match}/record/").json() for match in matches]
        standings = public.get(f"tournaments/{event}/standings/").json()["results"]
        assert {row["player"] for row in standings} == {*BOTS, "house-easy-1", "house-normal-1"}
        assert standings[0]["rank"] == 1

        def ratings(game=game):
            return staff.get(f"ratings/{game}/?all=1").json()["results"]

        wait_until(lambda: [row["matches"] for row in ratings()] == [2] * 5, "the ratings")
        assert len({row["rating"] for row in ratings()}) > 1

    assert not any("stand_in" in move for record in records for move in record["moves"])
    (tmp_path / "records.jsonl").write_text("\n".join(map(json.dumps, records)))
    assert "12" in site.command("verify", "records.jsonl")
