from datetime import UTC, datetime, timedelta

import pytest

from accounts.models import User
from benchmarks.rating_site import add_copies
from notifications import outbox
from notifications.categories import Category
from notifications.models import QueuedNotice
from tests.harness.play import bot, person

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]

NOW = datetime(2030, 3, 4, 12, tzinfo=UTC)
ROUND = outbox.Notice("round:1", Category.ROUND_STARTED, "Round %(n)s", {"n": 1}, deadline=NOW + timedelta(days=1))


def test_bots_and_closed_accounts_are_passed_by():
    ann = person()

    outbox.queue(ROUND, [ann.pk, bot().pk, person(is_active=False).pk], NOW)

    queued = QueuedNotice.objects.get(created_at=NOW)
    assert (queued.user, queued.deadline, queued.fillings) == (ann, ROUND.deadline, '{"n":1}')


def test_a_key_reaches_each_user_and_address_once():
    ann, ben = person(), person()

    outbox.queue(ROUND, [ann.pk, ann.pk], NOW)
    outbox.queue_each([(ann.pk, ROUND), (ben.pk, ROUND)], NOW)
    outbox.queue_for_addresses([("cy@example.org", ROUND), ("di@example.org", ROUND)], NOW)
    outbox.queue_for_addresses([(" Cy@Example.org", ROUND)], NOW)

    assert QueuedNotice.objects.count() == 4


@pytest.mark.slow
def test_ten_thousand_are_queued_at_once():
    add_copies(User(), ["username", "folded_name"], ([f"u{n}"] * 2 for n in range(10_000)))

    outbox.queue(ROUND, User.objects.values_list("pk", flat=True), NOW)

    assert QueuedNotice.objects.count() == 10_000
