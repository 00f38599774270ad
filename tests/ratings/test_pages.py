import re
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from ratings.pages.leaderboard import ROWS_A_PAGE
from tests.harness.play import Api, bot, person
from tests.ratings.scenes import catch_up, finish, ratings

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]


@pytest.fixture
def club():
    """Ana, Nguyễn, a bot and Bo are established, in that order. Cy has played once."""
    regulars = [person("ana"), person("Nguyễn"), bot("tabby"), person("bo")]
    for _ in range(21):
        finish(regulars)
    finish([person("cy"), regulars[0]], [1, 1])
    catch_up()
    return regulars


def listed(response):
    """Each row's place, name and percentile."""
    rows = re.findall(r"<tr.*?</tr>", response.text.partition("<tbody>")[2], re.S)
    cells = [re.sub(r"<.*?>", " ", row).split() for row in rows]
    return [(row[0], row[1], row[-1]) for row in cells]


def test_the_api_lists_established_people_best_first(club):
    body = Api().get("ratings/pets/").json()

    assert [row["player"] for row in body["results"]] == ["ana", "Nguyễn", "bo"]
    assert body["next"] is None
    best = body["results"][0]
    assert (best["rating"], best["matches"], best["provisional"]) == (round(ratings()["ana"], 3), 22, False)


def test_with_all_the_api_adds_bots_and_provisional_players(club):
    rows = Api().get("ratings/pets/?all=1").json()["results"]

    assert [row["player"] for row in rows] == sorted(ratings(), key=ratings().get, reverse=True)
    assert [row["player"] for row in rows if row["provisional"]] == ["cy"]
    assert [row["player"] for row in rows if row["bot"]] == ["tabby"]


def test_a_year_away_widens_a_rating_and_makes_it_provisional_but_costs_no_points(club):
    now = Api().get("ratings/pets/").json()["results"][-1]

    with time_machine.travel(timezone.now() + timedelta(days=366)):
        assert Api().get("ratings/pets/").json()["results"] == []
        later = Api().get("ratings/pets/?all=1").json()["results"][-1]

    assert (later["player"], later["rating"], later["provisional"]) == ("bo", now["rating"], True)
    assert later["deviation"] > now["deviation"]


def test_the_api_explains_every_step_from_1500_to_todays_rating(club):
    lines = Api().get("ratings/pets/changes/BO/").json()["results"][::-1]

    assert [line["before"] for line in lines] == [1500, *(line["after"] for line in lines[:-1])]
    assert lines[-1]["after"] == ratings()["bo"]
    assert [line["kind"] for line in lines].count("recalibration") == 1
    assert {duel["opponent"]: duel["actual"] for duel in lines[0]["against"]} == {"ana": 0, "Nguyễn": 0, "tabby": 0}


@pytest.mark.parametrize(
    ("path", "status", "code"),
    [
        ("ratings/chess/", 404, "unknown_game"),
        ("ratings/pets/?all=maybe", 400, "invalid"),
        ("ratings/pets/?page=0", 400, "invalid"),
        ("ratings/pets/changes/nobody/", 404, "unknown_player"),
    ],
)
def test_the_api_names_what_is_wrong(path, status, code):
    response = Api().get(path)

    assert (response.status_code, response.json()["code"]) == (status, code)


def test_the_leaderboard_keeps_people_and_bots_apart_and_gives_percentiles(club, client):
    assert listed(client.get("/ratings/pets/")) == [("1", "ana", "100"), ("2", "Nguyễn", "50"), ("3", "bo", "0")]
    assert listed(client.get("/ratings/pets/?board=bots")) == [("1", "tabby", "–")]
    assert len(listed(client.get("/ratings/pets/?all=1"))) == 4


