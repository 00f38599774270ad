from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import User
from foundation.refusals import Refusal
from games import records
from games.models import Match
from games.play import forfeits, rulings
from tests.harness.play import Api, bot, person, play_out, seen_by, settle, staff, start

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]


def open_table(host, seats, **more):
    return Api(host).post("matches/", {"game": "pets", "seats": seats, **more})


def test_practice_is_dealt_at_once_with_a_different_house_bot_in_each_seat():
    reply = open_table(person("Ana"), ["ana", "house:easy", "house:easy", "house:normal"])

    match = reply.json()
    assert (reply.status_code, match["status"], match["seat"], len(match["view"]["hand"])) == (201, "playing", 0, 2)
    assert [seat["name"] for seat in match["seats"]] == ["Ana", "house-easy-1", "house-easy-2", "house-normal-1"]


def test_only_the_same_host_key_and_body_get_the_same_table_again():
    ana, boss = person("ana"), staff()

    def ask(host, key, game="pets"):
        body = {"game": game, "seats": ["ana", "house:easy"]}
        reply = Api(host).post("matches/", body, headers={"Idempotency-Key": key})
        return reply.status_code, reply.json()["id"]

    (first, table), again = ask(ana, "one"), ask(ana, "one")
    others = [ask(ana, "two"), ask(ana, "one", "kaeng"), ask(boss, "one"), ask(ana, ""), ask(ana, "")]

    assert (first, again) == (201, (200, table))
    assert [status for status, _table in others] == [201] * 5
    assert Match.objects.count() == 6


@pytest.mark.slow
def test_an_invitation_is_dealt_from_the_committed_seed_once_all_have_accepted():
    ana, ben, cat = person("ana"), person("ben"), person("cat")
    waiting = open_table(ana, ["ana", "ben", None]).json()
    accept = f"matches/{waiting['id']}/accept/"

    assert (waiting["status"], waiting["view"]) == ("waiting", {})
    assert Api(cat).post(accept).json()["status"] == "waiting"
    assert Api(person()).post(accept).json()["code"] == "not_invited"
    assert [Api(ben).post(accept).json()["status"] for _ in range(2)] == ["playing", "playing"]
    play_out([ana, ben, cat])
    record = Api().get(f"matches/{waiting['id']}/record/").json()
    assert records.verify(record)
    assert record["commitment"] == waiting["commitment"]


def test_a_declined_or_forgotten_invitation_is_void():
    ana, ben = person("ana"), person("ben")
    declined, forgotten = (open_table(ana, ["ana", "ben"]).json()["id"] for _ in range(2))

    assert Api(person()).post(f"matches/{declined}/decline/").status_code == 403
    assert [Api(ben).post(f"matches/{declined}/decline/").json()["status"] for _ in range(2)] == ["void", "void"]
    assert Api(ben).post(f"matches/{declined}/accept/").json()["code"] == "not_waiting"
    settle(timezone.now() + timedelta(days=8))
    assert Api().get(f"matches/{forgotten}/").json()["status"] == "void"


def test_a_guest_by_link_whose_account_closes_frees_the_seat_and_the_table_goes_on_waiting():
    table, guest = open_table(person("ana"), ["ana", None, None]).json()["id"], person()
    Api(guest).post(f"matches/{table}/accept/")

    forfeits.remove_players([guest], timezone.now())

    state = Api().get(f"matches/{table}/").json()
    assert (state["status"], [seat["name"] for seat in state["seats"]]) == ("waiting", ["ana", None, None])


def test_staff_seat_anyone_at_once_and_see_no_hand():
    person("ana"), bot("ben")
    match = open_table(staff(), ["ana", "ben"]).json()
    assert (match["status"], match["seat"], match["legal"], match["view"]["hand"]) == ("playing", None, [], [])


@pytest.mark.parametrize(
    ("change", "status", "code", "cause"),
    [
        ({"game": "chess"}, 422, "unknown_game", "chess"),
        ({"seats": ["ana"]}, 422, "invalid_setup", "2 to 6"),
        ({"seats": ["house:easy"] * 500}, 422, "invalid_setup", "500"),
        ({"seats": ["ana", "nobody"]}, 422, "unknown_player", "nobody"),
        ({"seats": ["ana", "house:grand"]}, 422, "unknown_player", "easy"),
        ({"seats": ["ana", "ANA"]}, 422, "seated_twice", "ana"),
        ({"seats": ["house:easy", "house:easy"]}, 403, "not_seated", "seat"),
        ({"options": {"tokens": 0}}, 422, "invalid_setup", "tokens"),
        ({"options": {"tokens": True}}, 422, "invalid_setup", "tokens"),
        ({"options": {"colour": 1}}, 422, "invalid_setup", "colour"),
        ({"clock": {"per_turn": 4}}, 400, "invalid", "per_turn"),
        ({"rated": "yes"}, 400, "invalid", "rated"),
    ],
)
def test_an_impossible_table_is_refused_with_its_cause(change, status, code, cause):
    reply = Api(person("ana")).post("matches/", {"game": "pets", "seats": ["ana", "house:easy"], **change})

    assert (reply.status_code, reply.json()["code"]) == (status, code)
    assert cause in reply.json()["detail"]
    assert (Match.objects.count(), User.objects.count()) == (0, 1)


