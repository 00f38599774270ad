"""Fills in the pages' real forms, as a browser without JavaScript would."""

from functools import cached_property
from html import unescape
from html.parser import HTMLParser
from urllib.parse import urljoin

from django.test import Client
from django.urls import reverse
from django.utils.html import strip_tags


class _Forms(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self.naming, self.button = [], None, None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.forms.append({"action": given.get("action", ""), "values": {}, "buttons": []})
        elif tag == "input" and "name" in given and given["type"] != "file":
            if given["type"] not in ("checkbox", "radio"):
                self.forms[-1]["values"][given["name"]] = given.get("value", "")
            elif "checked" in given:
                self.forms[-1]["values"].setdefault(given["name"], []).append(given.get("value", "on"))
        elif tag in ("select", "textarea"):
            self.naming = tag, given["name"]
        elif tag == "option" and ("selected" in given or self.naming[1] not in self.forms[-1]["values"]):
            self.forms[-1]["values"][self.naming[1]] = given["value"]
        elif tag == "button" and self.forms:
            sent = {given["name"]: given.get("value") or ""} if "name" in given else {}
            self.button = sent, given.get("formaction", self.forms[-1]["action"]).partition("#")[0]

    def handle_data(self, text):
        if self.naming and self.naming[0] == "textarea":
            self.forms[-1]["values"][self.naming[1]] = text.removeprefix("\n")
        elif self.button is not None:
            self.forms[-1]["buttons"].append((text.strip(), self.button))

    def handle_endtag(self, tag):
        if tag in ("select", "textarea", "button"):
            self.naming = self.button = None


class Page:
    def __init__(self, client, response):
        self.client, self.status, self.html = client, response.status_code, response.content.decode()
        self.address = response.wsgi_request.get_full_path()

    @cached_property
    def text(self):
        return " ".join(unescape(strip_tags(self.html)).split())

    @cached_property
    def _forms(self):
        parser = _Forms()
        parser.feed(self.html)
        return parser.forms

    def _form_with(self, label):
        found = [(form, sent) for form in self._forms for text, sent in form["buttons"] if text == label]
        assert found, f"No button “{label}” in: {self.text[-1500:]}"
        return found[0]

    def values(self, label):
        """What the form with that button holds."""
        return self._form_with(label)[0]["values"]

    def press(self, label, typed=(), **more):
        """A value of None unticks a box."""
        form, (button, action) = self._form_with(label)
        values = form["values"] | button | dict(typed) | more
        sent = {name: value for name, value in values.items() if value is not None}
        return Page(self.client, self.client.post(urljoin(self.address, action), sent, follow=True))


def signed_in(user):
    client = Client()
    if user:
        client.force_login(user)
    return client


def open_page(user, name, *arguments, **query):
    client = signed_in(user)
    return Page(client, client.get(reverse(name, args=arguments), query, follow=True))


def manage(tournament, page="event", **query):
    return open_page(tournament.organiser, f"organiser:{page}", tournament.pk, **query)


def act_on(tournament, name, **query):
    return open_page(tournament.organiser, "organiser:act", tournament.pk, name, **query)
