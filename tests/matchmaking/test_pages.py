import pytest
import time_machine

from games.catalogue import OFFERINGS
from matchmaking.models import Wish
from tests.accounts.visitors import signed_in
from tests.harness.play import bot, person
from tests.matchmaking.scenes import is_queued, join, later, names_at, run

pytestmark = pytest.mark.django_db


@pytest.mark.slow
@pytest.mark.parametrize("game", OFFERINGS)
@pytest.mark.parametrize(("pace", "per_turn"), [("live", 60), ("daily", 86_400)])
def test_one_button_each_seats_two_people(game, pace, per_turn):
    clients = [signed_in(person()), signed_in(person())]
    for client in clients:
        assert "house bots fill in after" in client.post(f"/queue/{game}/", {"pace": pace}, follow=True).text

    [match] = run()

    assert (match.game, match.per_turn, match.rated) == (game, per_turn, True)
    assert OFFERINGS[game].rules.short_options.items() <= match.options.items()
    assert match.get_absolute_url() in clients[0].get("/queue/").text


def test_the_form_keeps_me_playing_and_shows_my_choices_again():
    client = signed_in(person())
    chosen = {"pace": "daily", "seats": 3, "length": "full", "tables": 2, "keep": True, "bots_after": "never"}

    page = client.post("/queue/kaeng/", chosen, follow=True).text

    assert "You are kept at 2 tables" in page
    assert "No house bot will fill in" in page
    assert client.get("/queue/kaeng/").context["form"].initial == chosen | {"outside_bots": False}
    home = client.get("/").text
    assert "Looking for 2 tables" in home
    assert 'formaction="/queue/kaeng/"' not in home  # a tap would replace the wish
    assert 'formaction="/queue/pets/"' in home


def test_a_bad_choice_is_explained():
    page = signed_in(person()).post("/queue/pets/", {"pace": "live", "seats": 9})
    assert "Select a valid choice" in page.text
    assert not Wish.objects.exists()


def test_i_can_stop_waiting_or_leave():
    ann = person("ann")
    client = signed_in(ann)
    join(ann)
    join(ann, game="pets")
    client.post("/queue/wriggle/house-bots/")
    client.post("/queue/pets/leave/")
    assert names_at(*run()) == [["ann", "house-normal-1"]]
    assert not is_queued(ann)


def test_every_page_leads_to_a_live_table_until_i_have_opened_it():
    ann = person()
    client = signed_in(ann)
    join(ann, person(), per_turn=60)
    assert "Looking for a live game" in client.get("/rules/").text
    [match] = run()
    assert "Your live table has started" in client.get("/rules/").text
    assert "Your live table has started" not in client.get(match.get_absolute_url()).text
    assert "queue-news" not in client.get("/rules/").text


def test_a_search_that_stopped_says_why_until_it_is_dismissed():
    ann = person()
    client = signed_in(ann)
    join(ann, per_turn=60)
    with time_machine.travel(later(90)):
        assert "away from the site for a minute" in client.get("/").text
        assert "You are in no queue" in client.post("/queue/wriggle/leave/", follow=True).text


def test_an_owner_sees_their_bots_place_on_the_ladder():
    ann = person()
    join(bot("robo", owner=ann), keep=True)
    page = signed_in(ann).get("/bots/mine/robo/").text
    assert "Looking for 1 table" in page
    assert "Staff can approve a bot" in page