def test_search_ignores_case_and_accents_and_keeps_each_players_place(club, client):
    assert listed(client.get("/ratings/pets/?q=NGUYEN")) == [("2", "Nguyễn", "50")]
    assert listed(client.get("/ratings/pets/?q=n")) == [("1", "ana", "100"), ("2", "Nguyễn", "50")]
    assert listed(client.get("/ratings/pets/?q=cy")) == [("–", "cy", "–")]
    assert listed(client.get("/ratings/pets/?q=%25")) == []
    assert "“&lt;b&gt;”" in client.get("/ratings/pets/?q=<b>").text


def test_a_new_site_shows_its_provisional_players_and_a_reader_far_down_still_sees_their_row(client):
    players = [person() for _ in range(ROWS_A_PAGE + 2)]
    finish(players)
    catch_up()
    client.force_login(players[-1])

    first_page = client.get("/ratings/pets/")

    assert "still provisional" in first_page.text
    assert listed(first_page)[ROWS_A_PAGE:] == [(str(len(players)), players[-1].username, "0")]
    assert [row[1] for row in listed(client.get("/ratings/pets/?page=99"))] == [p.username for p in players[-2:]]


def test_a_banned_account_leaves_the_boards_until_it_is_let_back(club, client):
    club[0].is_active = False
    club[0].save()
    assert [row[1] for row in listed(client.get("/ratings/pets/"))] == ["Nguyễn", "bo"]
    assert "ana" not in [row["player"] for row in Api().get("ratings/pets/?all=1").json()["results"]]
    assert "This account is closed" in client.get("/players/ana/").text

    club[0].is_active = True
    club[0].save(update_fields=["is_active"])
    assert listed(client.get("/ratings/pets/"))[0][1] == "ana"


def test_a_profile_shows_history_places_rivals_and_reasons(club, client):
    response = client.get("/players/ANA/")

    assert response.context["places"] == [(2, 1, [1, 0]), (4, 21, [21, 0, 0, 0])]
    rivals = {r.opponent.name: (r.ahead, r.level, r.behind) for r in response.context["rivals"]}
    assert rivals == {"Nguyễn": (21, 0, 0), "tabby": (21, 0, 0), "bo": (21, 0, 0), "cy": (0, 1, 0)}
    assert len(re.search(r'<polyline points="(.*?)"', response.text)[1].split()) == 1 + 22 + 1
    assert all(words in response.text for words in ("Recalibration", "Place 1 of 4", "percentile 100"))


def test_a_decimal_comma_never_reaches_the_chart(club, client):
    english, vietnamese = (client.get("/players/ana/", headers={"Accept-Language": code}) for code in ("en", "vi"))

    assert re.findall(r"<(?:poly|line|rect).*?>", english.text) == re.findall(
        r"<(?:poly|line|rect).*?>", vietnamese.text
    )


def test_the_luck_page_finds_a_seat_that_always_wins(client):
    for _ in range(12):
        finish([person(), person()])
    catch_up()

    ((size, matches, (first, second)),) = client.get("/ratings/pets/luck/").context["tables"]

    assert (size, matches, first.first_share, second.first_share) == (2, 12, 1, 0)
    assert first.is_clear
    assert first.advantage > 0 > second.advantage


def test_every_page_has_something_to_say_before_anyone_has_played(client):
    person("ana")

    assert "Nobody has a rating" in client.get("/ratings/").text
    assert "no ratings here yet" in client.get("/ratings/kaeng/").text
    assert "has had none yet" in client.get("/ratings/kaeng/luck/").text
    assert "No rated matches yet" in client.get("/players/ana/?game=chess&page=x").text


@pytest.mark.parametrize("path", ["/ratings/chess/", "/ratings/chess/luck/", "/players/nobody/"])
def test_what_does_not_exist_is_not_found(client, path):
    assert client.get(path).status_code == 404


def test_the_index_does_not_say_that_nobody_is_rated_while_bots_are(client):
    finish([bot("tabby"), bot("rex")])
    catch_up()

    page = client.get("/ratings/").text

    assert page.count("Nobody has a rating") == 2
    assert "So far only bots have a rating" in page
    assert "tabby" in page
    assert "Nobody has a rating" not in client.get("/ratings/pets/").text
