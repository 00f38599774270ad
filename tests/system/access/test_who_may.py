"""Every route, as everyone, against table.py; and what must hold of every reply met on the way."""

import re
from collections import namedtuple
from urllib.parse import urljoin, urlsplit

import pytest
from django.conf import settings
from django.db import connection
from django.urls import get_resolver, resolve

from foundation.db import sql
from tests.system.access.club import MARKUP, ROLES, is_html, tags_in, undone
from tests.system.access.table import rows_for

Visit = namedtuple("Visit", "row role response writes")

POLICY = {"default-src 'self'", "base-uri 'none'", "form-action 'self'", "frame-ancestors 'none'", "object-src 'none'"}
WRITTEN_TABLE = re.compile(r'\b(?:INSERT INTO|(?<!FOR )(?<!DO )UPDATE|DELETE FROM|COPY) "?(\w+)')
ADMIN_CATCH_ALL = "admin/(?P<url>.*)$"
UNTYPED = ("hidden", "checkbox", "radio", "submit", "number", "date", "time", "datetime-local", "select")


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern).removeprefix("^")
        yield from routes(pattern.url_patterns, route) if hasattr(pattern, "url_patterns") else [(route, pattern)]


def visit(club, row, role, **extra):
    writes = []

    def note(execute, query, params, many, context):
        result = execute(query, params, many, context)
        matched_no_row = query.lstrip().startswith("UPDATE") and context["cursor"].rowcount == 0
        if not matched_no_row:
            writes.extend(WRITTEN_TABLE.findall(query))
        return result

    with undone(), connection.execute_wrapper(note):
        response = club.call(role, row.method, row.path, row.body, **extra)
    return Visit(row, role, response, set(writes) - {"django_session"})


def is_refused(one):
    target = urlsplit(one.response.get("Location"))
    asks_to_sign_in = target.path in ("/accounts/login/", "/admin/login/") and "next=" in target.query
    return one.response.status_code in (401, 403, 404) or asks_to_sign_in


def named(visits):
    return [f"{one.row.method} {one.row.path} as {one.role}: {one.response.status_code}" for one in visits]


def against_the_table(visits):
    return named(one for one in visits if is_refused(one) == (one.role in one.row.who))


def refused_but_writing(visits):
    return named(one for one in visits if is_refused(one) and one.writes - {"games_refusedmove"})


@pytest.fixture(scope="module")
def rows(club):
    return rows_for(club.places)


@pytest.fixture(scope="module")
def walk(club, rows):
    return [visit(club, row, role) for row in rows for role in ROLES]


@pytest.fixture(scope="module")
def pages(walk):
    return [one for one in walk if is_html(one.response)]


def test_the_table_has_a_row_for_every_route_and_every_method_of_the_api(rows):
    listed = {(row.method, resolve(row.path).route) for row in rows}
    served = dict(routes(get_resolver().url_patterns))
    api = {
        (method.upper(), route)
        for route, pattern in served.items()
        for method in ("get", "post", "put", "patch", "delete")
        if route.startswith("api/") and hasattr(pattern.callback.view_class, method)
    }

    assert {route for _method, route in listed} == served.keys()
    assert {(method, route) for method, route in listed if route.startswith("api/")} == api
    assert [row.path for row in rows if resolve(row.path).route == ADMIN_CATCH_ALL] == ["/admin/games/livematch/"]


def test_each_may_do_what_the_table_says_and_no_more(walk):
    assert against_the_table(walk) == []


def test_a_guard_that_lets_everyone_manage_is_noticed(club, rows, monkeypatch):
    monkeypatch.setattr("tournaments.policy.access.may_manage", lambda viewer, tournament: True)
    path = f"/api/v1/tournaments/{club.places['event']}/pause/"
    [row] = [row for row in rows if row.path == path]

    assert f"POST {path} as outsider: 200" in against_the_table(visit(club, row, role) for role in ROLES)


def test_nothing_fails_and_no_row_has_the_wrong_method(walk):
    assert named(one for one in walk if one.response.status_code >= 500 or one.response.status_code == 405) == []


def test_a_refused_request_writes_nothing_but_a_bots_own_log(walk):
    assert refused_but_writing(walk) == []
    assert sum(bool(one.writes) for one in walk) > 50


def test_hand_written_sql_that_writes_before_a_refusal_is_noticed(club, rows, monkeypatch):
    def write_and_refuse(viewer, tournament):
        sql.insert("games_pulse", [{"part": "planted", "at": 0}])
        return False

    monkeypatch.setattr("tournaments.policy.access.may_manage", write_and_refuse)
    path = f"/api/v1/tournaments/{club.places['event']}/pause/"
    [row] = [row for row in rows if row.path == path]

    assert refused_but_writing([visit(club, row, "outsider")]) == [f"POST {path} as outsider: 403"]


