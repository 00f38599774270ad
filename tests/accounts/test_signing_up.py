from datetime import time

import pytest
from allauth.account.models import EmailAddress
from django.core import mail

from accounts.auth.signup_policy import first_admin_link
from accounts.models import Admission, User
from notifications.models import Letter
from slowplay import settings as site_settings
from tests.accounts.visitors import PASSWORD, link_in_last_mail, sign_up, who
from tests.harness.play import person
from tests.harness.servers import free_port

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("name", ["น้ำฝน", "Nguyễn.Thị", "李", "Ωmega_7"])
def test_a_name_in_any_script_is_kept_as_it_was_typed(name):
    assert who(sign_up(name)) == name


@pytest.mark.parametrize(
    ("taken", "wanted"),
    [("Émile", "éMILE"), ("Straße", "STRASSE"), ("Nguyễn", "Nguye\u0302\u0303n"), ("ann", "ａｎｎ")],
)
def test_a_name_that_differs_only_in_case_or_encoding_is_taken(taken, wanted):
    person(taken)
    assert "This name is taken." in sign_up(wanted).text


@pytest.mark.parametrize("name", ["House-easy-1", "closed-x", "two words", "a@b.c", "a/b", "..", "x" * 31, "a\u202eb"])
def test_a_reserved_or_unsafe_name_is_refused(name):
    assert "username" in sign_up(name).context["form"].errors
    assert not User.objects.exists()


@pytest.mark.parametrize("password", ["short", "password123", "8274019382", "marguerite1"])
def test_a_weak_password_is_refused(password):
    assert "password1" in sign_up("marguerite", password=password).context["form"].errors


def test_quiet_hours_are_offered_and_set_only_if_ticked(client):
    assert "Set quiet hours from 23:00 to 07:00" in client.get("/accounts/signup/").text
    client.post("/accounts/signup/", {"username": "sleeper", "password1": PASSWORD, "quiet_hours": "on"})
    sign_up("owl")
    hours = User.objects.order_by("pk").values_list("quiet_from", "quiet_until")
    assert list(hours) == [(time(23), time(7)), (None, None)]


def test_the_browsers_time_zone_and_language_are_kept(client):
    client.cookies["time_zone"] = "Asia/Bangkok"
    sign_up("fon", client=client, headers={"Accept-Language": "th"})
    assert User.objects.values_list("time_zone", "language").get() == ("Asia/Bangkok", "th")


def test_an_unknown_time_zone_is_ignored(client):
    client.cookies["time_zone"] = "Mars/Olympus"
    assert who(sign_up("fon", client=client)) == "fon"
    assert User.objects.get().time_zone == ""


def test_a_newcomer_is_signed_in_at_once_and_confirms_their_address_later(settings):
    response = sign_up("ann", "Ann@example.org")
    assert who(response) == "ann"
    assert not EmailAddress.objects.get().verified
    assert link_in_last_mail().startswith(settings.SITE_URL)

    response.client.post(link_in_last_mail())

    assert EmailAddress.objects.get(email="ann@example.org").verified


def test_an_unconfirmed_address_does_not_shut_its_owner_out():
    sign_up("squatter", "ann@example.org")
    assert who(sign_up("ann", "ann@example.org")) == "ann"


def test_a_dead_mail_server_does_not_stop_a_sign_up(settings):
    settings.EMAIL_BACKEND = site_settings.EMAIL_BACKEND
    settings.MAIL_TRANSPORT = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    assert who(sign_up("ann", "ann@example.org")) == "ann"
    assert Letter.objects.get().recipients == ["ann@example.org"]


def test_nobody_signs_up_while_sign_up_is_closed():
    Admission.objects.create(sign_up_open=False)
    assert "Sign-up is closed" in sign_up("ann").text
    assert not User.objects.exists()


def test_a_flood_of_sign_ups_is_told_to_wait(settings):
    settings.ACCOUNT_RATE_LIMITS = {"signup": "2/5m/ip"}
    replies = [sign_up(f"ann{number}") for number in range(3)]
    assert [reply.status_code for reply in replies] == [302, 302, 429]
    assert replies[-1]["Retry-After"] == "300"
    assert User.objects.count() == 2


def test_the_first_administrators_link_works_once(client):
    link = first_admin_link()
    assert client.post(link, {"username": "boss", "password1": "short"}).status_code == 200

    client.post(link, {"username": "boss", "password1": PASSWORD})

    assert client.get("/admin/").status_code == 200
    assert client.post(link, {"username": "second", "password1": PASSWORD}).status_code == 404
    assert first_admin_link() is None
    assert not mail.outbox


def test_a_new_link_cancels_the_old_one(client):
    old, new = first_admin_link(), first_admin_link()
    assert (client.get(old).status_code, client.get(new).status_code) == (404, 200)
