import re
from datetime import timedelta

import pytest
from django.utils import timezone

from games.models import Match
from games.play import forfeits
from games.setup import friendlies
from games.setup.start import Terms
from tests.games.boards.pages import client_of, post, read, words_of
from tests.games.boards.scenes import is_over, people, reach
from tests.harness.play import person, play_out, seen_by, settle, start

pytestmark = pytest.mark.django_db


def table_for(host, *others):
    return friendlies.open_table(host, Terms("pets"), [host, *others], timezone.now())


def test_an_invitation_and_an_open_seat_are_filled_from_the_page():
    ana, bo, cy = people(3)
    match = table_for(ana, bo, None)
    assert "Send this link to a friend" in read(ana, match)
    assert "You are invited to play" in read(bo, match)
    assert "Take a seat" in read(cy, match)
    assert "Sign in to take a seat" in read(None, match)

    post(bo, match, intent="accept")
    post(cy, match, intent="accept")

    assert "Your turn" in read(ana, match)


def test_declining_calls_the_table_off_and_a_late_acceptance_is_told_so():
    ana, bo, cy = people(3)
    match = table_for(ana, bo, cy)

    post(bo, match, intent="decline")
    late = post(cy, match, intent="accept")

    assert f"This table was called off {bo.username} called it off." in read(ana, match)
    assert f"Called off By {bo.username}" in words_of(client_of(ana).get("/"))
    assert match.pk not in client_of(bo).get("/").text
    assert late.status_code == 409
    assert "This table was called off." in words_of(late)


def test_players_who_both_ask_for_a_rematch_meet_at_one_table_with_the_seats_moved_on():
    ana, bo = players = people(2)
    match = reach("pets", players, is_over, {"tokens": 1}, per_turn=600)

    urls = {post(player, match, intent="rematch").url for player in (ana, ana, bo)}

    again = Match.objects.exclude(pk=match.pk).get()
    assert urls == {again.get_absolute_url()}
    assert (again.status, again.options, again.per_turn) == ("playing", {"tokens": 1}, 600)
    assert seen_by(bo, again).seat == 0


def test_only_the_players_of_a_finished_friendly_match_get_a_rematch():
    ana, _bo = players = people(2)
    friendly, in_event = (
        reach("pets", players, is_over, {"tokens": 1}, origin=origin) for origin in ("friendly", "tournament")
    )

    assert post(person(), friendly, intent="rematch").status_code == 403
    assert post(ana, in_event, intent="rematch").status_code == 409
    assert post(ana, start("pets", players), intent="rematch").status_code == 409
    assert "Rematch" not in read(ana, in_event)


def test_a_rematch_is_a_table_of_its_own_and_is_offered_on_the_other_result_page():
    ana, bo = players = people(2)
    match = reach("pets", players, is_over, {"tokens": 1})
    unrelated = start("pets", players, options={"tokens": 1})

    url = post(ana, match, intent="rematch").url

    assert url != unrelated.get_absolute_url()
    assert f"{ana.username} offers a rematch. Accept the rematch" in read(bo, match)
    assert "Go to the rematch" in read(ana, match)
    assert url not in client_of(person()).get(match.get_absolute_url()).text
    assert post(bo, match, intent="rematch").url == url
    assert "Go to the rematch" in read(bo, match)


def test_a_declined_rematch_is_told_and_can_be_offered_again():
    ana, bo = players = people(2)
    match = reach("pets", players, is_over, {"tokens": 1})
    first = post(ana, match, intent="rematch").url

    client_of(bo).post(first, {"intent": "decline"})

    assert f"{bo.username} called the rematch off. Rematch" in read(ana, match)
    assert post(bo, match, intent="rematch").url != first
    assert f"{bo.username} offers a rematch." in read(ana, match)


def test_a_guest_who_came_by_link_leaves_and_the_table_goes_on_waiting():
    ana, bo, cy, di = people(4)
    match = table_for(ana, None, None)
    post(bo, match, intent="accept")
    version = seen_by(ana, match).version
    assert ("Leave the table" in read(bo, match), "Call off" in read(bo, match)) == (True, False)

    replies = [post(bo, match, intent="leave") for _ in range(2)]

    state = seen_by(ana, match)
    assert [reply.status_code for reply in replies] == [302, 302]
    assert (state.status, [seat.name for seat in state.seats]) == ("waiting", [ana.username, None, None])
    assert state.version != version
    post(cy, match, intent="accept")
    post(di, match, intent="accept")
    assert seen_by(ana, match).status == "playing"


def test_a_seat_kept_by_name_cannot_be_opened_to_strangers():
    ana, bo, cy = people(3)
    match = table_for(ana, bo, cy)
    post(bo, match, intent="accept")

    assert "This closes the table for everyone" in read(bo, match)
    assert post(bo, match, intent="leave").status_code == 409
    assert seen_by(bo, match).seat == 1


@pytest.mark.parametrize("intent", ["leave", "decline"])
def test_leaving_a_table_that_has_started_meanwhile_forfeits_nothing(intent):
    ana, bo = people(2)
    match = table_for(ana, None)
    post(bo, match, intent="accept")

    reply = post(bo, match, intent=intent)
    settle()

    assert "This match has already started." in words_of(reply)
    assert seen_by(bo, match).status == "playing"


def test_a_table_that_never_filled_says_so_and_is_in_its_hosts_list():
    [ana] = people(1)
    match = table_for(ana, None)

    settle(timezone.now() + timedelta(days=8))

    assert "The seats were not filled in time." in read(ana, match)
    assert match.pk in client_of(ana).get("/turns/finished/").text


def test_every_way_to_sign_in_from_an_invited_table_leads_back_to_it():
    match = table_for(*people(2))

    page = client_of(None).get(match.get_absolute_url())

    links = re.findall(r'href="/accounts/(?:login|signup)/([^"]*)"', page.text)
    assert set(links) == {f"?next={match.get_absolute_url()}"}
    assert "Sign in to answer your invitation" in words_of(page)


def test_closing_the_account_of_a_guest_who_came_by_link_only_opens_the_seat():
    ana, bo = people(2)
    match = table_for(ana, None, None)
    post(bo, match, intent="accept")

    forfeits.remove_players([bo], timezone.now())

    state = seen_by(ana, match)
    assert (state.status, state.seats[1].name) == ("waiting", None)


@pytest.mark.slow
def test_accepting_a_rematch_that_was_called_off_opens_no_new_one():
    ana, bo = players = people(2)
    match = start("pets", players)
    play_out(players)
    offer = Match.objects.get(pk=post(ana, match, intent="rematch").url.split("/")[-2])
    page = client_of(bo).get(match.get_absolute_url()).text
    intent, address = re.search(r'value="(\w+)" formaction="([^"]+)" id="accept-rematch"', page).groups()
    friendlies.decline(offer.pk, ana, timezone.now())

    reply = client_of(bo).post(address, {"intent": intent})

    assert reply.status_code == 409
    assert list(match.rematches.all()) == [offer]
