import json
import re

import pytest
from django.utils import timezone
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema
from jsonschema import Draft202012Validator

from games.catalogue import OFFERINGS
from games.play import forfeits
from slowplay.schema import document
from tests.harness.play import Api, bot, move, play_out, seen_by, settle, start

pytestmark = pytest.mark.django_db


def problems(shape, value):
    schema = {"$ref": f"#/components/schemas/{shape}", "components": document.document()["components"]}
    return [error.message for error in Draft202012Validator(schema).iter_errors(value)]


@pytest.mark.slow
def test_the_schema_is_valid_and_is_built_with_no_warning():
    GENERATOR_STATS.reset()
    built = document._build.__wrapped__(tuple(OFFERINGS))

    assert not GENERATOR_STATS
    validate_schema(built)
    assert Api().get("schema/").json() == json.loads(json.dumps(built))
    assert document.document() is document.document()


def test_every_operation_has_a_summary_and_describes_its_errors():
    for path, operations in document.document()["paths"].items():
        for operation in operations.values():
            assert operation.get("summary"), path
            for status in ("400", "429", "default"):
                assert operation["responses"][status]["content"]["application/json"]["schema"]["$ref"].endswith(
                    "/Error"
                )


@pytest.mark.slow
@pytest.mark.parametrize("game", OFFERINGS)
def test_a_whole_match_keeps_to_its_games_types(game, monkeypatch):
    monkeypatch.setattr("games.setup.start.new_seed", lambda: "ab" * 32)
    players = [bot() for _ in range(3)]
    api, match = Api(players[0]), start(game, players, options=OFFERINGS[game].rules.short_options)
    states = [Api().get(f"matches/{match.pk}/").json()]
    forfeits.resign(match.pk, players.pop(), timezone.now())
    for _ in range(4):
        settle()
        for player in players:
            states += api.get("turns/?events=1").json()["results"]
            if seen_by(player, match).legal:
                move(player, match)
    play_out(players)
    states.append(api.get(f"matches/{match.pk}/").json())
    events = api.get(f"matches/{match.pk}/events/").json()["results"]

    assert any(state["legal"] and state["events"] for state in states)
    assert [problem for state in states for problem in problems("MatchState", state)] == []
    assert [problem for event in events for problem in problems(f"{game.title()}Event", event)] == []
    assert problems("MatchRecord", api.get(f"matches/{match.pk}/record/").json()) == []


def test_a_match_that_was_never_dealt_has_an_empty_view():
    host = bot()
    waiting = Api(host).post("matches/", {"game": "pets", "seats": [host.username, None]}).json()

    assert (waiting["view"], problems("MatchState", waiting)) == ({}, [])


def test_the_types_tell_the_games_apart():
    player = bot()
    state = Api(player).get(f"matches/{start('wriggle', [player, bot()]).pk}/").json()

    assert problems("MatchState", state | {"game": "kaeng"})
    assert problems("MatchState", state | {"view": state["view"] | {"eels": "many"}})
    assert problems("MatchState", state | {"legal": [{"type": "draw"}]})
    assert problems("Event", {"type": "forfeit", "seat": 0, "reason": "absent"})
    assert not problems("Event", {"type": "forfeit", "seat": 0, "reason": "absent", "turn": 3, "round": 1})


def test_the_reference_shows_every_route_and_type_and_its_links_lead_somewhere(client):
    pages = {path: client.get(path).text for path in ["/bots/api/", *(f"/bots/api/{game}/" for game in OFFERINGS)]}
    schema = document.document()
    routes = [operation["operationId"] for path in schema["paths"].values() for operation in path.values()]

    for name in [*routes, *schema["components"]["schemas"]]:
        assert any(f'id="{name}"' in page for page in pages.values()), name
    for path, page in pages.items():
        for target, anchor in re.findall(r'href="([^"#]*)#([^"]+)"', page):
            assert f'id="{anchor}"' in pages[target or path]
    assert client.get("/bots/api/chess/").status_code == 404
