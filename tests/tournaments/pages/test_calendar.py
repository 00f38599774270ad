import pytest
from django.urls import reverse
from django.utils import timezone
from icalendar import Calendar

from accounts.lifecycle.closing import close_account
from tests.harness.events import DAY, at_once, intent, running, scheduled, swiss
from tests.harness.play import person
from tests.tournaments.pages.reading import browser_of
from tournaments.actions import acts, calendars
from tournaments.actions.entering import entries
from tournaments.models import CalendarKey

pytestmark = pytest.mark.django_db


def change(user, **fields):
    """Gives the feed's path afterwards."""
    browser_of(user).post(reverse("tournaments:calendar"), fields)
    return (key := calendars.key_of(user)) and reverse("tournaments:feed", args=[key])


def events_at(path):
    response = browser_of().get(path)
    assert response["Content-Type"] == "text/calendar; charset=utf-8"
    return {str(event["summary"]): event for event in Calendar.from_ical(response.content).walk("VEVENT")}


def test_rounds_at_once_have_one_limit_in_the_feed():
    ana = person()
    running(at_once(round_limit=DAY), players=[ana, person()], name="Winter")

    events = Calendar.from_ical(browser_of().get(change(ana)).content).walk("VEVENT")

    assert [str(event["summary"]) for event in events] == ["Winter starts", "The league rounds of Winter end"]


def test_the_feed_holds_my_starts_check_ins_and_round_limits():
    ana = person()
    coming = scheduled(players=[ana], name="Spring", check_in=600)
    current = running(swiss(round_limit=DAY), players=[ana, person()], name="Winter")
    scheduled(players=1, name="Not mine")
    entries.withdraw(scheduled(players=[ana], name="Left"), intent(ana))

    events = events_at(change(ana))

    assert {title: event.start for title, event in events.items()} == {
        "Spring starts": coming.starts_at.replace(microsecond=0),
        "Check in for Spring": coming.check_in_opens_at.replace(microsecond=0),
        "Winter starts": current.started_at.replace(microsecond=0),
        "Round 1 of Winter ends": current.rounds.get().ends_at.replace(microsecond=0),
    }


def test_an_empty_feed_still_has_a_component_and_shows_no_event():
    path = change(person())

    [component] = Calendar.from_ical(browser_of().get(path).content).subcomponents

    assert (component.name, component.to_tz().utcoffset(timezone.now()).seconds) == ("VTIMEZONE", 0)
    assert events_at(path) == {}


def test_a_cancelled_tournament_is_the_same_event_struck_out_and_its_name_stays_text():
    ana = person()
    tournament, path = scheduled(players=[ana], name="ถ้วย; END:VEVENT, \\x"), change(ana)
    before = events_at(path)["ถ้วย; END:VEVENT, \\x starts"]

    acts.cancel(tournament, intent(tournament.organiser))

    [after] = events_at(path).values()
    assert (after["uid"], after["status"]) == (before["uid"], "CANCELLED")
    assert after["sequence"] > before["sequence"]


def test_renewing_ends_the_old_address_once_however_often_it_is_clicked():
    ana = person()
    old, key = change(ana), calendars.key_of(ana)
    assert change(ana) == old

    new = change(ana, replacing=key)

    assert change(ana, replacing=key) == new
    assert [browser_of().get(path).status_code for path in (old, new)] == [404, 200]
    assert new in browser_of(ana).get(reverse("accounts:settings")).text
    assert change(ana, off="") is None


def test_the_feed_dies_with_the_account():
    ana = person()
    path = change(ana)

    close_account(ana, timezone.now())

    assert browser_of().get(path).status_code == 404
    assert not CalendarKey.objects.exists()
