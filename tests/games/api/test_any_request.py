"""Schemathesis against every operation, on real data. SLOWPLAY_TEST_EXAMPLES makes it search for longer."""

import os
from collections import defaultdict
from copy import deepcopy
from datetime import timedelta
from random import Random

import hypothesis
import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from django.utils import timezone
from schemathesis import GenerationMode
from schemathesis.specs.openapi import checks

from accounts.auth.tokens import issue_token
from games.catalogue import OFFERINGS
from games.setup import friendlies
from games.setup.start import Terms
from slowplay.schema.document import document
from tests.games.api.events import open_tournament, start_now
from tests.harness.play import bot, play_out, settle, staff, start
from tests.harness.slow_work import transaction_of_the_test

pytestmark = pytest.mark.slow

EXAMPLES = int(os.environ.get("SLOWPLAY_TEST_EXAMPLES", 3))
CHECKS = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture
def api(db):
    # As Django's own test client does, so that the test's transaction outlives a request.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    schema = schemathesis.openapi.from_dict(deepcopy(document()))
    schema.app = WSGIHandler()
    yield schema
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@pytest.fixture
def world(db):
    """Matches and tournaments at every point of their lives, with an administrator seated in all of them."""
    players = [admin := staff(), bot(), bot(), bot()]
    stages = [{"format": "swiss", "table_size": 2, "rounds": 1}, {"format": "knockout", "table_size": 2, "cut": 2}]
    matches = [start(game, players, options=one.rules.short_options, rated=True) for game, one in OFFERINGS.items()]
    start_now(finished := open_tournament(players, stages=stages))
    play_out(players)
    start_now(running := open_tournament(players, stages=[stages[0] | {"round_limit": 3600}, stages[1]]))
    start_now(reviewed := open_tournament(players, review_rounds=True))
    settle()
    matches += [start(game, players) for game in OFFERINGS]
    matches.append(friendlies.open_table(players[1], Terms("pets"), [players[1], admin], timezone.now()))
    matches += [seat.match for seat in admin.seats.filter(match__origin="tournament")]
    return {
        "tokens": [issue_token(player) for player in (*[admin] * 5, players[1])],
        "names": [player.username for player in (*players, bot())],
        "matches": [match.pk for match in matches],
        "tournaments": [event.pk for event in (finished, running, reviewed, open_tournament(players, check_in=7200))],
    }


def make_real(case, world, random):
    """Generated ids and names would nearly all be unknown, and the request would end there."""
    name, soon = random.choice(world["names"]), (timezone.now() + timedelta(days=1)).isoformat()
    real = {"name": name, "player": name, "substitute": world["names"][-1], "reason": "Because", "starts_at": soon}
    real |= {"players": random.sample(world["names"], 2), "seats": world["names"][:2], "options": {}}
    real |= {"match": random.choice(world["matches"]), "ranks": [2, 1], "seconds": 60, "points": 1}
    real["stages"] = [{"format": "league", "table_size": 2}]
    real["id"] = random.choice(world["tournaments" if "/tournaments/" in case.path else "matches"])
    for values in (case.path_parameters, case.body):
        if isinstance(values, dict):
            for key in values.keys() & real.keys():
                if type(values[key]) is type(real[key]) and (key == "id" or random.random() < 0.8):
                    values[key] = real[key]


def cases_of(operation, mode):
    cases = []

    @hypothesis.seed(1)
    @hypothesis.settings(
        max_examples=EXAMPLES,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(operation.as_strategy(generation_mode=mode))
    def collect(case):
        cases.append(case)

    # Any text will do for a path or a `reason`, and the search for some that will not is slow.
    if mode == GenerationMode.POSITIVE or operation.body or any(one.name != "reason" for one in operation.query):
        collect()
    return cases


def test_no_request_gets_a_server_error_or_a_reply_that_the_schema_does_not_describe(api, world):
    random, statuses, failures = Random(1), defaultdict(set), {}

    for operation in (result.ok() for result in api.get_all_operations()):
        for case in (case for mode in GenerationMode for case in cases_of(operation, mode)):
            make_real(case, world, random)
            with transaction_of_the_test():
                reply = case.call(headers={"Authorization": f"Bearer {random.choice(world['tokens'])}"})
                transaction.set_rollback(True)
            statuses[operation.label].add(reply.status_code)
            try:
                case.validate_response(reply, checks=CHECKS)
            except schemathesis.errors.FailureGroup as group:
                failures[operation.label] = f"{group.message} {group.exceptions}"

    assert not failures, "\n\n".join(f"{label}\n{failure}" for label, failure in failures.items())
    assert len(statuses) == sum(map(len, document()["paths"].values()))
    assert sum(min(seen) < 300 for seen in statuses.values()) > len(statuses) / 2, statuses
