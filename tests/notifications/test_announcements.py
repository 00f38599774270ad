"""Staff announce to all members."""

from datetime import timedelta

import pytest
from django.utils import timezone

from notifications import announcements, preferences
from notifications.categories import Category
from notifications.models import Announcement, QueuedNotice
from notifications.push import push_channel
from tests.games.boards.pages import client_of, words_of
from tests.harness.play import bot, person, staff
from tests.notifications.scenes import address_of, mails_at, minutes, reader

pytestmark = pytest.mark.django_db

PAGE = "/admin/notifications/announcement/"
TEXT = "We move to <Friday>, 100% sure: https://example.org/map"


def send_a_batch(now):
    """Returns the mails that leave."""
    announcements.queue_next_batch(now)
    push_channel.send_due(now + minutes(2))
    return mails_at(now + minutes(2))


def test_an_announcement_sent_twice_reaches_each_willing_member_once():
    ann, thai, unwilling = reader(), reader(language="th"), reader()
    reader(is_active=False)
    bot()
    preferences.choose(unwilling.pk, {"mail": [Category.YOUR_TURN]})
    admin = client_of(staff())

    assert [admin.post(PAGE, {"text": TEXT}).status_code for _ in range(2)] == [302, 302]
    assert not QueuedNotice.objects.exists()

    now = timezone.now()
    mails = send_a_batch(now) + send_a_batch(now + minutes(60))
    assert sorted((mail.to[0], mail.subject) for mail in mails) == sorted(
        [(address_of(ann), "[Slowplay] News of the site"), (address_of(thai), "[Slowplay] ข่าวจากเว็บไซต์")]
    )
    assert all(TEXT in mail.body for mail in mails)


def test_the_next_batch_waits_until_the_last_has_left(monkeypatch):
    monkeypatch.setattr(announcements, "BATCH", 2)
    members = [reader() for _ in range(5)]
    now = timezone.now()
    announcements.announce(TEXT, now)
    reader(date_joined=now + minutes(1))

    for _ in range(3):
        announcements.queue_next_batch(now)
    assert QueuedNotice.objects.count() == 2

    batches = [send_a_batch(now + minutes(5 * number)) for number in range(4)]
    assert [len(batch) for batch in batches] == [2, 2, 1, 0]
    assert {mail.to[0] for batch in batches for mail in batch} == set(map(address_of, members))


def test_members_see_it_at_home_for_a_week_and_visitors_do_not():
    announcements.announce(TEXT, timezone.now())
    announcements.announce("Old news", timezone.now() - timedelta(days=8))

    home = client_of(person()).get("/")

    assert TEXT in words_of(home)
    assert '<a href="https://example.org/map"' in home.text
    assert "Old news" not in home.text
    assert "Friday" not in client_of(None).get("/").text


def test_taking_it_back_stops_the_notices_that_wait():
    ann, now = reader(), timezone.now()
    announcement = announcements.announce(TEXT, now)
    announcements.queue_next_batch(now)

    client_of(staff()).post(PAGE, {"take_back": announcement.pk})

    assert mails_at(now + minutes(2)) == []
    assert "example.org/map" not in client_of(ann).get("/").text


@pytest.mark.parametrize("text", [" ", "x" * 1001], ids=["empty", "too long"])
def test_a_text_that_does_not_fit_is_refused(text):
    assert "errorlist" in client_of(staff()).post(PAGE, {"text": text}).text
    assert not Announcement.objects.exists()
