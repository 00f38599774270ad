"""What a release stored opens whole: in place, from a backup, and after a move to PostgreSQL."""

import sqlite3
import subprocess
from contextlib import closing, contextmanager

import pytest

from games import records
from tests.harness.servers import wait_until
from tests.harness.site import Site
from tests.system.compatibility.ratings import assert_ratings_are_whole
from tests.system.compatibility.release import RELEASES, read_json, unpack_database

# Widens with each idle day.
DRIFTING = {"deviation", "provisional"}


@contextmanager
def running(site):
    site.start()
    try:
        yield site
    finally:
        site.stop()


def in_old_terms(new, old):
    """The new reply without the fields that have been added since."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {
            name: old[name] if name in DRIFTING else in_old_terms(new[name], old[name]) for name in old if name in new
        }
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return [in_old_terms(*pair) for pair in zip(new, old, strict=True)]
    return new


def assert_is_whole(site, release):
    stored = read_json(release / "replies.json.gz")
    staff = site.api(stored["token"])
    for route, old in stored["replies"].items():
        if route.startswith("ratings/"):
            assert_ratings_are_whole(staff, release, route, old)
            continue
        new = staff.get(route).raise_for_status().json()
        assert in_old_terms(new, old) == old, route
        if route.endswith("/record/"):
            records.verify(new)
            # A record is replayed from the archive, but the match's own result is read from its seats.
            result = staff.get(route.removesuffix("record/")).json()["result"]
            assert old["result"] in (None, result), route
    return staff


def assert_plays_on(staff):
    [match] = staff.get("turns/").json()["results"]
    move = {"turn": match["turn"], "action": match["legal"][0]}
    assert staff.post(f"matches/{match['id']}/moves/", json=move).status_code == 201
    wait_until(lambda: staff.get(f"matches/{match['id']}/").json()["turn"] > match["turn"], "the referee")
    assert staff.post("matches/", json={"game": "pets", "seats": ["house:easy", "house:expert"]}).status_code == 201


def refusal_of(site, *arguments):
    done = subprocess.run([*site.program, *arguments], env=site.environment, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
    return done.stderr


@pytest.mark.parametrize("release", RELEASES[1:], ids=lambda release: release.name)
def test_a_later_database_opens_in_place(release, tmp_path):
    site = Site(tmp_path)
    unpack_database(release, site.home)

    with running(site):
        assert_plays_on(assert_is_whole(site, release))


def test_the_first_database_opens_in_place_moves_to_postgres_and_comes_back_from_a_live_backup(tmp_path, postgres_url):
    release = RELEASES[0]
    old, backup = Site(tmp_path / "old"), str(tmp_path / "site.zip")
    unpack_database(release, old.home)
    with running(old):
        assert_is_whole(old, release)
        assert "Stop it first" in refusal_of(old, "move_to_postgres", postgres_url)

    old.command("move_to_postgres", postgres_url)
    with running(Site(old.home, DATABASE_URL=postgres_url)) as moved:
        moved.command("backup", backup)
        assert_plays_on(assert_is_whole(moved, release))
    assert "already holds a site" in refusal_of(moved, "restore", backup)

    restored = Site(tmp_path / "restored")
    restored.command("restore", backup)
    with running(restored):
        assert_plays_on(assert_is_whole(restored, release))
    assert (restored.home / "secret_key").read_text() == (old.home / "secret_key").read_text()


def test_a_backup_restores_even_after_a_damaged_copy_was_refused(tmp_path):
    release = RELEASES[0]
    site, damaged = Site(tmp_path / "home"), tmp_path / "damaged.zip"
    damaged.write_bytes((release / "backup.zip").read_bytes()[:-500])
    assert "damaged" in refusal_of(site, "restore", str(damaged))

    site.command("restore", str(release / "backup.zip"))

    with running(site):
        assert_is_whole(site, release)


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_backup_restores_into_a_postgres_that_this_version_has_already_migrated(
    release, tmp_path, migrated_postgres_url
):
    site = Site(tmp_path, DATABASE_URL=migrated_postgres_url)

    site.command("restore", str(release / "backup.zip"))

    with running(site):
        assert_plays_on(assert_is_whole(site, release))


def test_there_is_a_release_to_hold_to():
    assert RELEASES


def test_data_that_an_upgrade_lost_is_noticed(tmp_path):
    site = Site(tmp_path)
    unpack_database(RELEASES[0], site.home)
    with closing(sqlite3.connect(site.home / "slowplay.sqlite3")) as database, database:
        database.execute("UPDATE games_seat SET score = 0")

    with running(site), pytest.raises(AssertionError, match="matches/"):
        assert_is_whole(site, RELEASES[0])
