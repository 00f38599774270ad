import pytest
from django.core import mail

from tests.accounts.visitors import PASSWORD, change_address, link_in_last_mail, sign_in, sign_up, signed_in, who
from tests.harness.play import person

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("login", ["Émile", "éMILE", "E\u0301mile", " Emile@Example.org "])
def test_a_player_signs_in_by_name_or_address_however_it_is_spelled(login):
    sign_up("Émile", "emile@example.org")
    assert who(sign_in(login)) == "Émile"


def test_guessing_a_password_ends_in_a_429_whatever_the_spelling():
    sign_up("ann")
    for login in ("ann", "ANN", "Ann", "ａnn", "aｎn"):
        assert "do not match" in sign_in(login, "a guess").text

    refused = sign_in("ann")

    assert (refused.status_code, refused["Retry-After"], who(refused)) == (429, "300", "")
    assert "Wait five minutes" in refused.text


def test_the_admin_has_no_door_of_its_own(client):
    response = client.post("/admin/login/?next=/admin/accounts/", {"username": "boss", "password": "a guess"})
    assert response.url == "/accounts/login/?next=%2Fadmin%2Faccounts%2F"


def test_a_forgotten_password_is_reset_by_a_link_that_works_once(client):
    sign_up("ann", "ann@example.org")
    client.post("/accounts/password/reset/", {"email": "ann@example.org"})
    link = link_in_last_mail()

    client.post(client.get(link).url, {"password1": "a new basket", "password2": "a new basket"})

    assert who(sign_in("ann", "a new basket")) == "ann"
    assert "has been used" in client.get(link, follow=True).text


def test_a_reset_says_nothing_of_who_has_an_account_and_is_limited(client):
    replies = [client.post("/accounts/password/reset/", {"email": "nobody@example.org"}) for _ in range(4)]
    assert [reply.status_code for reply in replies] == [302, 302, 302, 429]
    assert not mail.outbox


def test_a_password_is_changed_only_with_the_old_one():
    client, new = sign_up("ann").client, {"password1": "a new basket", "password2": "a new basket"}
    assert "not your password" in client.post("/accounts/password/change/", {"oldpassword": "a guess", **new}).text
    client.post("/accounts/password/change/", {"oldpassword": PASSWORD, **new})
    assert who(sign_in("ann", "a new basket")) == "ann"


def test_a_mistyped_address_cannot_reset_the_password_once_it_is_corrected():
    client = sign_up("ann", "stranger@example.org").client
    change_address(client, "ann@example.org")
    assert mail.outbox.pop().to == ["ann@example.org"]
    mail.outbox.clear()

    client.post("/accounts/password/reset/", {"email": "stranger@example.org"})

    assert not mail.outbox


def test_private_pages_are_never_stored(client):
    assert signed_in(person()).get("/no-such-page/")["Cache-Control"] == "no-store"
    assert client.get("/accounts/password/reset/")["Cache-Control"] == "no-store"
    assert "Cache-Control" not in client.get("/no-such-page/")
