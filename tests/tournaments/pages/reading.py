"""Reading a page as a person would."""

import html
import re

from django.test import Client
from django.urls import reverse


def browser_of(user=None):
    client = Client()
    if user:
        client.force_login(user)
    return client


def at(tournament, page="detail", *more):
    return reverse(f"tournaments:{page}", args=[tournament.pk, *more])


def words_of(response):
    text = re.sub(r"</?(bdi|a|strong)\b[^>]*>", "", response.content.decode())
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", text)).split())


def read(path, user=None):
    response = browser_of(user).get(path)
    assert response.status_code == 200
    return words_of(response)


def send(user, path, **fields):
    return words_of(browser_of(user).post(path, fields, follow=True))


def pages_of(tournament):
    tabs = ["detail", "entrants", "rounds", "standings", "log"]
    tabs += ["bracket"] * any(stage.is_bracket for stage in tournament.stage_settings)
    seeded = tournament.entries.exclude(seed=None).order_by("seed")[:1]
    return [at(tournament, tab) for tab in tabs] + [at(tournament, "entrant", entry.pk) for entry in seeded]
