"""The guards watch SQL through Django, so hand-written SQL must pass through it too."""

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from foundation.db import bulk_writes, sql
from games.models import Pulse

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]

STATEMENTS = {
    "fetch": lambda: sql.fetch("SELECT at FROM games_pulse WHERE part = ANY(%s)", [["web"]]),
    "insert": lambda: sql.insert("games_pulse", [{"part": "web", "at": 1.0}]),
    "update": lambda: sql.update("games_pulse", [{"part": "web", "at": 2.0}]),
    "bulk insert": lambda: bulk_writes.insert(Pulse, ["part", "at"], iter([("web", 1.0)])),
}


@pytest.mark.parametrize("name", STATEMENTS)
def test_wrappers_and_query_counts_see_hand_written_sql(name):
    seen = []

    def note(execute, query, *more):
        seen.append(query)
        return execute(query, *more)

    with connection.execute_wrapper(note), CaptureQueriesContext(connection) as counted:
        STATEMENTS[name]()

    assert len(seen) == len(counted) == 1
    assert "games_pulse" in seen[0]


@pytest.mark.postgres
@pytest.mark.django_db(transaction=True)
def test_only_prepared_queries_are_kept_from_scanning_a_table():
    query = "SELECT current_setting('enable_seqscan') WHERE true"

    def by_the_orm():
        with connection.cursor() as cursor:
            cursor.execute(query)
            return cursor.fetchall()

    assert (sql.fetch(query), by_the_orm()) == ([("off",)], [("on",)])
    with transaction.atomic():
        sql.fetch(query)
        transaction.set_rollback(True)
    assert sql.fetch(query) == [("off",)]
    with transaction.atomic():
        by_the_orm()
        transaction.set_rollback(True)
    assert by_the_orm() == [("on",)]
