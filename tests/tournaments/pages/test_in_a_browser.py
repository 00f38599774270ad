"""The tournament pages in Chromium, against a real server and its workers."""

from datetime import timedelta

from axe_playwright_python.sync_playwright import Axe
from django.utils import timezone
from playwright.sync_api import expect

from accounts.names import MAX_LENGTH
from games.play import rulings
from tests.accounts.visitors import PASSWORD
from tests.games.boards.test_in_a_browser import (
    BRIEF,
    FIND_VIOLATIONS,
    PHONE,
    faults_of,
    fits_its_screen,
    is_my_turn,
    take_turn,
)
from tests.harness.events import intent, knockout, open_matches, running, scheduled, swiss
from tests.harness.play import person
from tests.harness.servers import wait_until
from tests.tournaments.pages.reading import at
from tournaments.actions import acts, creating
from tournaments.policy import plans


def test_a_newcomer_signs_up_registers_and_plays_a_tournament_match_to_its_end(visit):
    tournament = scheduled(swiss(2, 1), name="Newcomers' cup", options=BRIEF["pets"], fill_to=2, fill_level="easy")
    page = visit(None, "/", **PHONE)
    faults = faults_of(page)

    page.get_by_role("link", name="Newcomers' cup").click()
    page.get_by_role("link", name="Sign up to enter").click()
    page.locator("[name=username]").fill("มะลิ")
    page.locator("[name=password1]").fill(PASSWORD)
    page.get_by_role("button", name="Sign up").click()
    page.get_by_role("button", name="Register").click()
    page.get_by_role("heading", name="You are entered").wait_for()

    # Brought near only now, so that a slow machine cannot miss it. Nobody presses Start, and nobody reloads afterwards.
    soon = plans.moved_to(plans.plan_of(tournament), timezone.now() + timedelta(seconds=3))
    creating.edit(tournament, intent(tournament.organiser), soon)
    page.reload()
    page.get_by_role("link", name="Go to the table").click()
    while is_my_turn(page):
        take_turn(page, "pets")
    page.get_by_role("link", name="To the tournament").click()

    page.get_by_role("heading", name="Final places").wait_for()
    place = tournament.entries.get(player__username="มะลิ").place
    expect(page.locator(".standings .mine .place")).to_have_text(str(place))
    assert tournament.acts.get(kind="start").by is None
    assert faults == []


def test_a_refresh_shows_the_news_and_keeps_the_bracket_where_it_was_scrolled(visit):
    tournament = running(knockout(), players=8)
    page = visit(None, at(tournament, "bracket"), **PHONE)
    page.locator(".bracket").evaluate("bracket => bracket.scrollLeft = 200")

    acts.pause(tournament, intent(tournament.organiser))
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    page.get_by_text("The organiser has paused the clocks.").wait_for()
    assert page.locator(".bracket").evaluate("bracket => bracket.scrollLeft") == 200


def serious_faults(page, theme, **rules):
    page.emulate_media(color_scheme=theme)
    violations = page.evaluate(FIND_VIOLATIONS, {"resultTypes": ["violations"], **rules})
    serious = [found for found in violations if found["impact"] in ("serious", "critical")]
    return [(page.url, found["id"], node["html"]) for found in serious for node in found["nodes"]]


def test_axe_finds_nothing_serious_in_either_theme_and_the_longest_names_fit(visit):
    me = person("W" * MAX_LENGTH)
    players = [me, *(person() for _ in range(4))]
    tournament = running(swiss(4, 1), knockout(), players=players, name="W" * 100, description="W" * 200)
    for match in open_matches(tournament):
        rulings.rule(match.pk, [1] * match.seats.count(), "Decided for the test.", None, timezone.now())
    wait_until(tournament.rounds.filter(stage=1).exists, "the knockout to begin")
    page, axe = visit(me, "/tournaments/", **PHONE), Axe().axe_script

    tabs = [at(tournament, tab) for tab in ("detail", "standings", "bracket")]
    for path in "/tournaments/", *tabs, at(tournament, "round", 1, 1), at(tournament, "entrant", me.entries.get().pk):
        page.goto(path)
        page.evaluate(axe)
        assert fits_its_screen(page), path
        assert serious_faults(page, "light") == []
        if path in (at(tournament), at(tournament, "bracket")):
            assert serious_faults(page, "dark", runOnly=["color-contrast"]) == []
