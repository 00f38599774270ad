"""Finding a tournament, reading its terms, and entering or leaving it."""

from datetime import UTC, datetime, timedelta

import pytest
from allauth.account.models import EmailAddress
from django.utils import timezone

from accounts.models import Admission
from tests.accounts.visitors import sign_up, who
from tests.harness.events import DAY, decide_all, intent, knockout, running, scheduled, swiss
from tests.harness.play import bot, person
from tests.tournaments.pages.reading import at, browser_of, pages_of, read, send
from tournaments.actions.entering import entries
from tournaments.pages import listing

pytestmark = pytest.mark.django_db


def statuses(tournament):
    return dict(tournament.entries.values_list("player__username", "status"))


@pytest.mark.slow
def test_the_list_sorts_tournaments_by_state_and_game():
    scheduled(name="Open cup")
    scheduled(name="Later cup", game="kaeng", opens_at=timezone.now() + timedelta(minutes=30))
    scheduled(name="Secret cup", draft=True)
    running(name="Running cup")
    decide_all(running(swiss(2, 1), name="Old cup"))

    def listed(path):
        return [name for name in ("Open", "Later", "Secret", "Running", "Old") if f"{name} cup" in read(path)]

    assert listed("/tournaments/") == ["Open", "Later", "Running", "Old"]
    assert listed("/") == ["Open", "Later", "Running"]
    assert listed("/tournaments/?game=kaeng") == listed("/tournaments/?state=coming") == ["Later"]
    assert [listed(f"/tournaments/?state={state}") for state in ("open", "running", "finished")] == [
        ["Open"],
        ["Running"],
        ["Old"],
    ]


def test_the_list_is_paged(monkeypatch):
    monkeypatch.setattr(listing, "PER_PAGE", 1)
    scheduled(name="First cup"), scheduled(name="Second cup")

    page = read("/tournaments/?state=open&page=2")

    assert "Second cup" in page
    assert "First cup" not in page


def test_home_shows_my_tournament_once():
    ana = person()
    scheduled(players=[ana])

    assert "My tournaments Friday cup" in read("/", ana)
    assert read("/", ana).count("Friday cup") == 1


@pytest.mark.slow
def test_a_draft_is_seen_only_by_its_organiser_and_those_invited():
    draft, guest = scheduled(knockout(), draft=True), person()
    entries.enter(draft, intent(draft.organiser), guest.username)
    paths = [*pages_of(draft), at(draft, "withdraw"), at(draft, "download", "standings", "csv")]

    for stranger in None, person(is_organiser=True):
        assert {browser_of(stranger).get(path).status_code for path in paths} == {404}
        assert browser_of(stranger).post(at(draft, "enter")).status_code == 404
    assert "This is a draft." in read(at(draft), guest)
    assert "is out of this tournament" in send(guest, at(draft, "withdraw"))


def test_the_terms_are_told_before_entering_in_my_time_zone():
    tournament = scheduled(
        swiss(4, 3, round_limit=4 * DAY),
        starts_at=datetime(2090, 1, 2, 12, tzinfo=UTC),
        clock={"per_turn": 8 * 3_600},
        capacity=16,
        max_rating=1_700,
        rated=False,
    )

    page = read(at(tournament), person(time_zone="Asia/Bangkok"))

    for words in (
        "Start Mon 2 Jan 2090, 19:00 +07",
        "Latest end Sat 14 Jan 2090, 19:00 +07",
        "Time for a turn 8 hours Rated No",
        "3 rounds at tables of 4",
        "A round lasts at most 4 days. At a full table you have a time bank of about 1 day",
        "Your rating must be at most 1700.",
        "vacation stop your turn clock, but not your time bank",
        "Playing every round takes about",
    ):
        assert words in page


def test_registering_twice_enters_once_and_a_visitor_is_asked_to_sign_in():
    tournament, ana = scheduled(), person("ana")

    assert "login" in browser_of().post(at(tournament, "enter")).url
    for _click in range(2):
        assert "You are entered" in send(ana, at(tournament, "enter"))
    assert statuses(tournament) == {"ana": "entered"}


