"""What must hold of a release's ratings. A better model may change the numbers, but nothing else."""

import gzip
import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

from ratings.engine.population import Played, Population
from ratings.ledger.lengths import length_of
from tests.harness.servers import wait_until

NAMES = "SELECT player.id, username FROM ratings_player player JOIN accounts_user u ON u.id = user_id"
RESULTS = """SELECT players, ranks, played_at, options FROM ratings_result result JOIN games_match m ON m.id = match_id
    WHERE ledger_id = ? AND exclusion = '' AND NOT over_limit ORDER BY played_at, result.id"""
LINES = """SELECT match_id FROM ratings_change line JOIN ratings_result result ON result.id = result_id
    WHERE line.ledger_id = ? AND player_id = ? AND table_size > 0 ORDER BY line.id DESC"""


def assert_ratings_are_whole(staff, release, route, old):
    game = route.split("/")[1]
    fresh, histories = read_release(release, game)

    def board():
        return staff.get(route).raise_for_status().json()["results"]

    wait_until(lambda: {row["player"]: row["rating"] for row in board()} == fresh, "the ratings of a fresh run")
    assert lasting_fields(board()) == lasting_fields(old["results"])
    assert all(row.keys() >= old["results"][0].keys() for row in board())
    for name, matches in histories.items():
        lines = staff.get(f"ratings/{game}/changes/{name}/").raise_for_status().json()["results"]
        assert [line["match"] for line in lines if line["kind"] == "match"] == matches
        assert round(lines[0]["after"], 3) == fresh[name]


def lasting_fields(rows):
    return sorted((row["player"], row["matches"], row["bot"], row["imported"]) for row in rows)


def read_release(release, game):
    """Today's ratings for the results that it stored, and the matches in each player's stored history."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(gzip.decompress((release / "database.sql.gz").read_bytes()).decode())
        names = dict(database.execute(NAMES))
        played = []
        for players, ranks, at, options in database.execute(RESULTS, [game]):
            table = json.loads(players)
            length = length_of(game, len(table), json.loads(options))
            played.append(Played(table, json.loads(ranks), datetime.fromisoformat(at).replace(tzinfo=UTC), length))
        population = Population()
        list(population.play(played))
        fresh, histories = {}, {}
        for player, rating in population.ratings(played[-1].played_at).items():
            fresh[names[player]] = round(rating.rating, 3)
            histories[names[player]] = [match for (match,) in database.execute(LINES, [game, player])]
    return fresh, histories
