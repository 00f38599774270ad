import threading
from datetime import time, timedelta

import pytest
from django.db import connection
from django.utils import translation
from django.utils.translation import gettext_lazy

from foundation.text.phrases import Phrase
from notifications import outbox, preferences
from notifications.categories import Category, Channel
from notifications.delivery import queue, sending
from notifications.models import Delivery, QueuedNotice
from tests.notifications.scenes import NOON, address_of, mails_at, minutes, reader, tell

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]

SIESTA = {"time_zone": "Asia/Bangkok", "quiet_from": time(18), "quiet_until": time(23)}  # 11:00 to 16:00 UTC


def test_notices_close_together_leave_as_one_mail_and_only_once():
    ann = reader()
    tell(ann, "First.")
    tell(ann, "Second.", NOON + minutes(1), Category.YOUR_TURN)

    assert mails_at(NOON + minutes(1)) == []
    [mail] = mails_at(NOON + minutes(2))

    assert mail.to == [address_of(ann)]
    assert mail.subject == "[Slowplay] It is your turn, and 1 more notice"
    assert mail.body.index("Second.") < mail.body.index("First.")
    assert mails_at(NOON + minutes(90)) == []


def test_the_next_mail_waits_half_an_hour_unless_a_deadline_cannot():
    ann = reader()
    tell(ann, "First.")
    mails_at(NOON + minutes(2))
    tell(ann, "Second.", NOON + minutes(3))
    assert mails_at(NOON + minutes(5)) == []
    tell(ann, "Third.", NOON + minutes(10))

    assert mails_at(NOON + minutes(31)) == []
    assert [("Second." in mail.body, "Third." in mail.body) for mail in mails_at(NOON + minutes(32))] == [(True, True)]

    tell(ann, "Hurry.", NOON + minutes(33), deadline=NOON + minutes(60))
    assert len(mails_at(NOON + minutes(35))) == 1


def test_quiet_hours_hold_a_notice_until_they_end():
    tell(reader(**SIESTA), deadline=NOON + minutes(600))

    assert mails_at(NOON + minutes(2)) == mails_at(NOON + minutes(239)) == []
    assert len(mails_at(NOON + minutes(240))) == 1


def test_a_deadline_inside_quiet_hours_is_not_slept_through():
    tell(reader(**SIESTA), deadline=NOON + minutes(120))

    assert len(mails_at(NOON + minutes(2))) == 1


def test_nothing_goes_to_the_unverified_the_banned_the_unwilling_or_too_late():
    unverified, banned, unwilling, late = reader(verified=False), reader(), reader(), reader()
    preferences.choose(unwilling.pk, {"mail": [Category.YOUR_TURN], "push": Category.values})
    for user in (unverified, banned, unwilling):
        tell(user)
    tell(late, deadline=NOON + minutes(1))
    banned.is_active = False
    banned.save()

    assert mails_at(NOON + minutes(2)) == []
    assert not Delivery.objects.filter(channel=Channel.MAIL).exists()


def test_a_notice_is_worded_in_the_language_and_zone_that_its_reader_has_when_it_leaves():
    ann = reader()
    with translation.override("vi"):
        values = {"at": NOON, "lazy": gettext_lazy("Yes"), "phrase": Phrase("No")}
        outbox.queue(outbox.Notice("k", Category.EVENT_NEWS, "%(lazy)s %(phrase)s %(at)s", values), [ann.pk], NOON)
    ann.language, ann.time_zone = "th", "Asia/Bangkok"
    ann.save()

    [mail] = mails_at(NOON + minutes(2))

    assert "ใช่ ไม่" in mail.body
    assert "19:00 +07" in mail.body


def test_what_users_write_stays_out_of_headers_and_markup():
    tell(reader("Mallory"), "<b>Tea</b> & cake\r\nBcc: x@example.org", category=Category.ORGANISER_MESSAGE)

    [mail] = mails_at(NOON + minutes(2))

    assert not [value for value in mail.message().values() if "Tea" in value or "Mallory" in value]
    assert "<b>Tea</b> & cake" in mail.body
    assert "&lt;b&gt;Tea&lt;/b&gt; &amp; cake<br>" in mail.alternatives[0].content


def test_a_faulty_check_or_template_holds_up_no_other_notice(monkeypatch):
    ann = reader()
    monkeypatch.setitem(outbox.CHECKS, "flaky", lambda notices, now: 1 / 0)
    monkeypatch.setitem(outbox.CHECKS, "stale", lambda notices, now: [])
    tell(ann, "Flaky.", checked_by="flaky")
    tell(ann, "Stale.", checked_by="stale")
    tell(ann, "Sound.")
    outbox.queue(outbox.Notice("typo", Category.EVENT_NEWS, "%(missing)s"), [ann.pk], NOON)

    [first] = mails_at(NOON + minutes(2))
    monkeypatch.setitem(outbox.CHECKS, "flaky", lambda notices, now: notices)
    [second] = mails_at(NOON + minutes(40))

    assert [word for word in ("Flaky", "Stale", "Sound") if word in first.body] == ["Sound"]
    assert [word for word in ("Flaky", "Stale", "Sound") if word in second.body] == ["Flaky"]


def test_the_batch_of_a_worker_that_died_is_sent_when_its_lease_runs_out():
    def die(message, now):
        raise SystemExit

    tell(reader())
    with pytest.raises(SystemExit):
        sending.deliver(Channel.MAIL, die, NOON + minutes(2))

    assert mails_at(NOON + minutes(3)) == []
    assert len(mails_at(NOON + minutes(2) + queue.LEASE)) == 1


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_two_workers_send_each_notice_once_and_outside_any_transaction(monkeypatch):
    monkeypatch.setattr(queue, "BATCH", 3)
    users, sent = [reader() for _ in range(30)], []
    for user in users:
        tell(user, "First.")
        tell(user, "Second.")

    def send(message, now):
        sent.append((message.reader.user_id, len(message.lines), connection.in_atomic_block))

    def work():
        while sending.deliver(Channel.MAIL, send, NOON + minutes(2)):
            pass
        connection.close()

    workers = [threading.Thread(target=work) for _ in range(2)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()

    assert sorted(sent) == [(user.pk, 2, False) for user in users]


def test_old_notices_are_pruned():
    ann = reader()
    tell(ann, "Old.")
    tell(ann, "New.", NOON + timedelta(days=2))

    queue.prune(NOON + timedelta(days=8))

    assert [notice.key for notice in QueuedNotice.objects.all()] == ["New."]
