"""Neither a borrowed phone nor a typo gives an account away."""

import pytest
from allauth.account.models import EmailAddress
from django.core import mail
from django.test import Client

from accounts.models import User
from tests.accounts.visitors import PASSWORD, change_address, link_in_last_mail, sign_in, sign_up, signed_in, who
from tests.harness.play import person

pytestmark = pytest.mark.django_db

OLD, NEW = "ann@example.org", "new@example.org"
NEW_PASSWORD = {"password1": "a new basket", "password2": "a new basket"}


@pytest.fixture
def ann():
    """A browser in which Ann is signed in. Her address is confirmed."""
    sign_up("ann", OLD).client.post(link_in_last_mail())
    mail.outbox.clear()
    return signed_in(User.objects.get(username="ann"))


def addresses():
    return dict(EmailAddress.objects.values_list("email", "verified"))


def mail_to(address):
    return [letter for letter in mail.outbox if letter.to == [address]]


def ask_for_reset(address):
    mail.outbox.clear()
    Client().post("/accounts/password/reset/", {"email": address})


def test_the_address_changes_only_after_the_password_is_given(ann):
    asked = ann.post("/accounts/email/", {"action_add": "", "email": NEW})
    ann.post(asked.url, {"password": "a guess"})
    assert addresses() == {OLD: True}

    ann.post(asked.url, {"password": PASSWORD})

    assert addresses() == {OLD: True, NEW: False}


def test_an_account_with_no_password_can_still_add_an_address():
    signed_in(person(password="!")).post("/accounts/email/", {"action_add": "", "email": NEW})
    assert addresses() == {NEW: False}


def test_a_reset_goes_only_to_the_confirmed_address(ann):
    change_address(ann, NEW)

    ask_for_reset(NEW)
    assert mail.outbox == []

    ask_for_reset(OLD.upper())
    assert "/password/reset/key/" in link_in_last_mail()


def test_the_old_address_hears_that_a_change_was_asked_for_and_that_it_was_made(ann):
    change_address(ann, NEW)
    [confirmation] = mail_to(NEW)
    mail.outbox.append(confirmation)

    ann.post(link_in_last_mail())

    asked, made = mail_to(OLD)
    assert f"asked to change your address to {NEW}" in asked.body
    assert f"has been changed to {NEW}" in made.body
    assert "account ann" in made.body
    assert addresses() == {NEW: True}


def test_a_new_password_cancels_a_change_of_address_that_awaits_confirmation(ann):
    change_address(ann, NEW)
    ask_for_reset(OLD)
    owner = Client()

    owner.post(owner.get(link_in_last_mail()).url, NEW_PASSWORD)

    assert addresses() == {OLD: True}
    assert ["password has just been changed" in letter.body for letter in mail_to(OLD)] == [False, True]


def test_a_confirmed_address_cannot_be_removed(ann):
    change_address(ann, NEW)
    ann.post("/accounts/email/", {"action_remove": "", "email": OLD})
    ann.post("/accounts/email/", {"action_remove": "", "email": NEW})
    assert addresses() == {OLD: True}


def test_the_confirmed_address_hears_of_a_new_password(ann, settings):
    ann.post("/accounts/password/change/", {"oldpassword": PASSWORD, **NEW_PASSWORD})

    [letter] = mail_to(OLD)
    assert f"{settings.SITE_URL}/accounts/password/reset/" in letter.body
    assert who(sign_in("ann", "a new basket")) == "ann"


def test_an_unconfirmed_address_hears_nothing_of_the_account():
    client = sign_up("ann", "typo@example.org").client
    mail.outbox.clear()
    client.post("/accounts/password/change/", {"oldpassword": PASSWORD, **NEW_PASSWORD})
    assert mail.outbox == []


def test_signing_up_with_a_confirmed_address_leads_to_its_account(ann):
    page = sign_up("ann2", OLD.upper()).text

    assert "This address already has an account." in page
    assert 'href="/accounts/password/reset/"' in page
    assert User.objects.count() == 1
    assert mail.outbox == []


def test_another_accounts_confirmed_address_is_refused_at_once(ann):
    assert "Another account has already confirmed" in change_address(sign_up("bo").client, OLD).text
