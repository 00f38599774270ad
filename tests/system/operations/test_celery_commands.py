"""`celery -A slowplay`, as a Celery user types it."""

import subprocess
import sys
from contextlib import ExitStack

import pytest
import redis

from tests.harness import databases
from tests.harness.servers import is_listening, wait_until
from tests.harness.site import ROOT, Site

pytestmark = pytest.mark.slow

CELERY = [sys.executable, "-m", "celery", "-A", "slowplay"]


def test_a_worker_with_no_broker_to_share_says_what_it_needs(tmp_path):
    done = subprocess.run([*CELERY, "worker"], env=Site(tmp_path).environment, cwd=ROOT, capture_output=True, text=True)

    assert (done.returncode, "need DATABASE_URL and REDIS_URL" in done.stderr) == (1, True)
    assert "Traceback" not in done.stderr


@pytest.mark.postgres
def test_worker_and_beat_play_a_match_with_or_without_redis_and_inspect_sees_every_worker(tmp_path, redis_server):
    with ExitStack() as undo:
        database = undo.enter_context(databases.new_database(migrated=True))
        site = Site(tmp_path, DATABASE_URL=databases.url_of(database), REDIS_URL=redis_server.url)
        log = undo.enter_context((tmp_path / "output.log").open("w"))

        def launch(*command):
            process = subprocess.Popen(command, env=site.environment, cwd=ROOT, stdout=log, stderr=log)
            undo.enter_context(process)
            undo.callback(process.terminate)

        def inspect():
            command = [*CELERY, "inspect", "ping"]
            return subprocess.run(command, env=site.environment, cwd=ROOT, capture_output=True, text=True).stdout

        def play_until_turn(turn):
            match = staff.post("matches/", json={"game": "wriggle", "seats": ["house:easy"] * 2}).json()
            wait_until(lambda: staff.get(f"matches/{match['id']}/").json()["turn"] >= turn, "the house bots")

        launch(*CELERY, "beat")
        broker = redis.Redis.from_url(redis_server.url)
        wait_until(lambda: broker.llen("referee"), "a hint from beat")
        launch(*CELERY, "worker", "--concurrency", "2", "--queues", "referee,bots")
        launch(*site.program, "worker", "--queues", "mail")
        launch(*site.program, "web", "--port", str(site.port))
        staff = site.api(*site.tokens("judge", "--staff"))
        wait_until(lambda: is_listening(site.port), "the site")

        play_until_turn(3)
        nodes = wait_until(lambda: "3 nodes online" in (said := inspect()) and said, "every worker")
        assert "mail-" in nodes
        assert "chat-" in nodes
        redis_server.stop()
        play_until_turn(2)
        redis_server.start()
