"""A game that the site has never heard of needs only its own files and its registration."""

from dataclasses import replace
from inspect import signature

import pytest

import slowplay.urls  # noqa: F401 - so that all the site is imported before the game is registered
from games.catalogue import OFFERINGS
from games.models import Match
from games.orders.contract import Orders
from games.queries import archives, replays
from tests.games.boards import test_wording
from tests.games.rules import test_contract
from tests.harness import events
from tests.harness.play import Api, bot, person, play_out, seen_by, settle, start
from tests.tournaments.organiser.browsing import open_page
from tournaments.actions.entering import entries
from tournaments.director import starting
from tournaments.models import Tournament

GAME, SEATS = "highcard", (2, 4, 9)
CHECKS = {
    name: check
    for suite in (test_contract, test_wording)
    for name, check in vars(suite).items()
    if name.startswith("test_") and "game" in signature(check).parameters
}


@pytest.mark.parametrize("name", CHECKS)
def test_it_passes_the_checks_that_every_game_must(name, monkeypatch):
    monkeypatch.setattr(test_contract, "TABLES", [(GAME, seats) for seats in SEATS])
    monkeypatch.setitem(test_wording.UNTOLD, GAME, {"match_ended"})
    if "seats" in signature(CHECKS[name]).parameters:
        for seats in SEATS:
            CHECKS[name](GAME, seats)
    else:
        CHECKS[name](GAME)


@pytest.mark.django_db
def test_the_api_lists_and_describes_it_for_as_long_as_it_is_registered(monkeypatch):
    def shapes():
        return Api().get("schema/").json()["components"]["schemas"]

    assert "High Card" in [game["name"] for game in Api().get("games/").json()["results"]]
    assert {"HighCardView", "HighCardStay", "HighCardDealt"} <= shapes().keys()
    assert "Stake a point on your card." in open_page(None, "api-game", GAME).text
    with monkeypatch.context() as patch:
        patch.delitem(OFFERINGS, GAME)
        assert "HighCardView" not in shapes()


@pytest.mark.slow
@pytest.mark.django_db
def test_the_pages_offer_it(client):
    client.force_login(person(is_organiser=True))

    for path in ("/play/", f"/play/{GAME}/", "/rules/", "/ratings/", "/tournaments/", "/organise/new/", "/bots/"):
        assert "High Card" in client.get(path).text, path
    assert "twelve numbered cards" in client.get(f"/rules/{GAME}/").text


@pytest.mark.slow
@pytest.mark.django_db
def test_a_person_plays_it_on_the_match_page_and_replays_it():
    player = person()
    open_page(player, "rules:game", GAME).press("Practise")
    match = Match.objects.get()

    while (state := seen_by(player, match)).legal:
        page = open_page(player, "match", match.pk)
        assert f"The card is a {state.view['card']}." in page.text
        page.press("Stay")
        settle()

    assert seen_by(player, match).status == "finished"
    assert "had the highest card" in open_page(player, "match", match.pk).text
    assert "Stay" in open_page(player, "replay", match.pk, step=0, advice=1).text


@pytest.mark.django_db
def test_its_largest_table_is_drawn():
    match = start(GAME, [person() for _ in range(9)])

    assert open_page(None, "match", match.pk).html.count('class="seat-name"') == 9


@pytest.mark.slow
@pytest.mark.django_db
def test_an_organiser_runs_a_rated_tournament_of_it_at_larger_tables_than_any_other_game_has():
    organiser, players = person(is_organiser=True), [person(), *(bot() for _ in range(8))]
    typed = {f"{GAME}-rounds": 2, "stage0-table_size": 9, "stage0-rounds": 2, "stage0-matches_per_table": 1}
    page = open_page(organiser, "organiser:create").press("Create and open for entries", typed, name="Cup", game=GAME)
    assert page.address != "/organise/new/", page.text
    tournament = Tournament.objects.get()
    for player in players:
        entries.enter(tournament, events.intent(player))

    starting.start(tournament, events.intent(organiser))
    play_out(players)
    settle()

    tournament.refresh_from_db()
    matches = Match.objects.filter(game=GAME, rated=True)
    assert (tournament.status, tournament.options) == ("finished", {"rounds": 2})
    assert [len(archives.record_of(match).seats) for match in matches] == [9, 9]
    assert [replays.fault_in(archives.archive_of(match)) for match in matches] == [None, None]
    assert len(Api().get(f"ratings/{GAME}/changes/{players[0].username}/").json()["results"]) == 2
    assert players[0].username in open_page(None, "ratings:leaderboard", GAME, q=players[0].username).text


@pytest.mark.django_db
def test_it_has_no_standing_orders_until_it_names_its_own(monkeypatch):
    class HighCardOrders(Orders, frozen=True):
        stay_with: int

        def choose(self, seat, view, legal):
            return {"type": "stay" if view["card"] >= self.stay_with else "fold"}

    ana, bo = person(), person()
    match = start(GAME, [ana, bo])

    def give(player):
        body = {"stay_with": 6, "lasts": "match"}
        return Api(player).put(f"matches/{match.pk}/orders/", body, content_type="application/json").json()

    assert give(ana)["code"] == "no_orders"
    assert "Standing orders" not in open_page(ana, "match", match.pk).text

    monkeypatch.setitem(OFFERINGS, GAME, replace(OFFERINGS[GAME], orders=HighCardOrders))
    assert give(ana)["stay_with"] == give(bo)["stay_with"] == 6
    settle()
    assert seen_by(ana, match).ending == "played"
