"""The lobby, the search for players, and friendly tables of several matches."""

import pytest
from django.utils import timezone

from accounts import guests
from foundation.refusals import Refusal
from games.models import LiveMatch, Match
from games.setup import friendlies, quotas
from games.setup.start import Terms
from tests.accounts.visitors import signed_in
from tests.harness.play import Api, bot, person

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]

TABLE = {"seats": 2, "per_turn": 3600, "length": "short"}


def test_the_lobby_shows_listed_tables_while_they_have_an_open_seat(client):
    host = signed_in(person())
    listed = host.post("/play/pets/", TABLE | {"listed": "on"}).url
    unlisted = host.post("/play/pets/", TABLE).url
    full = host.post("/play/pets/", TABLE | {"listed": "on", "guests": person().username}).url
    for path in ("/play/", "/play/open/", "/play/open/?game=pets"):
        assert [table in client.get(path).text for table in (listed, unlisted, full)] == [True, False, False]
    assert listed not in client.get("/play/open/?game=kaeng").text

    signed_in(person()).post(listed, {"intent": "accept"})

    assert listed not in client.get("/play/open/").text


@pytest.mark.parametrize(
    ("typed", "found"),
    [("@ANN", ["Ann", "anna", "Aanna"]), ("น้ำ", ["น้ำฝน"]), ("%", []), ("", [])],
)
def test_players_are_found_by_part_of_their_name(client, typed, found):
    for name in ("Aanna", "Ann", "น้ำฝน"):
        person(name)
    bot("anna")
    person("banned-ann", is_active=False)
    guests.find_or_add(person("organiser"), "Ann the guest")
    page = client.get("/players/", {"q": typed}).context["page"]
    assert [player.username for player in page or []] == found


def test_several_matches_start_when_the_table_is_full_and_everyone_moves_first_once():
    ann, bo, cy = person("ann"), person("bo"), person("cy")
    url = signed_in(ann).post("/play/pets/", TABLE | {"seats": 3, "guests": "bo cy", "matches": 3}).url
    assert "3 matches at once" in signed_in(bo).get("/turns/").text
    assert (Match.objects.count(), quotas.tables_open(ann)) == (1, 3)

    for guest in (bo, cy, cy):
        page = signed_in(guest).post(url, {"intent": "accept"}, follow=True).text

    matches = Match.objects.filter(status="playing", per_turn=3600, created_by=ann)
    assert sorted(match.seats.first().player.username for match in matches) == ["ann", "bo", "cy"]
    assert len(set(LiveMatch.objects.values_list("seed", flat=True))) == quotas.tables_open(ann) == 3
    assert all(match.get_absolute_url() in page for match in matches)


def test_the_api_opens_several_matches_once_and_lists_them():
    api = Api(person("ann"))
    body = {"game": "kaeng", "seats": ["ann", "house:easy"], "matches_at_once": 4}
    api.post("matches/", body | {"matches_at_once": 1}, headers={"Idempotency-Key": "a"})
    first, again = (api.post("matches/", body, headers={"Idempotency-Key": "a"}).json() for _ in range(2))

    table = api.get("matches/", {"table": first["id"]}).json()["results"]
    assert again["id"] == first["id"]
    assert sorted(match["seat"] for match in table) == [0, 0, 1, 1]
    assert {(match["origin"], match["matches_at_once"]) for match in table} == {("practice", 4)}
    assert api.post("matches/", body | {"matches_at_once": 9}).status_code == 400


def test_each_of_several_matches_counts_against_the_quota(settings):
    settings.LIMITS = settings.LIMITS | {"open_tables": 3}
    ann = person()
    with pytest.raises(Refusal, match="3 tables open"):
        friendlies.open_table(ann, Terms("pets", matches_at_once=4), [ann, None], timezone.now())
