import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from accounts.names import MAX_LENGTH
from tests.harness.events import DAY, decide_round, intent, knockout, open_matches, running, scheduled, swiss
from tests.harness.play import person
from tests.harness.servers import wait_until
from tournaments.actions.entering import entries
from tournaments.models import Tournament

PHONE = {"viewport": {"width": 360, "height": 740}}
FIND_VIOLATIONS = "(options) => axe.run(options).then((results) => results.violations)"
NAMES = ["Ana", "Bình", "Chai", "Dao", "Eve", "Zoë"]


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def says(page, words, within="main"):
    expect(page.locator(within)).to_contain_text(words)


def rule(page, best_first, reason):
    """On a ruling's page, place the table in this order and preview it."""
    says(page, "1 is the winner")
    seated = sorted(page.locator(".places label").all_inner_texts(), key=best_first.index)
    for place, name in enumerate(seated, 1):
        page.get_by_label(name, exact=True).select_option(str(place))
    page.get_by_label("Why").fill(reason)
    press(page, "Preview the changes")
    says(page, "What would change")


def publish(page):
    press(page, "Publish the round")
    says(page, "The round has started.")


def create_swiss_then_knockout(page):
    press(page, "New tournament", "link")
    page.get_by_label("Name", exact=True).fill("Club night")
    page.locator("#stage0").get_by_label("Format").select_option("swiss")
    page.locator("#stage0").get_by_label("Rounds", exact=True).fill("1")
    page.get_by_label("Players at a table").fill("3")
    page.get_by_text("More about this stage").click()
    page.get_by_label("Matches at each table").fill("1")
    press(page, "Add a stage, such as a final")
    page.locator("#stage1").get_by_label("Players who qualify").fill("2")
    expect(page.locator("#stage1").get_by_label("Rounds", exact=True)).to_be_hidden()
    page.get_by_label("If this many play").fill("6")
    page.get_by_text("Seeds, ratings and reviewing rounds").click()
    page.get_by_label("Let me review each round").check()
    says(page, "2 tables of 3", "#outlook")
    press(page, "Create and open for entries")
    says(page, "Share this link")
    return Tournament.objects.get(name="Club night")


def test_an_organiser_imports_a_roster_edits_a_draft_corrects_a_result_and_finishes_the_event(visit):
    players = [person(name) for name in NAMES]
    page = visit(person(is_organiser=True), reverse("organiser:index"), **PHONE)
    tournament = create_swiss_then_knockout(page)

    press(page, "Import a roster", "link")
    sheet = "Sign-ups;\r\nName;Notes\r\n" + "".join(f" {name} ;\r\n" for name in [*NAMES, "ana"])
    page.get_by_label("A file").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": sheet.encode()})
    press(page, "Preview")
    says(page, "Line 9: “ana” is already on line 3", "#problems")
    press(page, "Import 6 players")
    says(page, "Invited: 6")
    for player in players:
        entries.enter(tournament, intent(player))

    press(page, "Overview", "link")
    press(page, "Start now", "link")
    press(page, "Start now")
    press(page, "Review the draft", "link")
    tables = page.locator(".draft .grid .card")
    anas_table = tables.filter(has_text="Ana")
    mover = anas_table.locator("bdi").filter(has_not_text="Ana").first.inner_text()
    stranger = tables.filter(has_not_text="Ana").locator("bdi").first.inner_text()
    for name in mover, stranger:
        page.get_by_role("checkbox", name=name).check()
    page.get_by_label("Why").fill("They share a house.")
    press(page, "Swap the two seats")
    expect(anas_table).to_contain_text(stranger)
    publish(page)
    decide_round(tournament, players)

    press(page, "Results", "link")
    page.get_by_role("listitem").filter(has_text="Ana").get_by_role("link", name="Correct").click()
    rule(page, [stranger, *NAMES], "The sheet was misread.")
    expect(page.locator("#effects tr").filter(has_text="Ana").first).to_contain_text("1 → 3")
    press(page, "Confirm the ruling")
    press(page, "Review the draft", "link")
    says(page, stranger, ".draft")
    finalists = tables.locator("bdi").all_inner_texts()
    publish(page)
    press(page, "Decide", "link")
    rule(page, NAMES, "Played over the board.")
    press(page, "Confirm the ruling")

    says(page, "The tournament is over")
    assert "Ana" not in finalists
    assert tournament.entries.get(place=1).player.username == min(finalists, key=NAMES.index)
    page.goto(reverse("tournaments:log", args=[tournament.pk]))
    says(page, "The sheet was misread.")


def assert_accessible(page, *, in_the_dark_too=False):
    page.evaluate(Axe().axe_script)
    for theme, rules in [("light", {}), ("dark", {"runOnly": ["color-contrast"]})][: 1 + in_the_dark_too]:
        page.emulate_media(color_scheme=theme)
        violations = page.evaluate(FIND_VIOLATIONS, {"resultTypes": ["violations"], **rules})
        assert [(found["id"], node["html"]) for found in violations for node in found["nodes"]] == [], page.url
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"], page.url


@pytest.fixture(scope="module")
def under_way(live_site):
    """A knockout in its final, with the longest of names; and a match on which that final depends."""
    players = [person("W" * MAX_LENGTH), person(), person(), person()]
    tournament = running(knockout(round_limit=DAY), players=players, name="W" * 100)
    first = open_matches(tournament)[0]
    decide_round(tournament)
    wait_until(lambda: open_matches(tournament), "the final")
    return tournament, first


def test_axe_finds_nothing_on_a_running_tournaments_pages_and_they_fit_a_phone(visit, under_way):
    tournament, first = under_way
    page = visit(tournament.organiser, reverse("organiser:index"), **PHONE)
    assert_accessible(page)

    for name in "event", "entrants", "matches":
        page.goto(reverse(f"organiser:{name}", args=[tournament.pk]))
        assert_accessible(page, in_the_dark_too=name == "event")
    page.goto(reverse("organiser:ruling", args=[first.pk]))
    rule(page, [seat.player.username for seat in first.seats.order_by("-rank")], "Misread.")
    says(page, "Later rounds")
    assert_accessible(page, in_the_dark_too=True)


def test_axe_finds_nothing_on_the_forms_and_they_fit_a_phone(visit):
    coming = scheduled()
    drafted = running(swiss(), players=3, review_rounds=True, organiser=coming.organiser)
    page = visit(coming.organiser, reverse("organiser:create"), **PHONE)

    press(page, "Create and open for entries")
    says(page, "Name: This field is required.")
    page.evaluate("document.querySelectorAll('main details').forEach((fold) => { fold.open = true; })")
    assert_accessible(page)
    page.goto(reverse("organiser:draft", args=[drafted.pk]))
    assert_accessible(page)
    page.goto(reverse("organiser:roster", args=[coming.pk]))
    page.get_by_label("Or paste").fill("Somchai <somchai@example.org>\nNobody")
    press(page, "Preview")
    says(page, "Line 2")
    assert_accessible(page)
