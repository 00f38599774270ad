"""One stack for the whole file. benchmarks/faults.py is the long run."""

import shutil
import time
from datetime import datetime
from random import Random

import pytest

from games.clocks import outages
from tests.conftest import missing
from tests.harness.servers import postgres_folder, wait_until
from tests.system.faults import mishaps, storm
from tests.system.faults.league import new_tournament
from tests.system.faults.scenes import GAME, PAIR, Duel, waiting_requests
from tests.system.faults.stack import COMPACT, running

pytestmark = [pytest.mark.postgres, pytest.mark.timeout(1200)]

SEED = 7


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    if not (postgres_folder() and shutil.which("redis-server")):
        missing("PostgreSQL or Redis")
    with running(tmp_path_factory.mktemp("stack"), COMPACT) as stack:
        yield stack


@pytest.fixture(scope="module")
def staff(stack):
    return stack.site.tokens("judge", "--staff")[0]


@pytest.fixture(scope="module")
def pair(stack):
    return stack.site.tokens(*PAIR, "--bot")


@pytest.fixture(scope="module")
def league(stack, staff):
    """Played through every kind of fault."""
    order = Random(SEED).sample(list(mishaps.MISHAPS.values()), len(mishaps.MISHAPS))
    return storm.play_through(stack, staff, [([mishap], 0.3) for mishap in order], SEED)


def test_tournaments_played_through_every_kind_of_fault_lose_nothing_and_need_nobody(league):
    assert {record["game"] for record in storm.audit(league).values()} == {"pets", "wriggle", "kaeng"}


def test_the_audit_notices_an_acknowledged_move_that_was_lost(league, monkeypatch):
    lost = league.acknowledged[0]._replace(turn=10_000)
    monkeypatch.setattr(league, "acknowledged", [*league.acknowledged, lost])

    with pytest.raises(AssertionError, match="a move was lost"):
        storm.audit(league)


def test_the_audit_notices_a_match_that_was_rated_twice(league, stack):
    stack.query("UPDATE ratings_rating SET matches = matches + 1 RETURNING id")
    try:
        with pytest.raises(AssertionError, match="rated twice"):
            storm.audit(league)
    finally:
        stack.query("UPDATE ratings_rating SET matches = matches - 1 RETURNING id")


@pytest.mark.parametrize("without_redis", [mishaps.redis_killed, mishaps.redis_frozen])
def test_without_redis_a_move_is_accepted_and_resolved(stack, staff, pair, without_redis):
    stack.wait_for_webs()
    duel = Duel(stack, staff, pair)

    with without_redis(stack):
        assert duel.move().status_code == 201
        health = stack.call("GET", "/healthz")
        duel.wait_for_the_referee()

    assert (health["status"], health["broker"]) == ("degraded", "down")


def test_without_the_database_callers_get_503_and_the_first_request_afterwards_works(stack, staff, pair):
    stack.wait_for_webs()
    duel = Duel(stack, staff, pair)

    def ask_every_web():
        paths = [duel.path, "/", "/tournaments/", "/healthz"] * 2
        return [stack.request("GET", path, web=web) for web in stack.webs for path in paths]

    with mishaps.postgres_crashed(stack):
        move, replies = duel.move(), ask_every_web()

    assert (move.status_code, move.json()["code"], move.headers["Retry-After"]) == (503, "unavailable", "2")
    assert {reply.status_code for reply in replies} == {503}
    assert {reply.status_code for reply in ask_every_web()} == {200}
    assert duel.move().status_code == 201
    duel.wait_for_the_referee()


def test_after_an_outage_longer_than_the_clock_nobody_has_timed_out_and_the_limits_have_moved(stack, staff, pair):
    stage = {"format": "swiss", "table_size": 2, "rounds": 1, "round_limit": 7200}
    event = f"tournaments/{new_tournament(stack, staff, PAIR, GAME, stage, per_turn=600)}/"
    [match] = stack.call("GET", f"{event}rounds/")["results"][0]["tables"][0]["matches"]

    def limits():
        ends = stack.call("GET", event)["ends_by"], stack.call("GET", f"{event}rounds/")["results"][0]["ends_at"]
        return [datetime.fromisoformat(end).timestamp() for end in ends]

    with mishaps.every_referee_killed(stack):
        _date_back(stack, match, 3600)
        before = limits()
    wait_until(lambda: limits()[0] >= before[0] + 3600, "the tournament to get its time back")

    state = stack.call("GET", f"matches/{match}/")
    assert limits()[1] >= before[1] + 3600
    assert datetime.fromisoformat(state["deadline"]).timestamp() > time.time()
    assert (state["status"], state["turn"]) == ("playing", 1)
    assert stack.query("SELECT sum(timeouts) FROM games_seat WHERE match_id = %s", match) == [(0,)]


def _date_back(stack, match, seconds):
    """Makes the outage that long. A clock short enough to outlast for real could run out fairly on a busy machine."""
    for table, columns, rows in [
        ("games_pulse", ["at"], f"part = '{outages.CLOCKS}'"),
        ("games_livematch", ["deadline", "wake_at", "ends_at"], f"match_id = '{match}'"),
        ("games_liveseat", ["deadline", "clock_started"], f"match_id = '{match}'"),
        ("tournaments_round", ["ends_at"], "status = 'running'"),
    ]:
        span = f"interval '{seconds} s'" if table == "tournaments_round" else seconds
        changes = ", ".join(f"{column} = {column} - {span}" for column in columns)
        assert stack.query(f"UPDATE {table} SET {changes} WHERE {rows} RETURNING 1")


def test_sigterm_answers_waiting_requests_and_every_process_exits_cleanly(stack):
    [idler] = stack.site.tokens("idler", "--bot")
    stack.wait_until_at_work()

    with stack.supervising, waiting_requests(f"http://127.0.0.1:{stack.webs[0].port}", idler) as waits:
        for process in stack.processes:
            process.child.terminate()

        assert [process.child.wait(90) for process in stack.processes] == [0] * len(stack.processes)
        assert {wait.result().status_code for wait in waits} == {200}
