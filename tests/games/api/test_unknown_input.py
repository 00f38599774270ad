import pytest

from tests.harness.play import Api, bot, staff, start

pytestmark = pytest.mark.django_db


def ignored(response):
    return response.get("Ignored-Fields"), response.get("Ignored-Parameters")


def test_unknown_fields_and_parameters_are_accepted_and_named():
    ana = bot()
    table = {"game": "pets", "seats": [ana.username, None], "options": {"tokens": 1}, "clock": {"per_turn": 60}}

    clean = Api(ana).post("matches/", table)
    misspelt = Api(ana).post("matches/?dry=1", table | {"ratde": True, "clock": {"per_trun": 60}})

    assert (clean.status_code, ignored(clean)) == (201, (None, None))
    assert (misspelt.status_code, ignored(misspelt)) == (201, ("clock.per_trun, ratde", "dry"))
    assert ignored(Api(ana).get("matches/?page=1&game=pets&plyer=ana")) == (None, "plyer")


def test_they_are_named_once_for_a_list_and_beside_an_error():
    ana = bot()
    move = {"match": start("pets", [ana, bot()]).pk, "trun": 1, "action": {"type": "anything", "goes": 1}}

    assert ignored(Api(ana).post("moves/", {"moves": [move, move]})) == ("moves.trun", None)
    refused = Api(staff()).post("tournaments/", {"nmae": "Cup"})
    assert (refused.status_code, ignored(refused)) == (400, ("nmae", None))


def test_a_route_that_takes_no_body_names_what_was_sent_and_refuses_nothing():
    ana = bot()
    path = f"matches/{start('pets', [ana, bot()]).pk}/resign/"

    assert ignored(Api(ana).post(path, {"reason": "bored"})) == ("reason", None)
    assert Api(ana).post(path, "not JSON\0").status_code != 400


def test_any_names_fit_in_a_short_header():
    names = {f"แมว\r\n,{number}" * 50: 1 for number in range(200)}

    header = Api(bot()).post("moves/", {"moves": [], **names})["Ignored-Fields"]

    assert header.isascii()
    assert header.isprintable()
    assert len(header.split(", ")) == 10
    assert len(header) < 1100
