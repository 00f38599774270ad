"""Each form on the pages of table.py is sent twice, as by a double click or a reload. The second changes nothing."""

import re
from collections import namedtuple
from datetime import datetime, timedelta
from unittest import mock
from urllib.parse import urljoin, urlsplit

import pytest
import time_machine
from django.apps import apps
from django.core import mail
from django.test import TestCase
from django.urls import resolve
from django.utils import timezone

from tests.system.access.club import tags_in, undone
from tests.system.access.table import rows_for

Form = namedtuple("Form", "role path values")

# Those who see the most forms come first.
READERS = ("player", "rival", "organiser", "staff", "visitor")
# What a person types into an empty field, by its name or else by its type.
TYPED = {
    "player": "rival",
    "players": "player, rival",
    "substitute": "the-outsider",
    "login": "player",
    "names": "rival",
    "guests": "rival",
    "email": "fresh@example.org",
    "password": "a long and quite unusual phrase",
    "number": "1",
    "datetime-local": "2090-01-01T12:00",
    "text": "fresh",
    "textarea": "fresh",
}
COMPLAINT = re.compile(r'class="[^"]*\berror(?:list|note)?\b(?![^>]*hidden)[^>]*>(?:<[^>]*>|\s)*([^<]*)')
NOT_COMPARED = {"Session", "Receipt", "Tournament.version", "Season.version"}


def forms_on(role, path, html):
    """Each form that is posted, once for each of its buttons."""
    for markup in re.findall(r'<form [^>]*method="post".*?</form>', html, re.DOTALL):
        (_, form), *tags = tags_in(markup)
        values, buttons, menu = {}, [], None
        for tag, given in tags:
            name, kind, value = given.get("name"), given.get("type", tag), given.get("value") or ""
            if kind in ("button", "submit"):
                buttons.append(given)
            elif tag == "select":
                menu = name
            elif tag == "option" and ("selected" in given or not values.get(menu)):
                values[menu] = value
            elif kind in ("checkbox", "radio"):
                if "checked" in given or ("required" in given and name not in values):
                    values[name] = value or "on"
            elif name and tag in ("input", "textarea"):
                needs_typing = "required" in given or name in ("name", "reason")
                values[name] = value or (TYPED.get(name, TYPED.get(kind, "")) if needs_typing else "")
        values.pop(None, None)
        for button in buttons:
            action = urlsplit(urljoin(path, button.get("formaction") or form.get("action") or "")).path
            pressed = {button["name"]: button.get("value") or ""} if "name" in button else {}
            yield Form(role, action, values | pressed)


def everything_stored():
    """But for the times, since a repeat may set the same state at a later moment."""
    stored = {"mail": len(mail.outbox)}
    for model in apps.get_models():
        if model.__name__ in NOT_COMPARED:
            continue
        names = [field.attname for field in model._meta.concrete_fields]
        names = [name for name in names if f"{model.__name__}.{name}" not in NOT_COMPARED]
        rows = model._base_manager.order_by("pk").values_list(*names)
        stored[model.__name__] = [[value for value in row if not isinstance(value, datetime)] for row in rows]
    return stored


def send(club, form):
    with TestCase.captureOnCommitCallbacks(execute=True):
        return club.call(form.role, "POST", form.path, form.values, csrf=False, follow=True)


def complaint_in(reply):
    if found := COMPLAINT.search(reply.words):
        return f"says “{found[1].strip()}”"
    return f"is answered with {reply.status_code}" if reply.status_code >= 400 else ""


def fault_in(club, form):
    """What the second sending did wrong, or "". None if the first was refused or changed nothing."""
    with undone():
        at_first = everything_stored()
        if complaint_in(send(club, form)) or (before := everything_stored()) == at_first:
            return None
        a_little_later = time_machine.travel(timezone.now() + timedelta(seconds=30), tick=False)
        # The club would forget the limits on mail between calls.
        with a_little_later, mock.patch("tests.system.access.club.cache"):
            again = send(club, form)
        changed = [name for name, rows in everything_stored().items() if rows != before[name]]
    return f"changes {', '.join(changed)}" if changed else complaint_in(again)


@pytest.fixture(scope="module")
def forms(club):
    """One of each kind."""
    found = {}
    rows = rows_for(club.places)
    # Some acts are only for an event that has yet to start.
    event, coming = f"/organise/{club.places['event']}/", f"/organise/{club.places['coming']}/"
    rows += [row._replace(path=row.path.replace(event, coming)) for row in rows if row.path.startswith(event)]
    for row in rows:
        if row.method != "GET" or row.path.startswith("/api/"):
            continue
        readers = [role for role in READERS if role in row.who]
        if not row.path.startswith(("/accounts/", "/matches/", "/tournaments/")):
            readers = readers[:1]
        for role in readers:
            with undone():  # somebody else's confirmation link signs the reader out
                page = club.call(role, "GET", row.path).words
            for form in forms_on(role, row.path, page):
                route = resolve(form.path)
                kind = (route.route, route.kwargs.get("name"), form.values.get("intent"), coming in form.path)
                found.setdefault((*kind, *sorted(form.values)), form)
    return list(found.values())


def test_a_form_that_is_sent_again_changes_nothing_and_is_not_refused(club, forms, monkeypatch):
    monkeypatch.setattr("accounts.models.User.check_password", lambda *_: True)
    faults = [(form, fault_in(club, form)) for form in forms]

    assert [(form.path, fault, form.values) for form, fault in faults if fault] == []
    assert sum(fault is not None for _form, fault in faults) > 50


def test_a_form_that_counts_twice_is_noticed(club, forms, monkeypatch):
    monkeypatch.setattr("foundation.idempotency.find", lambda *_: None)
    practice = next(form for form in forms if form.path.endswith("/practice/"))
    new_bot = next(form for form in forms if form.path == "/bots/mine/")

    assert "Match" in fault_in(club, practice)
    assert "is taken" in fault_in(club, new_bot)
