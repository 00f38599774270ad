import pytest
from django.utils import timezone

from games.models import Match
from games.setup import friendlies
from games.setup.start import Terms
from tests.games.boards.pages import post, read, words_of
from tests.games.boards.scenes import is_over, people, reach
from tests.harness.play import person, seen_by, start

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

    assert "This table was called off" in read(ana, match)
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
