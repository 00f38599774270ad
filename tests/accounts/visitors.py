"""Going in by the front door."""

import re

from django.contrib.auth import get_user
from django.core import mail
from django.test import Client

PASSWORD = "eels in a basket"


def sign_up(name, email="", password=PASSWORD, client=None, **extra):
    client = client or Client()
    return client.post("/accounts/signup/", {"username": name, "email": email, "password1": password}, **extra)


def sign_in(login, password=PASSWORD, **extra):
    return Client().post("/accounts/login/", {"login": login, "password": password}, **extra)


def who(response):
    return get_user(response.client).get_username()


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def link_in_last_mail():
    return re.search(r"http\S+", mail.outbox[-1].body).group()


def change_address(client, address):
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    return client.post("/accounts/email/", {"action_add": "", "email": address})