def test_withdrawing_asks_first_and_gives_the_place_to_whoever_waits():
    ana, cyd = person("ana"), person("cyd")
    tournament = scheduled(players=[ana, person("bob")], capacity=2)
    assert "Join the waiting list" in read(at(tournament), cyd)
    assert "You are number 1 in line." in send(cyd, at(tournament, "enter"))

    assert "Yes, withdraw" in read(at(tournament, "withdraw"), ana)
    assert statuses(tournament)["ana"] == "entered"
    for _click in range(2):
        assert "You have withdrawn" in send(ana, at(tournament, "withdraw"))
    assert statuses(tournament) == {"ana": "withdrawn", "bob": "entered", "cyd": "entered"}


def test_an_invitation_is_accepted_or_declined():
    tournament, ana, bob = scheduled(invitation_only=True), person("ana"), person("bob")
    for name in "ana", "bob":
        entries.enter(tournament, intent(tournament.organiser), name)
    assert "Accept the invitation Decline…" in read(at(tournament), ana)

    send(ana, at(tournament, "enter"))
    for _click in range(2):
        assert "bob is out of this tournament." in send(bob, at(tournament, "withdraw"))

    assert statuses(tournament) == {"ana": "entered"}


def test_a_mailed_code_survives_signing_up_and_lets_one_person_in():
    tournament, ana = scheduled(invitation_only=True), person("ana")
    code = tournament.invitations.create(email="ana@example.org", sent_at=timezone.now()).code
    link = f"{at(tournament)}?invitation={code}"

    assert f"invitation%3D{code}" in browser_of().get(link).text
    assert "This tournament is by invitation only." in read(at(tournament), ana)
    assert f'name="invitation" value="{code}"' in browser_of(ana).get(link).text
    assert "You are entered" in send(ana, at(tournament, "enter"), invitation=code)
    assert "by invitation only" in send(person(), at(tournament, "enter"), invitation=code)
    assert statuses(tournament) == {"ana": "entered"}


@pytest.mark.parametrize("typed", ["ana@example.org", "other@example.org", ""])
def test_a_mailed_code_makes_one_account_while_sign_up_is_closed(typed):
    Admission.objects.create(sign_up_open=False)
    tournament, first, second, guesser = scheduled(), browser_of(), browser_of(), browser_of()
    code = tournament.invitations.create(email="ana@example.org", sent_at=timezone.now()).code

    assert "Sign up to enter" not in guesser.get(at(tournament), {"invitation": "wrong"}).text
    for visitor in (first, second):
        assert "Sign up to enter" in visitor.get(at(tournament), {"invitation": code}).text

    assert who(sign_up("ana", typed, client=first)) == "ana"
    assert list(EmailAddress.objects.values_list("email", "verified")) == [("ana@example.org", True)]
    for visitor in (second, guesser):
        assert "Sign-up is closed" in sign_up("bob", client=visitor).text


def test_checking_in_is_offered_once_it_opens():
    ana = person()
    tournament = scheduled(players=[ana], check_in=600)
    assert "Come back to check in from" in read(at(tournament), ana)
    assert "Check-in has not opened yet." in send(ana, at(tournament, "check_in"))
    tournament.check_in = 7_200
    tournament.save()

    assert "Check in now" in read("/", ana)
    for _click in range(2):
        assert "You are entered and checked in" in send(ana, at(tournament, "check_in"))


def test_an_owner_enters_and_withdraws_their_own_bot_and_nobody_elses():
    tournament, ana = scheduled(admits="bots"), person()
    bot("anabot", owner=ana)
    assert "This tournament is for bots only." in read(at(tournament), ana)
    assert "Enter this bot" in read(at(tournament), ana)

    send(ana, at(tournament, "enter"), bot="anabot")
    assert "You have no bot called “anabot”." in send(tournament.organiser, at(tournament, "withdraw"), bot="anabot")
    assert statuses(tournament) == {"anabot": "entered"}

    send(ana, at(tournament, "withdraw"), bot="anabot")
    assert statuses(tournament) == {"anabot": "withdrawn"}


def test_a_stale_form_is_answered_with_the_cause():
    assert "has started and takes no more players" in send(person(), at(running(), "enter"))


def test_entrants_are_found_by_name():
    page = read(at(scheduled(players=[person("Zoë"), person("bob")]), "entrants") + "?q=ZO")

    assert "Zoë" in page
    assert "bob" not in page


def test_a_list_of_tables_names_the_tournament_of_each():
    ana = person()
    tournament = running(players=[ana, person()])

    assert tournament.name in read("/play/watch/", ana)
