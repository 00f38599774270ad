"""A confirmation holds only for the situation that its page described."""

from datetime import timedelta

import pytest
from msgspec.structs import replace

from tests.harness.events import DAY, decide_round, intent, knockout, running, scheduled, swiss
from tests.harness.play import bot, person
from tests.tournaments.organiser.browsing import act_on, manage, open_page
from tournaments.actions import creating
from tournaments.actions.entering import entries
from tournaments.director import starting
from tournaments.policy import plans

pytestmark = pytest.mark.django_db

STALE = "Nothing was done."


def status_of(tournament, player):
    return tournament.entries.filter(player=player).values_list("status", flat=True).first()


def edit(tournament, **changes):
    creating.edit(tournament, intent(tournament.organiser), replace(plans.plan_of(tournament), **changes))


@pytest.mark.parametrize("for_a_bot", [False, True])
def test_a_withdrawal_opened_before_the_start_forfeits_nothing_until_it_is_confirmed_again(for_a_bot):
    ana = person()
    player, query = (bot("robo", owner=ana), {"bot": "robo"}) if for_a_bot else (ana, {})
    tournament = scheduled(players=[player, person()])
    page = open_page(ana, "tournaments:withdraw", tournament.pk, **query)
    starting.start(tournament, intent(tournament.organiser))

    again = page.press("Yes, withdraw")
    assert (STALE in again.text, "Matches in play are forfeited" in again.text) == (True, True)
    assert status_of(tournament, player) == "entered"

    again.press("Yes, withdraw")
    assert status_of(tournament, player) == "withdrawn"


def test_leaving_the_waiting_list_does_not_give_up_a_place_that_came_free_meanwhile():
    first, waiting = person(), person()
    tournament = scheduled(players=[first, person(), waiting], capacity=2)
    page = open_page(waiting, "tournaments:withdraw", tournament.pk)
    entries.withdraw(tournament, intent(first))

    assert STALE in page.press("Yes, withdraw").text
    assert status_of(tournament, waiting) == "entered"


def test_registering_holds_for_the_terms_that_were_read():
    tournament, ana = scheduled(rated=False), person()
    page = open_page(ana, "tournaments:detail", tournament.pk)
    edit(tournament, rated=True)

    again = page.press("Register")
    assert (STALE in again.text, status_of(tournament, ana)) == (True, None)

    again.press("Register")
    assert status_of(tournament, ana) == "entered"


@pytest.mark.parametrize(
    ("name", "button"), [("withdraw", "Withdraw"), ("disqualify", "Disqualify"), ("cancel", "Cancel the tournament")]
)
def test_an_organisers_act_opened_before_the_start_is_asked_again_after_it(name, button):
    tournament = scheduled(players=[person("ana"), person(), person(), person()])
    page = act_on(tournament, name, player="ana")
    starting.start(tournament, intent(tournament.organiser))

    again = page.press(button, reason="As agreed.")
    assert (again.status, STALE in again.text, tournament.acts.filter(kind=name).count()) == (409, True, 0)

    again.press(button)
    assert tournament.acts.get(kind=name).reason == "As agreed."


def test_an_extension_or_points_meant_for_one_round_or_stage_do_not_fall_on_the_next():
    stages = swiss(2, 1, round_limit=DAY), swiss(2, 1, round_limit=DAY), knockout(cut=2)
    tournament = running(*stages, players=[person("ana"), person(), person(), person()])
    extending, adjusting = act_on(tournament, "extend"), act_on(tournament, "adjust", player="ana")
    decide_round(tournament)

    assert "Another round has started" in extending.press("Extend", seconds_amount=1, reason="Slow.").text
    assert "Another stage has started" in adjusting.press("Adjust points", points=1, reason="Late.").text


def test_a_settings_page_left_open_does_not_undo_a_later_change_unasked():
    tournament = scheduled()
    page, later = manage(tournament, "settings"), tournament.starts_at + timedelta(days=1)
    edit(tournament, starts_at=later)

    assert STALE in page.press("Save", name="Renamed").text

    tournament.refresh_from_db()
    assert tournament.starts_at == later


@pytest.mark.slow
def test_sending_a_confirmation_twice_is_not_taken_for_a_stale_one():
    tournament = scheduled(players=2)

    page = manage(tournament, "settings")
    assert [STALE in page.press("Save", name="Renamed").text for _click in range(2)] == [False, False]
    page = act_on(tournament, "start")
    assert ["The tournament has started." in page.press("Start now").text for _click in range(2)] == [True, True]


def test_a_roster_is_previewed_again_if_a_line_has_come_to_mean_something_else():
    tournament = scheduled()
    preview = manage(tournament, "roster").press("Preview", lines="ana@example.org")
    person("ana", email="ana@example.org")

    again = preview.press("Import 1 player")
    assert ("nothing was imported" in again.text, tournament.entries.count()) == (True, 0)

    again.press("Import 1 player")
    assert tournament.entries.get().status == "invited"