def test_matches_are_listed_newest_first_and_filtered():
    ana, ben, cat = person("ana"), person(), person()
    ids = [start(game, pair).pk for game, pair in [("pets", [ana, ben]), ("kaeng", [cat, ana]), ("pets", [ben, cat])]]

    def listed(query):
        return [match["id"] for match in Api().get(f"matches/?{query}").json()["results"]]

    assert listed("player=&status=&game=") == ids[::-1]
    assert (listed("player=ANA"), listed("game=kaeng"), listed("status=void")) == (ids[1::-1], [ids[1]], [])
    assert Api().get("matches/?status=lost").status_code == 400


def test_an_unlisted_table_is_listed_only_for_its_players_and_host_until_it_starts():
    ana, ben, stranger = person("ana"), person("ben"), person()
    bot("tabby", owner=ana)
    table = open_table(ana, ["tabby", "ben", None], listed=False).json()

    def finds_it(viewer):
        queries = ("", "status=waiting", "player=ben", "game=pets")
        return any(table["id"] in Api(viewer).get(f"matches/?{query}").text for query in queries)

    assert [finds_it(viewer) for viewer in (ana, ben, stranger, staff(), None)] == [True, True, False, False, False]
    Api(ben).post(f"matches/{table['id']}/accept/")
    assert Api(stranger).post(f"matches/{table['id']}/accept/").json()["status"] == "playing"
    assert (table["listed"], finds_it(None)) == (False, True)


def test_a_table_is_listed_if_the_api_opened_it_and_not_if_the_site_did(client):
    ana = person("ana")
    by_api = open_table(ana, ["ana", None]).json()["id"]
    client.force_login(ana)
    client.post("/play/kaeng/", {"seats": 2, "per_turn": 60, "length": "short"})
    on_site = Match.objects.get(game="kaeng", status="waiting").pk
    client.force_login(staff())

    for page in (Api().get("matches/?status=waiting").text, client.get("/admin/games/match/").text):
        assert (by_api in page, on_site in page) == (True, False)


@pytest.mark.parametrize(
    ("rival", "rated", "origin"),
    [("house:easy", False, "practice"), ("house:easy", True, "friendly"), (None, False, "friendly")],
)
def test_an_unrated_table_alone_with_house_bots_is_practice(rival, rated, origin):
    match = open_table(person("ana"), ["ana", rival], rated=rated).json()
    assert (match["origin"], match["friendly"]) == (origin, True)


@pytest.mark.parametrize("path", ["matches/nope/", "matches/nope/events/", "matches/nope/record/", "nope/", "me"])
def test_an_unknown_address_is_a_json_404(path):
    reply = Api().get(path)
    assert (reply.status_code, reply.json()["code"]) == (404, "not_found")


def test_a_ruling_stops_a_match_keeps_acknowledged_moves_and_counts_once():
    ana, judge = person(), staff()
    match = start("kaeng", [ana, bot(), bot()])
    Api(ana).post(f"matches/{match.pk}/moves/", {"turn": 1, "action": {"type": "draw"}})

    changed = [rulings.rule(match.pk, [2, 1, 1], "Played on paper", judge, timezone.now()) for _ in range(2)]

    state, record = seen_by(None, match), Api().get(f"matches/{match.pk}/record/").json()
    assert (changed, state.result.ranks, state.ruling.reason) == ([True, False], (3, 1, 1), "Played on paper")
    assert (records.verify(record), len(record["moves"]), len(record["rulings"])) == (None, 1, 1)
    rulings.rule(match.pk, None, "A mistake", judge, timezone.now())
    assert (seen_by(None, match).status, seen_by(None, match).result) == ("void", None)


@pytest.mark.parametrize(("ranks", "reason"), [([1], "Why"), ([0, 1], "Why"), ([1, 3], "Why"), ([1, 2], " ")])
def test_a_bad_ruling_leaves_the_match_in_play(ranks, reason):
    match = start("pets", [bot(), bot()])

    with pytest.raises(Refusal):
        rulings.rule(match.pk, ranks, reason, staff(), timezone.now())

    assert seen_by(None, match).status == "playing"
