"""Tournaments played through a seeded series of faults, and what must be true afterwards."""

import signal
import time
from collections import Counter
from contextlib import ExitStack
from random import Random

from games import records
from tests.harness.servers import wait_until
from tests.system.faults.league import BOTS, HOUSE, ROUNDS, TABLE_SIZE, League
from tests.system.faults.stack import PATIENCE

PLAYERS = len(BOTS) + len(HOUSE)
TABLES = PLAYERS // TABLE_SIZE
PROOF_OF_PLAY = 20  # moves: more than can have been open when a fault ended, so the referee must be back


def play_through(stack, staff, spells, seed):
    """`spells` gives (mishaps, seconds): the mishaps strike together, and last that long. Gives the finished league."""
    random = Random(seed)
    with League(stack, staff, seed) as league:
        _see_play(league)
        for mishaps, seconds in spells:
            with ExitStack() as faults:
                for mishap in mishaps:
                    faults.enter_context(mishap(stack, random))
                time.sleep(seconds)
            _see_play(league)
        wait_until(lambda: time.sleep(0.2) or league.is_over(), "the last tournaments", PATIENCE)
    wait_until(lambda: not stack.query("SELECT 1 FROM ratings_notice"), "the ledger")
    return league


def _see_play(league):
    enough = len(league.acknowledged) + PROOF_OF_PLAY

    def has_gone_on():
        league.keep_busy()
        time.sleep(0.1)
        return len(league.acknowledged) >= enough

    wait_until(has_gone_on, "play to go on by itself", PATIENCE)


def audit(league):
    """Gives the records, by match."""
    matches = [match for event in league.events for match in _matches_of_rounds_made_once(league, event)]
    stack, found = league.stack, {}
    for match in matches:
        found[match] = stack.call("GET", f"matches/{match}/record/", league.staff)
        assert records.verify(found[match]) is not None, f"{match} was not played to its end"
    _check_moves(league, found)
    _check_rated_once(stack, league.events, matches)
    _check_nobody_was_needed(stack)
    return found


def _matches_of_rounds_made_once(league, event):
    rounds = league.stack.call("GET", f"tournaments/{event}/rounds/", league.staff)["results"]
    assert [played["number"] for played in rounds] == list(range(1, ROUNDS + 1)), rounds
    for played in rounds:
        seated = [player for table in played["tables"] for player in table["players"]]
        assert len(seated) == len(set(seated)) == PLAYERS, played
        assert [len(table["matches"]) for table in played["tables"]] == [1] * TABLES, played
    return [table["matches"][0] for played in rounds for table in played["tables"]]


def _check_moves(league, found):
    """The outside bots' moves in the records are just those that were acknowledged: none lost, changed or added."""
    recorded = {}
    for match, record in found.items():
        assert not record["forfeits"], record
        for move in record["moves"]:
            assert "stand_in" not in move, (match, move)
            if record["seats"][move["seat"]]["name"] in BOTS:
                recorded[match, move["turn"], move["seat"]] = move["action"]
    assert len(recorded) == len(league.acknowledged), "a move was lost, added or asked for twice"
    for move in league.acknowledged:
        assert recorded.get(move[:3]) == move.action, move


def _check_rated_once(stack, events, matches):
    dealt = stack.query(
        "SELECT DISTINCT match_id FROM games_seat JOIN accounts_user u ON u.id = player_id WHERE username = ANY(%s)",
        BOTS,
    )
    assert sorted(match for (match,) in dealt) == sorted(matches), "a match belongs to no round"
    lines = stack.query(
        "SELECT match_id FROM ratings_change JOIN ratings_result result ON result.id = result_id"
        " WHERE table_size > 0 AND match_id = ANY(%s)",
        matches,
    )
    assert Counter(match for (match,) in lines) == dict.fromkeys(matches, TABLE_SIZE)
    counts = stack.query(
        "SELECT sum(matches) FROM ratings_rating JOIN ratings_player player ON player.id = player_id"
        " JOIN accounts_user u ON u.id = user_id WHERE username = ANY(%s) GROUP BY username",
        BOTS,
    )
    assert counts == [(len(events) * ROUNDS,)] * len(BOTS), "a match was rated twice, or never"


def _check_nobody_was_needed(stack):
    stack.wait_for_webs()
    assert stack.call("GET", "/healthz")["set_aside"] == 0
    # A process exits with 1 if it starts while the database is down; its supervisor tries again.
    refused = stack.output.count("Cannot use the database")
    exits = Counter(code for process in stack.processes for code in process.exit_codes if code != -signal.SIGKILL)
    assert exits == Counter({1: refused}), stack.output
    errors = [line for line in stack.output.splitlines() if " ERROR " in line or " CRITICAL " in line]
    assert all("Service Unavailable" in line for line in errors), stack.output
    assert "Traceback" not in stack.output, stack.output
