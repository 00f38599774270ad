"""What a release leaves behind for later ones to open: `python -m tests.system.compatibility.release VERSION`.

Run it once for each release that changes the API or the tables, and never edit the folder that it makes.
"""

import gzip
import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from games.catalogue import OFFERINGS
from tests.harness.servers import wait_until
from tests.harness.site import Site

FOLDER = Path(__file__).parent / "releases"
NEXT_YEAR = f"{datetime.now(UTC).year + 1}-01-01T00:00:00Z"
RELEASES = sorted(FOLDER.iterdir()) if FOLDER.exists() else []


def read_json(path):
    return json.loads(gzip.decompress(path.read_bytes()))


def write_gzip(path, text):
    path.write_bytes(gzip.compress(text.encode(), mtime=0))


def unpack_database(release, home):
    with closing(sqlite3.connect(home / "slowplay.sqlite3")) as database:
        database.executescript(gzip.decompress((release / "database.sql.gz").read_bytes()).decode())


def play_a_little(staff):
    """A finished tournament of each game, a ruling, and a match in play. Gives the routes that show them."""
    routes = []
    for game, offering in OFFERINGS.items():
        stages = [{"format": "swiss", "table_size": 3, "rounds": 1}, {"format": "knockout", "table_size": 2, "cut": 2}]
        plan = {"name": f"ถ้วย {game}", "game": game, "options": dict(offering.rules.short_options), "stages": stages}
        event = staff.post("tournaments/", json={**plan, "starts_at": NEXT_YEAR})
        path = f"tournaments/{event.raise_for_status().json()['id']}/"
        for level in ("easy", "easy", "normal", "normal", "normal"):
            staff.post(f"{path}entries/", json={"player": f"house:{level}"}).raise_for_status()
        staff.post(f"{path}start/").raise_for_status()
        wait_for_end(staff, path)
        routes += [f"{path}rounds/", f"{path}standings/", f"ratings/{game}/?all=1"]
    ruled, live = (
        staff.post("matches/", json={"game": "kaeng", "seats": ["กรรมการ", "house:easy"]}).json() for _ in "ab"
    )
    staff.post(f"matches/{ruled['id']}/ruling/", json={"ranks": [2, 1], "reason": "Xong rồi"}).raise_for_status()
    staff.post(f"matches/{live['id']}/moves/", json={"turn": 1, "action": {"type": "draw"}}).raise_for_status()
    wait_until(lambda: staff.get(f"matches/{live['id']}/").json()["turn"] == 2, "the referee")
    for game in OFFERINGS:
        wait_until(
            lambda g=game: sum(r["matches"] for r in staff.get(f"ratings/{g}/?all=1").json()["results"]) == 7, "ratings"
        )
    finished = staff.get("matches/?status=finished").json()["results"]
    return [*routes, *(f"matches/{match['id']}/record/" for match in finished), f"matches/{live['id']}/events/"]


def start_event(staff, entries, **plan):
    """Gives its path."""
    plan = {"name": "Cúp", "game": "pets", "options": {"tokens": 1}, "starts_at": NEXT_YEAR, "rated": False, **plan}
    path = f"tournaments/{staff.post('tournaments/', json=plan).raise_for_status().json()['id']}/"
    for entry in entries:
        staff.post(f"{path}entries/", json=entry).raise_for_status()
    staff.post(f"{path}start/").raise_for_status()
    return path


def wait_for_end(staff, path):
    wait_until(lambda: staff.get(path).json()["status"] == "finished", "the tournament")


def play_a_season(staff):
    """A night with real cards and guests, and a duplicate event."""
    season = staff.post("seasons/", json={"name": "ฤดูหนาว", "best_of": 2}).raise_for_status().json()["id"]

    stages = [{"format": "swiss", "table_size": 3, "rounds": 1}]
    guests = [{"guest": f"Khách {number}"} for number in (1, 2, 3)]
    night = start_event(staff, guests, stages=stages, mode="in_person", season=season)
    [match] = staff.get(f"{night}rounds/").json()["results"][0]["tables"][0]["matches"]
    staff.post(f"matches/{match}/report/", json={"ranks": [2, 1, 3]}).raise_for_status()
    wait_for_end(staff, night)

    def has_finished_its_deals():
        for turn in staff.get("turns/").json()["results"]:
            if turn["game"] == "pets":
                staff.post(f"matches/{turn['id']}/moves/", json={"turn": turn["turn"], "action": turn["legal"][0]})
        return staff.get(duplicate).json()["status"] == "finished"

    stages = [{"format": "duplicate", "table_size": 3, "matches_per_table": 2, "round_limit": 86400}]
    duplicate = start_event(staff, [{}, {"player": "house:easy"}], stages=stages, season=season)
    wait_until(has_finished_its_deals, "the duplicate event")
    wait_until(lambda: len(staff.get(f"seasons/{season}/standings/").json()["results"]) >= 4, "the season's table")

    routes = [f"{event}{part}" for event in (night, duplicate) for part in ("entries/", "rounds/", "standings/")]
    return [*routes, f"matches/{match}/", f"seasons/{season}/", f"seasons/{season}/standings/"]


def leave_orders(staff):
    """They wait at a table whose other player never moves."""
    table = staff.post("matches/", json={"game": "wriggle", "seats": ["กรรมการ", "idle"]}).raise_for_status().json()
    route = f"matches/{table['id']}/orders/"
    staff.put(route, json={"grabs": [{"up_to_snakes": 6, "count": 2}], "lasts": "match"}).raise_for_status()
    wait_until(lambda: len(staff.get("turns/").json()["results"]) == 1, "the orders to be played")
    return [route]


def make(release):
    release.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as home:
        site = Site(home).start()
        try:
            [token] = site.tokens("กรรมการ", "--staff")
            staff = site.api(token)
            site.tokens("idle", "--bot")
            routes = [*play_a_little(staff), *play_a_season(staff), *leave_orders(staff)]
            replies = {route: staff.get(route).raise_for_status().json() for route in routes}
            write_gzip(release / "replies.json.gz", json.dumps({"token": token, "replies": replies}))
            write_gzip(release / "openapi.json.gz", staff.get("schema/").text)
        finally:
            site.stop()
        site.command("backup", str(release / "backup.zip"))
        with closing(sqlite3.connect(site.home / "slowplay.sqlite3")) as database:
            write_gzip(release / "database.sql.gz", "\n".join(database.iterdump()))


if __name__ == "__main__":
    make(FOLDER / sys.argv[1])
