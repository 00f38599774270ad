import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from notifications import preferences
from notifications.categories import Category
from notifications.models import Delivery, Letter
from tests.notifications.scenes import NOON, mails_at, minutes, reader

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.both_databases]

FIRST = ("notifications", "0001_initial")


@pytest.fixture
def old_models():
    """The app's tables as release 1.0.0 had them."""
    executor = MigrationExecutor(connection)
    executor.migrate([FIRST])
    yield executor.loader.project_state(FIRST).apps.all_models["notifications"]
    upgrade()


def upgrade():
    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes("notifications"))


@pytest.mark.slow
def test_what_the_first_release_had_queued_and_chosen_is_kept(old_models):
    def queue(text, **columns):
        shared = {"user_id": ann.pk, "category": "event_news", "fillings": "{}", "path": "/", "created_at": NOON}
        old_models["queuednotice"].objects.create(key=text, template=text, **shared, **columns)

    ann = reader()
    queue("Sent.")
    queue("Waiting.", mail_at=NOON + minutes(2), push_at=NOON + minutes(1))
    queue("Failing.", mail_at=NOON + minutes(3), mail_tries=9)
    old_models["preferences"].objects.create(user_id=ann.pk, push_off=Category.values[1:], mail_sent_at=NOON)
    unsubscribed = reader()
    released = [category for category in Category.values if category != Category.SITE_NEWS]
    old_models["preferences"].objects.create(user_id=unsubscribed.pk, mail_off=released)
    old_models["letter"].objects.create(recipients=[], content=b"Hello", created_at=NOON, send_at=NOON, tries=2)

    upgrade()

    assert set(Delivery.objects.values_list("notice__key", "channel", "send_at", "failures")) == {
        ("Waiting.", "mail", NOON + minutes(2), 0),
        ("Waiting.", "push", NOON + minutes(1), 0),
        ("Failing.", "mail", NOON + minutes(3), 9),
    }
    assert preferences.wanted_by(ann.pk) == {"mail": Category.values, "push": Category.values[:1]}
    assert preferences.wanted_by(unsubscribed.pk)["mail"] == []
    assert Letter.objects.get().failures == 2
    assert mails_at(NOON + minutes(29)) == []
    [mail] = mails_at(NOON + minutes(30))
    assert [word for word in ("Sent", "Waiting", "Failing") if word in mail.body] == ["Waiting", "Failing"]
