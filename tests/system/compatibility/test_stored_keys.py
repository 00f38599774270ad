"""A request that release 1.0.0 answered is still a repeat after the upgrade."""

import sqlite3
from contextlib import closing
from hashlib import sha256

from tests.harness.site import Site
from tests.system.compatibility.release import RELEASES, read_json, unpack_database

TABLE = {"game": "pets", "seats": ["house:easy", None], "options": {"tokens": 1}, "clock": {"per_turn": 60}}
PLAN = {
    "name": "Cup",
    "game": "pets",
    "starts_at": "2090-01-01T00:00:00Z",
    "stages": [{"format": "league", "table_size": 2}],
}
# What that release hashed for these requests, from the account with id 1.
TABLE_REQUEST = b'[1,"table","pets",[["tokens",1]],60,false,["house:easy",null]]'
ANNOUNCEMENT = b"('announce', ('Hello',))"


def store_keys(home):
    """Gives the match and the tournament that the keys stand for."""
    [path] = home.glob("*.sqlite3")
    with closing(sqlite3.connect(path)) as database, database:
        [match] = database.execute("SELECT min(id) FROM games_match").fetchone()
        [tournament] = database.execute("SELECT tournament_id FROM tournaments_act WHERE id = 1").fetchone()
        digest, fingerprint = sha256(TABLE_REQUEST).hexdigest(), sha256(ANNOUNCEMENT).hexdigest()
        database.execute("UPDATE games_match SET request_digest = ? WHERE id = ?", [digest, match])
        database.execute("UPDATE tournaments_act SET key = 'event' WHERE id = 1")
        database.execute(
            "UPDATE tournaments_act SET kind = 'announce', key = 'news', fingerprint = ? WHERE id = 2", [fingerprint]
        )
    return match, tournament


def test_keys_stored_by_the_first_release_still_count(tmp_path):
    site = Site(tmp_path / "home")
    unpack_database(RELEASES[0], site.home)
    match, tournament = store_keys(site.home)
    site.start()
    try:
        staff = site.api(read_json(RELEASES[0] / "replies.json.gz")["token"])

        def post(path, body, key):
            return staff.post(path, json=body, headers={"Idempotency-Key": key}).json()

        assert post("matches/", TABLE, "table")["id"] == match
        assert post("matches/", TABLE, "another")["id"] != match
        assert post("tournaments/", PLAN, "event")["id"] == tournament
        assert post(f"tournaments/{tournament}/announce/", {"text": "Hello"}, "news")["act"]["id"] == 2
        assert post(f"tournaments/{tournament}/announce/", {"text": "Bye"}, "news")["code"] == "key_reused"
    finally:
        site.stop()
