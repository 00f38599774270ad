"""A text that fills its box is accepted, though the browser sends each line break as two characters."""

import pytest
from django.urls import reverse

from foundation import this_site
from notifications.models import Announcement
from tests.accounts.visitors import signed_in
from tests.harness.play import staff
from tournaments.models import Season
from tournaments.organiser.acts.messages import Announce
from tournaments.organiser.fields import setting_field
from tournaments.policy.plans import SETTINGS

pytestmark = pytest.mark.django_db


def typed(length):
    return "a\n" + "b" * (length - 2)


def sent(length):
    return typed(length).replace("\n", "\r\n")


def test_in_a_welcome_an_announcement_and_a_seasons_description():
    browser = signed_in(staff())
    welcome = browser.get("/admin/foundation/siteidentity/").url

    browser.post(welcome, {"name": "Club", "welcome": sent(1000)})
    browser.post("/admin/notifications/announcement/", {"text": sent(1000)})
    browser.post(reverse("organiser:new_season"), {"name": "Winter", "description": sent(5000), "key": "one"})

    assert this_site.identity().welcome == Announcement.objects.get().text == typed(1000)
    assert Season.objects.get().description == typed(5000)


def test_in_a_tournaments_description_and_its_organisers_message():
    for field in setting_field(SETTINGS["description"]), Announce.base_fields["text"]:
        assert field.clean(sent(field.max_length)) == typed(field.max_length)
