from datetime import UTC, datetime, timedelta

from allauth.account.models import EmailAddress
from django.core import mail as django_mail

from notifications import outbox
from notifications.categories import Category
from notifications.mail import mail_channel
from tests.harness.play import person

NOON = datetime(2030, 3, 4, 12, tzinfo=UTC)


def minutes(count):
    return timedelta(minutes=count)


def reader(name=None, *, verified=True, **fields):
    user = person(name, **fields)
    EmailAddress.objects.create(user=user, email=address_of(user), verified=verified, primary=True)
    return user


def address_of(user):
    return f"user{user.pk}@example.org"


def tell(user, text="Round 1 has started.", at=NOON, category=Category.ROUND_STARTED, **details):
    notice = outbox.Notice(text, category, "%(text)s", {"text": text}, "/events/1/", **details)
    outbox.queue(notice, [user.pk], at)


def mails_at(now):
    """What leaves for the test run's in-memory mailbox at that time."""
    django_mail.outbox.clear()
    while mail_channel.send_due(now):
        pass
    return list(django_mail.outbox)
