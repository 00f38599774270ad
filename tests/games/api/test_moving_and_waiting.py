"""`POST turns/`: moves, and the next turns, in one request."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.conf import settings

from accounts.auth.tokens import issue_token
from foundation.http import long_poll
from games.models import RefusedMove
from tests.harness.play import Api, bot, move, person, seen_by, start
from tests.harness.servers import wait_until


def first_move(player, match):
    state = seen_by(player, match)
    return {"match": match.pk, "turn": state.turn, "action": state.legal[0]}


def test_the_reply_has_each_outcome_and_the_turns_that_are_left(db):
    ana = bot(owner=person())
    moved, spoilt = (start("wriggle", [ana, bot()]) for _ in range(2))
    good = first_move(ana, moved)
    moves = [good, good, first_move(ana, spoilt) | {"action": {"type": "fly"}}, 7]

    reply = Api(ana).post("turns/?events=1", {"moves": moves}).json()

    assert [outcome["status"] for outcome in reply["moves"]] == [201, 200, 422, 400]
    assert reply["results"] == Api(ana).get("turns/?events=1").json()["results"]
    assert [state["id"] for state in reply["results"]] == [spoilt.pk]
    assert RefusedMove.objects.count() == 2


def test_only_a_request_with_no_move_counts_as_an_empty_poll(db, monkeypatch):
    monkeypatch.setitem(settings.LIMITS, "empty_polls", 1)
    ana = bot()
    sent = first_move(ana, start("wriggle", [ana, bot()]))

    statuses = [Api(ana).post("turns/", {"moves": moves}).status_code for moves in ([sent], [sent], [], [], [sent])]

    assert statuses == [200, 200, 200, 429, 200]


@pytest.mark.both_databases
def test_it_waits_for_the_next_turn_and_still_reports_the_move_as_new(live_site):
    ana, ben = bot(), bot()
    match = start("wriggle", [ana, ben])
    api, sent = live_site.api(issue_token(ana)), first_move(ana, match)

    with ThreadPoolExecutor(1) as thread:
        waiting = thread.submit(api.post, "turns/?wait=60", json={"moves": [sent]})
        wait_until(lambda: not seen_by(ana, match).legal, "the move")
        assert not waiting.done()
        live_site.api(issue_token(ben)).post("moves/", json={"moves": [first_move(ben, match)]})
        reply = waiting.result().json()

    assert reply["moves"] == [{"status": 201}]
    assert [state["turn"] for state in reply["results"]] == [sent["turn"] + 1]


def test_a_refused_move_is_reported_without_waiting(db):
    ana = bot()
    match = start("wriggle", [ana, bot()])
    sent = first_move(ana, match)
    move(ana, match, sent["action"])

    held = Api(ana).post("turns/?wait=60", {"moves": [sent]})
    refused = Api(ana).post("turns/?wait=60", {"moves": [sent | {"turn": 99}]})

    assert long_poll.HOLD in held.wsgi_request.META
    assert refused.json()["moves"][0]["code"] == "not_your_turn"
    assert long_poll.HOLD not in refused.wsgi_request.META