def test_a_page_that_the_table_has_only_for_reading_writes_nothing_when_posted_to(club, rows):
    written = {resolve(row.path).route for row in rows if row.method != "GET"}
    read_only = {resolve(row.path).route: row for row in rows if not row.path.startswith("/api/")}
    posts = [row._replace(method="POST") for route, row in read_only.items() if route not in written]
    visits = [visit(club, row, "staff") for row in posts]

    assert named(one for one in visits if one.writes or one.response.status_code >= 500) == []


def test_every_page_has_the_strict_policy_and_needs_nothing_that_it_forbids(pages):
    def forbidden(tag, attributes):
        fetched = [attributes.get(name) or "" for name in ("src", "action", "formaction", "srcset")]
        fetched += [attributes.get("href") or attributes["xlink:href"]] if tag in ("link", "use") else []
        is_inline = tag == "script" and "src" not in attributes and attributes.get("type") != "application/json"
        has_code = any(name == "style" or name.startswith("on") for name in attributes)
        is_scripted = (attributes.get("href") or "").startswith("javascript:")
        return tag == "style" or is_inline or has_code or is_scripted or any(urlsplit(url).netloc for url in fetched)

    assert len(pages) > 500
    assert named(one for one in pages if set(one.response.get("Content-Security-Policy").split("; ")) != POLICY) == []
    tags = {tag for one in pages for tag in re.findall(r"<[a-zA-Z][^>]*>", one.response.words)}
    assert [tag for tag in tags for name, attributes in tags_in(tag) if forbidden(name, attributes)] == []


def test_nothing_said_to_an_account_may_be_stored(club, walk):
    private = [one for one in walk if one.role in club.sessions or one.row.path.startswith("/api/")]

    assert named(one for one in private if "no-store" not in one.response.get("Cache-Control")) == []


def test_markup_in_names_and_descriptions_stays_text(pages):
    assert named(one for one in pages if MARKUP[:8] in one.response.words) == []
    assert sum("&lt;i id=x&gt;" in one.response.words for one in pages) > 100


def test_no_form_is_accepted_without_its_token_but_the_one_click_unsubscribe(club, rows):
    posts = {resolve(row.path).route: row for row in reversed(rows) if not row.path.startswith("/api/")}
    visits = [visit(club, row._replace(method="POST"), "staff", csrf=False) for row in posts.values()]
    accepted = [one.row.path for one in visits if "CSRF" not in one.response.words and one.response.status_code != 403]

    assert accepted == [f"/notices/unsubscribe/{club.places['unsubscribe']}/"]


def forms_in(one):
    """Each form as a row with its usual values, and the names of the fields in which one types."""
    forms = []
    for tag, given in tags_in(one.response.words):
        if tag == "form":
            path = urlsplit(urljoin(one.row.path, given.get("action") or "")).path
            forms.append((one.row._replace(method=given.get("method", "get").upper(), path=path, body={}), set()))
        elif forms and tag in ("input", "textarea", "select", "button") and given.get("name"):
            (row, typed), name = forms[-1], given["name"]
            if name != "csrfmiddlewaretoken" and not (tag == "button" and name in row.body):
                row.body.setdefault(name, given.get("value") or "")
            if tag in ("input", "textarea") and given.get("type") not in UNTYPED:
                typed.add(name)
        elif forms and tag == "option" and row.body and ("selected" in given or not row.body.get(name, True)):
            row.body[name] = given.get("value") or ""
    return forms


@pytest.mark.parametrize("hostile", ["a\0b", MARKUP], ids=["nul", "markup"])
def test_hostile_text_in_a_form_gives_no_failure_and_stays_text(club, rows, pages, hostile):
    shown = {one.row.path: one for one in pages if one.row.method == "GET" and one.response.status_code == 200}
    signed_out = [one for one in pages if one.role == "visitor" and one.row.path.startswith("/accounts/")]
    forms = [(one.role, *form) for one in [*signed_out, *shown.values()] for form in forms_in(one)]
    forms += [(min(row.who), row, set()) for row in rows if row.who and row.body]
    tries = {}
    for role, row, typed in forms:
        for fields in filter(None, (typed or set(row.body), row.body.keys() & {"_selected_action"})):
            sent = row._replace(body=row.body | dict.fromkeys(fields, hostile))
            route = resolve(row.path)
            tries.setdefault((row.method, route.route, route.kwargs.get("name"), frozenset(fields)), (sent, role))
    visits = [visit(club, row, role, follow=True) for row, role in tries.values()]

    assert len(visits) > 50
    assert [(*named([one]), one.row.body) for one in visits if one.response.status_code >= 500] == []
    assert named(one for one in visits if is_html(one.response) and MARKUP[:8] in one.response.words) == []


def test_the_experts_advice_is_limited_and_the_replay_is_not(club, client, monkeypatch):
    monkeypatch.setitem(settings.LIMITS, "advice", 2)
    replay = f"/matches/{club.places['finished']}/replay/"

    advised = [client.get(replay, {"advice": 1}) for _ in range(3)]

    assert [response.status_code for response in advised] == [200, 200, 429]
    assert "2 opinions a minute" in advised[2].text
    assert advised[2]["Retry-After"] == "30"
    assert client.get(replay).status_code == 200
