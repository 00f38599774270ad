from datetime import UTC, datetime, timedelta

import pytest
from django.db import OperationalError

from foundation.jobs import retries
from tests.harness.events import scheduled
from tournaments.models import Tournament

pytestmark = pytest.mark.django_db

NOW = datetime(2030, 3, 4, 12, tzinfo=UTC)


def test_each_row_waits_by_its_own_count_of_failures_and_is_counted_once():
    for count in (0, 1, 3, 4, 5):
        Tournament.objects.filter(pk=scheduled().pk).update(failures=count)

    retries.try_later(Tournament.objects.all(), NOW)

    waits = sorted((row.failures, (row.wake_at - NOW).seconds) for row in Tournament.objects.all())
    assert waits == [(1, 1), (2, 2), (4, 8), (5, 600), (5, 600)]


def test_a_fault_is_counted_without_its_message_but_a_database_that_is_down_is_not(caplog):
    tournament, rows = scheduled(), Tournament.objects.all()

    with retries.try_later_if_it_fails(rows, NOW, "It failed"):
        raise ValueError(tournament.name)
    with pytest.raises(OperationalError), retries.try_later_if_it_fails(rows, NOW, "It failed"):
        raise OperationalError

    assert list(rows.values_list("failures", "wake_at")) == [(1, NOW + timedelta(seconds=1))]
    assert "It failed: ValueError" in caplog.text
    assert tournament.name not in caplog.text
