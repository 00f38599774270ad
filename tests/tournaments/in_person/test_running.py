from datetime import timedelta

import pytest
import time_machine
from django.urls import reverse
from django.utils import timezone

from games.models import LiveMatch
from tests.harness.events import (
    direct,
    duplicate,
    intent,
    knockout,
    open_matches,
    plan,
    refused,
    scheduled,
    swiss,
    told,
)
from tests.harness.play import Api, person, settle, staff
from tests.tournaments.in_person.nights import coming, enter_results, night, one_table, report
from tests.tournaments.pages.reading import at, browser_of, read, send
from tournaments import notice_sentences
from tournaments.actions import acts, creating
from tournaments.actions.entering import entries
from tournaments.queries import real_tables

pytestmark = pytest.mark.django_db

MINUTE = timedelta(minutes=1)
LEAGUE = {"format": "league", "table_size": 2}


@pytest.mark.slow
@pytest.mark.parametrize("stage", [swiss(4, 2), LEAGUE, knockout(), {"format": "double_elimination", "table_size": 2}])
def test_every_format_is_played_to_its_places_with_nothing_dealt(stage):
    tournament = night(stage, players=2, guests=["Lan", "Tom", "Som"])
    while open_matches(tournament):
        assert not LiveMatch.objects.exists()
        enter_results(tournament)
        direct(tournament)

    assert tournament.ending == "completed"
    assert tournament.entries.exclude(place=None).count() == 5
    assert "Final places" in read(at(tournament, "projector"))


@pytest.mark.parametrize(
    ("stage", "settings"),
    [(swiss(), {"fill_to": 4}), (swiss(), {"admits": "bots"}), (LEAGUE | {"at_once": True}, {}), (duplicate(), {})],
)
def test_what_needs_the_site_to_deal_is_refused(stage, settings):
    with refused("invalid_tournament"):
        creating.create(plan(stage, mode="in_person", **settings), intent(staff()))


def test_house_bots_and_guests_never_meet_the_wrong_mode():
    in_person, online, admin = coming(guests=["Lan"]), scheduled(), Api(staff())
    admin.post(f"tournaments/{online.pk}/entries/", {"player": "house:easy"})

    replies = [
        admin.post(f"tournaments/{in_person.pk}/entries/", {"player": "house:easy"}),
        admin.patch(f"tournaments/{in_person.pk}/", {"mode": "online"}, "application/json"),
        admin.patch(f"tournaments/{online.pk}/", {"mode": "in_person"}, "application/json"),
    ]

    assert [reply.status_code for reply in replies] == [422] * 3


@pytest.mark.slow
def test_the_limit_only_flags_a_table_and_no_page_promises_an_end():
    tournament = night(swiss(4, 1, round_limit=600), players=4)
    player = tournament.entries.first().player
    pages = [
        read(at(tournament), player),
        read(f"/organise/{tournament.pk}/", tournament.organiser),
        read("/tournaments/"),
    ]

    with time_machine.travel(timezone.now() + 1000 * MINUTE):
        settle()
        [match] = Api(tournament.organiser).get(f"tournaments/{tournament.pk}/holdups/").json()["matches"]
        assert (match["flags"], "Over time" in read(at(tournament, "projector"))) == (["overdue"], True)
    for untrue in ("time bank", "Time for a turn", "day a turn", "nds by", "closes by", "visit", "quiet hours"):
        assert [page for page in pages if untrue in page] == []


def test_pauses_that_overlap_stop_a_tables_timer_once():
    tournament = night(swiss(2, 1, round_limit=3600), players=4)
    start, match = tournament.rounds.get().started_at, open_matches(tournament)[0]
    steps = [(10, acts.pause, match.pk), (15, acts.pause, ""), (20, acts.resume, ""), (30, acts.resume, match.pk)]
    for minute, act, subject in steps:
        act(tournament, intent(tournament.organiser, now=start + minute * MINUTE), subject)

    played = tournament.rounds.get()
    left = [real_tables.time_left(tournament, played, start + 40 * MINUTE, table) for table in played.tables.all()]

    assert left == [40 * MINUTE, 25 * MINUTE]


def test_a_reminder_goes_to_members_who_have_not_reported():
    ann, ben = person(), person()
    tournament, match, _ = one_table([ann, ben], guests=["Lan"])
    report(ann, match, ranks=[1, 2, 3])

    acts.remind(tournament, intent(tournament.organiser))

    assert told(notice_sentences.YOUR_RESULT) == [ben]


def test_a_guest_who_comes_too_late_to_enter_can_be_a_substitute():
    tournament = night(knockout(), guests=["Lan", "Tom", "Som", "Dao"])

    send(tournament.organiser, f"/organise/{tournament.pk}/add-guests/", names="Bà Hoa")
    waiting, leaving = tournament.entries.get(status="waiting").player, tournament.entries.first().player
    acts.substitute(tournament, intent(tournament.organiser), leaving.username, waiting.username)
    entries.withdraw(tournament, intent(tournament.organiser), leaving.username)

    assert tournament.entries.get(player=waiting).seed == 1
    assert len(open_matches(tournament)) == 1


@pytest.mark.slow
def test_the_room_is_told_who_sits_where():
    member = person()
    tournament = night(swiss(2, 2, round_limit=600), players=[member], guests=["Lan", "Tom", "Som", "Dao"])
    matches, console = open_matches(tournament), browser_of(tournament.organiser)
    own = next(match for match in matches if match.seats.filter(player=member).exists())

    assert browser_of(member).get(at(tournament, "my_table")).url == f"/matches/{own.pk}/report/"
    assert "Lan (guest) Table" in read(at(tournament, "my_table"))
    assert "2 tables are still out" in read(at(tournament, "projector"))
    assert "Dao (guest) Bye" in read(f"/organise/{tournament.pk}/seating/", tournament.organiser)
    assert console.get(f"/organise/{tournament.pk}/slips/").text.count('class="qr-code"') == 2
    assert console.get(at(scheduled(), "projector")).status_code == 404


@pytest.mark.parametrize(
    ("act", "online_only"),
    [
        ("pause", "may still move"),
        ("remind", "yet to move"),
        ("extend", "latest end"),
        ("publish", "are dealt"),
        ("substitute", "A house bot"),
    ],
)
def test_an_acts_page_says_only_what_holds_with_real_cards(act, online_only):
    def page_of(tournament):
        return browser_of(tournament.organiser).get(reverse("organiser:act", args=[tournament.pk, act])).text

    assert online_only in page_of(scheduled())
    assert online_only not in page_of(coming())
