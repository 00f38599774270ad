"""What the site tells a player who has forfeited, and those who stay."""

from datetime import timedelta

import pytest
from django.utils import timezone

from games.play import forfeits, rulings
from tests.games.boards.pages import client_of, markup, post, read, words_of
from tests.games.boards.scenes import is_over, people, reach
from tests.harness.play import move, seen_by, settle, staff, start

pytestmark = pytest.mark.django_db


def miss_three_turns(match, present):
    now = timezone.now()
    for _ in range(3):
        for player in present:
            move(player, match, {"type": "grab", "count": 1}, now)
        now += timedelta(days=1, minutes=1)
        settle(now)


@pytest.mark.slow
def test_a_player_forfeited_for_absence_is_told_why_and_still_finds_the_match():
    ana, *others = players = people(3)
    match = start("wriggle", players)

    miss_three_turns(match, others)

    page = read(ana, match)
    assert "You forfeited this match by missing three turns in a row. A stand-in is playing your seat" in page
    assert "Your stand-in's secret choice" in page
    assert "Your secret choice" not in page
    for path in ("/", "/turns/", "/turns/finished/"):
        listing = client_of(ana).get(path)
        assert listing.text.count(f'href="{match.get_absolute_url()}"') == 1
        assert "Forfeited Missed three turns in a row" in words_of(listing)
    assert match.pk not in client_of(others[0]).get("/turns/finished/").text


def test_the_reason_stays_once_the_match_is_over():
    ana, _bo = players = people(2)
    match = start("pets", players)

    forfeits.remove_players([ana], timezone.now())
    settle()

    assert "You forfeited this match when you left, or were removed from" in read(ana, match)


@pytest.mark.slow
def test_at_two_seats_a_resignation_ends_the_match_and_no_stand_in_is_mentioned():
    ana, bo = players = people(2)
    match = start("kaeng", players)
    assert "The match will end at once, and your opponent will win." in read(ana, match)

    post(ana, match, intent="resign")
    settle()

    assert f"{ana.username} resigned. " in read(bo, match)
    pages = read(ana, match) + read(bo, match) + read(bo, match, "replay/?step=99")
    assert "stand-in" not in pages.lower()


@pytest.mark.slow
def test_a_resignation_that_promised_a_stand_in_does_not_end_the_match_unasked():
    ana, bo, _cy = players = people(3)
    match = start("kaeng", players)
    assert 'name="seen_staying" value="3"' in markup(ana, match)
    for _click in range(2):
        assert post(bo, match, intent="resign", seen_staying=3).status_code == 302
    settle()

    stale = post(ana, match, intent="resign", seen_staying=3)
    settle()

    assert "Another player has left since this page was opened." in words_of(stale)
    assert "The match will end at once" in words_of(stale)
    assert seen_by(ana, match).ending is None

    post(ana, match, intent="resign", seen_staying=2)
    settle()
    assert seen_by(ana, match).ending == "last_seat"


@pytest.mark.slow
def test_players_who_are_all_absent_win_nothing():
    ana, _bo = players = people(2)
    match = start("wriggle", players)

    miss_three_turns(match, [])

    assert "Nobody stayed to the end" in read(ana, match)
    assert "First place is shared" not in read(ana, match)
    assert "medal first" not in markup(ana, match)


def test_a_shared_first_place_is_not_called_a_win():
    ana, bo, cy = players = people(3)
    match = reach("pets", players, is_over, {"tokens": 1})

    rulings.rule(match.pk, [1, 1, 1], "A draw", staff(), timezone.now())

    assert f"First place is shared: you, {bo.username}, {cy.username}" in read(ana, match)
    assert "Shared first place" in words_of(client_of(ana).get("/turns/finished/"))
