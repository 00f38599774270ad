import threading
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from django.db import connection, transaction
from django.utils import timezone

from accounts.lifecycle import moderation
from games.play import rulings
from ratings.ledger import intake, rebuilding, storage, writing
from ratings.models import Board, Change, Notice, Rating, Result
from tests.harness.play import Api, person
from tests.harness.servers import wait_until
from tests.ratings.scenes import catch_up, finish, fresh_run, ratings

pytestmark = [pytest.mark.postgres, pytest.mark.django_db(transaction=True)]


def in_threads(*jobs):
    def run(job):
        try:
            return job()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(jobs)) as threads:
        return list(threads.map(run, jobs))


@pytest.mark.slow
def test_matches_that_finish_at_the_same_moment_are_each_counted_once(caplog):
    players, now, random = [person() for _ in range(5)], timezone.now(), Random(1)
    tables, together, played = [random.sample(players, 3) for _ in range(32)], threading.Barrier(8), {}

    def worker(share):
        for table in share:
            together.wait(60)
            played[finish(table, at=now).pk] = table
            intake.record_due(now)

    in_threads(*(lambda start=start: worker(tables[start::8]) for start in range(8)))
    intake.record_due(now)  # the sweep, for those who found the ledger busy

    order = Result.objects.order_by("played_at", "pk").values_list("match", flat=True)
    assert sorted(order) == sorted(played)
    assert sum(Rating.objects.values_list("matches", flat=True)) == Change.objects.filter(table_size=3).count() == 96
    assert ratings() == fresh_run([(played[match], [1, 2, 3], now) for match in order])
    assert not Notice.objects.exists()
    assert [record for record in caplog.records if record.name != "foundation.jobs.hints"] == []


@pytest.mark.slow
def test_a_reader_sees_the_whole_old_board_until_a_rebuild_commits(monkeypatch):
    players = [person() for _ in range(4)]
    matches = [finish(players[start : start + 2]) for start in range(3)]
    catch_up()

    def board():
        return Api().get("ratings/pets/?all=1").json()["results"]

    def saving(*arguments, save=storage.add_ratings):
        midway.extend(in_threads(board))
        save(*arguments)
        midway.extend(in_threads(board))

    before, midway = board(), []
    rulings.rule(matches[0].pk, [2, 1], "Entered upside down.", None, timezone.now())
    intake.record_due(timezone.now())
    monkeypatch.setattr(storage, "add_ratings", saving)
    rebuilding.rebuild_stale()

    assert midway == [before] * 4
    assert board() != before


def test_a_new_result_does_not_wait_for_a_busy_ledger_and_is_rated_afterwards():
    finish([person("ana"), person("bo")])

    with transaction.atomic():
        writing.lock_ledgers()
        assert in_threads(lambda: intake.record_due(timezone.now())) == [False]
    assert ratings() == {}

    catch_up()
    assert ratings().keys() == {"ana", "bo"}


def test_an_account_banned_during_a_rebuild_stays_off_the_board():
    finish([cheat := person(), referee := person()])
    catch_up()

    def is_someone_waiting():
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))")
            return cursor.fetchone()

    draft = rebuilding.begin("pets")
    finish([cheat, referee])
    catch_up()  # the draft reads both accounts when it is published
    with ThreadPoolExecutor() as threads, transaction.atomic():
        draft.publish()
        ban = threads.submit(in_threads, lambda: moderation.ban(cheat, referee, timezone.now()))
        wait_until(is_someone_waiting, "the ban to meet the rebuild")
    ban.result()

    assert Rating.objects.get(player__user=cheat).board == Board.UNLISTED
