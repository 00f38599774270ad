"""Reading and posting to the match page without a browser."""

import re
from html import unescape

from django.test import Client
from django.utils.html import strip_tags

from tests.harness.play import seen_by


def client_of(player):
    client = Client()
    if player:
        client.force_login(player)
    return client


def plain(html):
    return unescape(strip_tags(html)).replace("\xa0", " ").replace("\ufe0e", "")


def words_of(response):
    return " ".join(unescape(strip_tags(response.content.decode())).replace("\ufe0e", "").split())


def read(player, match, suffix=""):
    response = client_of(player).get(match.get_absolute_url() + suffix)
    assert response.status_code == 200
    return words_of(response)


def post(player, match, **fields):
    if "intent" not in fields:
        fields.setdefault("turn", seen_by(player, match).turn)
    return client_of(player).post(match.get_absolute_url(), fields)


def markup(player, match):
    """The match's part of the page, less what differs from one match or request to the next."""
    page = client_of(player).get(match.get_absolute_url()).content.decode()
    page = page[page.index("<main") : page.index("</main>")].replace(match.pk, "").replace(match.commitment, "")
    varying = r'name="csrfmiddlewaretoken" value="\w+"|data-token="\w+"|<time.*?</strong>'
    return re.sub(varying, "", page, flags=re.DOTALL)
