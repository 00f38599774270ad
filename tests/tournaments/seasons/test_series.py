"""A repeating tournament's own page, and its regulars."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from accounts.lifecycle.closing import close_account
from games.models import Seat
from tests.harness.events import decide_all, direct, intent, scheduled, swiss, told
from tests.harness.play import Api, bot, person
from tests.system.test_link_previews import preview_at
from tests.tournaments.organiser.browsing import open_page
from tournaments import personal_data
from tournaments.actions import acts
from tournaments.actions.entering import entries
from tournaments.director import regulars, starting
from tournaments.models import Regular, Tournament

pytestmark = pytest.mark.django_db


def weekly(**settings):
    return scheduled(swiss(4, 1), **{"repeat": "weekly", "game": "kaeng"} | settings)


def join(edition, *players):
    for player in players:
        assert Api(player).put(f"recurrences/{edition.recurrence_id}/regular/").json()["regular"]


def review():
    while regulars.review_due(timezone.now()):
        pass


def hold(edition, *, asleep=()):
    """Play it, with the stand-in moving for those who are asleep. Gives the next edition."""
    starting.start(edition, intent(edition.organiser))
    decide_all(edition)
    Seat.objects.filter(match__fixture__round__tournament=edition, player__in=asleep).update(timeouts=1)
    review()
    return edition.next_edition()


def statuses(edition):
    return dict(edition.entries.values_list("player__username", "status"))


@pytest.fixture
def club():
    return [person(name) for name in ("ann", "ben", "cat")]


@pytest.mark.slow
def test_a_regular_is_entered_until_they_miss_two_in_a_row(club):
    ann, _ben, cat = club
    first = weekly()
    join(first, *club, ann)

    second = hold(first, asleep=[cat])
    assert statuses(second) == dict.fromkeys(["ann", "ben", "cat"], "entered")
    assert (told(regulars.ENTERED), told(regulars.MISSED_ONE)) == (club, [cat])
    third = hold(second)
    entries.withdraw(third, intent(cat))
    fourth = hold(third)
    assert statuses(fourth)["cat"] == "entered"
    assert "You have missed one." in open_page(cat, "tournaments:detail", fourth.pk).text

    fifth = hold(fourth, asleep=[cat])
    assert statuses(fifth) == {"ann": "entered", "ben": "entered", "cat": "withdrawn"}
    assert (told(regulars.MISSED_ONE), told(regulars.STOPPED_COMING)) == ([cat, cat], [cat])
    assert statuses(hold(fifth)).keys() == {"ann", "ben"}


def test_a_cancelled_edition_and_the_waiting_list_are_no_misses(club):
    first = weekly(capacity=2)
    join(first, *club)
    second = hold(first)
    acts.cancel(second, intent(second.organiser))
    review()

    assert statuses(second.next_edition())["cat"] == "waiting"
    assert told(regulars.WAITING) == club[2:] * 2
    assert set(Regular.objects.values_list("edition", "missed")) == {(3, 0)}


def test_not_checking_in_is_a_miss_even_if_it_cancels_the_edition(club):
    ann, ben, _cat = club
    first = weekly(check_in=7_200)
    join(first, ann)
    with time_machine.travel(timezone.now() - timedelta(hours=2)):
        join(first, ben)
    direct(first)
    direct(first, first.starts_at)
    review()

    assert first.status == "cancelled"
    assert told(regulars.MISSED_ONE) == [ben]


def test_a_disqualification_ends_it_and_the_place_goes_to_whoever_waits(club):
    first = weekly(capacity=2)
    join(first, *club)
    starting.start(first, intent(first.organiser))
    acts.disqualify(first, intent(first.organiser), "ann")
    decide_all(first)
    direct(first)
    review()

    assert statuses(first.next_edition()) == {"ann": "withdrawn", "ben": "entered", "cat": "entered"}
    assert told(regulars.DISQUALIFIED) == club[:1]


@pytest.mark.slow
def test_the_entry_conditions_still_hold(club):
    first = weekly(invitation_only=True)
    assert Api(club[0]).put(f"recurrences/{first.recurrence_id}/regular/").status_code == 403
    for player in club:
        entries.enter(first, intent(first.organiser), player.username)
    join(first, *club)
    entries.withdraw(first, intent(first.organiser), "cat")

    second = hold(first)
    assert statuses(second) == {"ann": "entered", "ben": "entered"}
    Tournament.objects.filter(pk=second.pk).update(invitation_only=False, min_rating=9_000)
    assert statuses(hold(second)) == {}
    assert told(regulars.NOT_ADMITTED) == club
    assert not Regular.objects.exists()


def test_a_bots_owner_hears_that_it_is_no_longer_entered(club):
    ann, ben, _cat = club
    first = weekly(players=[ben])
    join(first, bot(owner=ann))
    Tournament.objects.update(admits="people")

    hold(first)

    assert told(regulars.NOT_ADMITTED) == [ann]


def test_it_is_exported_and_goes_with_the_account_or_the_series(club):
    ann, ben, cat = club
    first = weekly()
    join(first, *club)
    assert [one["recurrence_id"] for one in personal_data.tournaments(ann)["regular_at"]] == [first.recurrence_id]

    close_account(ann, timezone.now())
    assert Api(ben).delete(f"recurrences/{first.recurrence_id}/regular/").status_code == 204
    assert [regular.player for regular in Regular.objects.all()] == [cat]
    acts.cancel(first, intent(first.organiser), end_series=True)
    review()
    assert not Regular.objects.exists()
    assert Api(ben).put(f"recurrences/{first.recurrence_id}/regular/").json()["code"] == "no_more_editions"


@pytest.mark.slow
def test_the_series_page_has_the_schedule_the_winners_and_the_offer(club):
    ann, ben, cat = club
    first = weekly(players=[ann, ben], repeat="monthly_weekday", starts_at="2090-01-13T19:00:00Z")
    second = hold(first)
    acts.cancel(second, intent(second.organiser))

    page = open_page(cat, "tournaments:series", first.recurrence_id)
    assert "The second Friday of each month" in page.text
    assert "2 10 Feb 2090 Cancelled 1 " in page.text
    assert "The second Friday" in preview_at(first.recurrence.get_absolute_url())["description"]
    editions = Api().get(f"recurrences/{first.recurrence_id}/editions/").json()["results"]
    assert [(one["edition"], one["winners"]) for one in editions] == [(3, []), (2, []), (1, ["ann"])]

    page = page.press("Enter this and every edition")
    assert "You are entered" in page.text
    assert "Enter this and every edition" in page.press("Stop entering me").text
    assert statuses(first.next_edition()) == {"cat": "entered"}
    assert open_page(None, "tournaments:series", weekly(draft=True).recurrence_id).status == 404
