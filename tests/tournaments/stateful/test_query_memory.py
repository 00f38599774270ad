"""The long run lets Django remember the SQL that it has built. That must change nothing that the database is asked."""

import pytest
from django.db import connection

from benchmarks import query_memory
from tests.tournaments.stateful.running import run_event
from tests.tournaments.stateful.world import Cast

pytestmark = [
    pytest.mark.django_db,
    pytest.mark.both_databases,
    pytest.mark.skipif(connection.vendor != "sqlite", reason="only SQLite gives the same ids again after a rollback"),
]


def statements_of(cast, seed):
    sent = []

    def note(execute, sql, params, many, context):
        if "SAVEPOINT" not in sql:  # each has a new name
            sent.append((sql, params))
        return execute(sql, params, many, context)

    with connection.execute_wrapper(note):
        run_event(cast, seed)
    return sent


def test_an_event_sends_the_same_statements_when_queries_are_remembered():
    cast = Cast()
    plain = statements_of(cast, 1)

    with query_memory.remembering_queries():
        remembered = statements_of(cast, 1)

    assert len(plain) > 500
    assert remembered == plain
