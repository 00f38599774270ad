from datetime import time

import pytest
from django.test import Client
from django.urls import reverse

from accounts.lifecycle.closing import close_account
from accounts.lifecycle.export import export_of
from notifications import outbox, preferences
from notifications.categories import Category
from notifications.models import ChannelPreferences, Delivery, Preferences, QueuedNotice, Subscription
from notifications.push import subscriptions
from tests.notifications.scenes import NOON, address_of, mails_at, minutes, reader, tell
from tests.notifications.servers import Device

pytestmark = pytest.mark.django_db

ONE_CLICK = {"List-Unsubscribe": "One-Click"}


def link_in(mail):
    return mail.extra_headers["List-Unsubscribe"].strip("<>")


def test_the_settings_page_leads_to_choices_that_are_kept(client):
    ann, page = reader(), reverse("notifications:choices")
    client.force_login(ann)
    assert page in client.get(reverse("accounts:settings")).text

    saved = client.post(page, {"mail": ["deadline_near", "nonsense"], "push": ["your_turn"]}, follow=True)

    assert preferences.wanted_by(ann.pk) == {"mail": ["deadline_near"], "push": ["your_turn"]}
    assert saved.text.count(" checked>") == 2


def test_one_click_unsubscribes_with_no_sign_in_while_a_visit_changes_nothing():
    ann, mail_program = reader(), Client(enforce_csrf_checks=True)
    tell(ann)
    link = link_in(mails_at(NOON + minutes(2))[0])

    assert "Stop notices by email?" in mail_program.get(link).text
    assert preferences.wanted_by(ann.pk)["mail"] == Category.values

    assert mail_program.post(link, ONE_CLICK).status_code == 200
    assert preferences.wanted_by(ann.pk) == {"mail": [], "push": Category.values}


def test_a_link_that_was_cut_short_says_so(client):
    tell(reader())
    link = link_in(mails_at(NOON + minutes(2))[0])

    page = client.post(link[:-5] + "/", ONE_CLICK)

    assert page.status_code == 404
    assert "incomplete" in page.text


def test_an_address_without_an_account_can_unsubscribe_too(client):
    def invite(key):
        notice = outbox.Notice(key, Category.INVITATION, "Come and play.")
        outbox.queue_for_addresses([("Cy@example.org", notice)], NOON)
        return mails_at(NOON)

    [first] = invite("spring")
    client.post(link_in(first), ONE_CLICK)

    assert first.to == ["cy@example.org"]
    assert invite("autumn") == []


def test_notices_are_exported_without_secrets_and_forgotten_with_the_account(settings):
    settings.PUSH_HOSTS = ["push.example"]
    ann = reader()
    subscriptions.subscribe(ann, **Device("https://push.example/secret").form, now=NOON)
    preferences.choose(ann.pk, {"mail": [], "push": ["your_turn"]})
    tell(ann)

    exported = export_of(ann, NOON)["notices"]
    close_account(ann, NOON)

    assert exported["push_devices"] == [{"service": "push.example", "since": NOON}]
    assert exported["wanted"] == {"mail": [], "push": ["your_turn"]}
    for model in (Preferences, ChannelPreferences, QueuedNotice, Delivery, Subscription):
        assert not model.objects.exists()


def test_after_unsubscribing_the_page_does_not_say_that_notices_go_to_an_address(client):
    ann = reader()
    tell(ann)
    client.force_login(ann)
    assert f"Notices go to {address_of(ann)}" in client.get(reverse("notifications:choices")).text

    client.post(link_in(mails_at(NOON + minutes(2))[0]), ONE_CLICK)

    page = client.get(reverse("notifications:choices")).text
    assert address_of(ann) not in page
    assert "You get no notices by email" in page


def test_clearing_quiet_hours_releases_what_they_held(client):
    ann = reader(quiet_from=time(11), quiet_until=time(16))
    tell(ann)
    assert mails_at(NOON + minutes(2)) == []
    client.force_login(ann)

    client.post(reverse("accounts:settings"), {"time_zone": "UTC"})

    assert len(mails_at(NOON + minutes(3))) == 1


def test_the_same_language_as_my_browser_holds_for_mail_too(client):
    ann = reader(language="vi")
    client.force_login(ann)
    client.post(reverse("accounts:settings"), {"time_zone": "UTC", "language": ""}, headers={"Accept-Language": "th"})
    tell(ann)
    assert '<html lang="th">' in mails_at(NOON + minutes(2))[0].alternatives[0].content

    ann.refresh_from_db()
    ann.set_password("a long password")
    ann.save()
    form = {"login": ann.username, "password": "a long password"}
    Client().post(reverse("account_login"), form, headers={"Accept-Language": "vi"})
    tell(ann, "Later.")
    assert '<html lang="vi">' in mails_at(NOON + minutes(40))[0].alternatives[0].content
