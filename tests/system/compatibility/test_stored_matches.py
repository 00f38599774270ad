"""The matches of release 1.0.0 get an origin, and stay listed and hosted."""

import sqlite3
from contextlib import closing

import psycopg

from tests.harness.site import Site
from tests.system.compatibility.release import RELEASES, unpack_database

ORIGINS = "SELECT origin, count(*) FROM games_match WHERE listed AND hosted AND deal_id IS NULL GROUP BY origin"
IN_TOURNAMENTS = 9


def test_unrated_tables_alone_with_house_bots_become_practice(tmp_path, postgres_url):
    Site(tmp_path, DATABASE_URL=postgres_url).command("restore", str(RELEASES[0] / "backup.zip"))

    with psycopg.connect(postgres_url) as database:
        assert dict(database.execute(ORIGINS).fetchall()) == {"tournament": IN_TOURNAMENTS, "practice": 2}


def test_rated_tables_and_those_with_an_open_seat_become_friendly(tmp_path):
    site = Site(tmp_path / "home")
    unpack_database(RELEASES[0], site.home)
    with closing(sqlite3.connect(site.home / "slowplay.sqlite3", isolation_level=None)) as database:
        [rated], [with_open_seat] = database.execute("SELECT id FROM games_match WHERE friendly")
        database.execute("UPDATE games_match SET rated = true WHERE id = ?", [rated])
        database.execute("UPDATE games_seat SET player_id = NULL WHERE match_id = ? AND number = 1", [with_open_seat])

        site.command("migrate")

        assert dict(database.execute(ORIGINS)) == {"tournament": IN_TOURNAMENTS, "friendly": 2}
