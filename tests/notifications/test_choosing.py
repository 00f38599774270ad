import pytest
from django.test import Client
from django.urls import reverse

from accounts.lifecycle.closing import close_account
from accounts.lifecycle.export import export_of
from notifications import outbox, preferences
from notifications.categories import Category
from notifications.models import ChannelPreferences, Delivery, Preferences, QueuedNotice, Subscription
from notifications.push import subscriptions
from tests.notifications.scenes import NOON, mails_at, minutes, reader, tell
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
