from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.play import clock_changes, forfeits
from games.setup import friendlies, opening
from games.setup.start import Terms
from tests.accounts.visitors import signed_in
from tests.harness.play import person, settle, start

pytestmark = pytest.mark.django_db


def listed(response, name):
    return [listing.match for listing in response.context[name]]


@pytest.mark.parametrize("path", ["/", "/turns/"])
def test_my_turns_come_by_urgency_apart_from_invitations_and_other_tables(path, monkeypatch):
    ann, bo, now = person(), person(), timezone.now()
    slow, fast, paused = (start("pets", [ann, bo], per_turn=seconds) for seconds in (86_400, 600, 60))
    limited = start("pets", [ann, bo], ends_at=now + timedelta(hours=2))
    theirs, invitation = start("pets", [bo, ann]), friendlies.open_table(bo, Terms("kaeng"), [bo, ann], now)
    clock_changes.pause([paused.pk], now)
    monkeypatch.setattr(timezone, "now", lambda: fast.created_at + timedelta(seconds=1))

    response = signed_in(ann).get(path)

    assert listed(response, "turns") == [fast, limited, slow, paused]
    assert listed(response, "invitations") == [invitation]
    assert listed(response, "tables") == [theirs]
    assert "10 minutes left" in response.text


def test_a_finished_match_moves_to_my_results():
    ann, bo = person(), person()
    match = start("pets", [ann, bo])
    forfeits.resign(match.pk, bo, timezone.now())
    settle()

    assert listed(signed_in(ann).get("/turns/"), "tables") == []
    assert "Won" in signed_in(ann).get("/turns/finished/").text
    assert "Forfeited" in signed_in(bo).get("/turns/finished/").text


def test_anyone_sees_the_tables_in_play_but_not_those_waiting_behind_a_link(client):
    ann, bo = person(), person()
    pets, kaeng = start("pets", [ann, bo]), start("kaeng", [ann, bo])
    friendlies.open_table(ann, Terms("pets"), [ann, None], timezone.now())

    assert listed(client.get("/play/"), "live") == [kaeng, pets]
    assert listed(client.get("/play/watch/?game=pets&page=99"), "tables") == [pets]


def test_more_tables_cost_the_home_page_no_more_queries():
    ann = person()
    client, counts = signed_in(ann), []
    for _ in range(3):
        start("pets", [ann, person()])
        start("kaeng", [person(), ann])
        with CaptureQueriesContext(connection) as queries:
            client.get("/")
        counts.append(len(queries))
    assert counts[1] == counts[2]


def test_a_visitor_is_shown_every_game(client):
    page = client.get("/").text
    assert all(name in page for name in ("Power Hungry Pets", "Wriggle Roulette", "Pai Kaeng"))


def test_practice_is_not_labelled_friendly():
    ann = person()
    opening.practise(ann, "pets", "easy", 2, timezone.now())

    page = signed_in(ann).get("/turns/").text

    assert ("Practice" in page, "Friendly" in page, "Mango (easy)" in page) == (True, False, True)
