from datetime import timedelta

import pytest
from django.utils import timezone

from foundation.refusals import Refusal
from games.catalogue import OFFERINGS, rules_of
from games.models import Match
from games.setup import friendlies, opening
from games.setup.pace import pace_of
from tests.accounts.visitors import signed_in
from tests.harness.play import person, seen_by

pytestmark = pytest.mark.django_db

TABLE = {"seats": 3, "per_turn": 3600, "length": "short"}


def names_at(match):
    return sorted(name or "" for name in match.seats.values_list("player__username", flat=True))


@pytest.mark.parametrize("game", OFFERINGS)
def test_one_click_deals_an_unrated_table_at_which_it_is_my_turn(game):
    ann = person()
    response = signed_in(ann).post(f"/play/{game}/practice/")
    match = Match.objects.get()
    assert (response.url, match.game, match.rated) == (match.get_absolute_url(), game, False)
    assert seen_by(ann, match).legal


def test_practice_takes_a_level_and_a_table_size():
    signed_in(person("ann")).post("/play/pets/practice/", {"level": "expert", "seats": 2})
    assert names_at(Match.objects.get()) == ["ann", "house-expert-1"]


@pytest.mark.parametrize(("path", "form"), [("/play/pets/practice/", {}), ("/play/pets/", TABLE)])
def test_a_double_click_opens_one_table(path, form):
    client = signed_in(person())
    assert client.post(path, form).url == client.post(path, form).url
    assert Match.objects.count() == 1


def test_a_later_or_different_click_opens_another_table():
    ann, now = person(), timezone.now()
    opening.practise(ann, "pets", "easy", 4, now)
    opening.practise(ann, "pets", "normal", 4, now)
    opening.practise(ann, "pets", "easy", 4, now + timedelta(minutes=1))
    assert Match.objects.count() == 3


def test_a_table_seats_named_guests_and_keeps_the_rest_open():
    person("น้ำฝน")
    signed_in(person("ann")).post("/play/kaeng/", {**TABLE, "guests": "@น้ำฝน,", "rated": "on", "option-ante": 5})
    match = Match.objects.get()
    assert names_at(match) == ["", "ann", "น้ำฝน"]
    assert (match.status, match.rated, match.per_turn) == ("waiting", True, 3600)
    assert match.options == {"deals": 1, "ante": 5, "special_hands": False}


def test_house_bots_can_fill_a_full_length_table():
    person("bo")
    signed_in(person("ann")).post("/play/wriggle/", {**TABLE, "guests": "BO", "others": "easy", "length": "full"})
    match = Match.objects.get()
    assert (names_at(match), match.options["target"]) == (["ann", "bo", "house-easy-1"], 20)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"guests": "nobody"}, "no player named “nobody”"),
        ({"guests": "ann"}, "cannot take two seats"),
        ({"guests": "a b c"}, "has no room"),
        ({"seats": 7}, "Select a valid choice"),
        ({"option-tokens": 9}, "less than or equal to 5"),
    ],
)
def test_a_bad_table_is_explained_and_the_form_is_kept(change, cause):
    response = signed_in(person("ann")).post("/play/pets/", TABLE | change)
    assert cause in response.text
    assert response.context["form"]["per_turn"].value() == "3600"
    assert not Match.objects.exists()


def test_a_quotas_refusal_is_shown_on_the_form(monkeypatch):
    def refuse(*_):
        raise Refusal(429, "too_many_tables", "Finish one first.")

    monkeypatch.setattr(friendlies, "open_table", refuse)
    response = signed_in(person()).post("/play/pets/", TABLE)
    assert (response.status_code, response.context["form"].non_field_errors()) == (429, ["Finish one first."])


def test_the_estimate_needs_no_script_and_opens_no_table():
    client = signed_in(person())
    assert "Likely to take about" in client.get("/play/wriggle/").text
    assert "about 2 hours" in client.post("/play/wriggle/", {**TABLE, "estimate": ""}).text
    assert not Match.objects.exists()


def test_players_who_move_in_turn_wait_for_each_other_but_not_for_bots():
    def slowest(game, people, options):
        return pace_of(rules_of(game), 4, people, options, per_turn=100).slowest

    assert slowest("kaeng", 4, {"deals": 5}) == 24 * 4 * 100
    assert slowest("kaeng", 1, {"deals": 5}) == 24 * 100
    assert slowest("wriggle", 4, {"target": 20}) == 18 * 100


def test_visitors_and_unknown_games_open_nothing(client):
    assert client.post("/play/pets/practice/").url.startswith("/accounts/login/")
    assert signed_in(person()).post("/play/chess/practice/").status_code == 404
    assert signed_in(person()).post("/play/pets/practice/", {"seats": 99}).status_code == 422
    assert not Match.objects.exists()
