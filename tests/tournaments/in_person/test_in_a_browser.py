"""A whole club night on phones: 14 players, half of them guests, and a fifteenth who comes late."""

import re

from playwright.sync_api import expect

from accounts.models import User
from ratings.models import Rating
from tests.harness.events import open_matches, seated_at
from tests.harness.play import Api, person
from tests.harness.servers import wait_until
from tests.tournaments.organiser.test_in_a_browser import PHONE, press, says
from tournaments.models import Tournament

MEMBERS = ["Ana", "Bình", "Chai", "Dao", "Eve", "Fah", "Zoë"]
GUESTS = ["Bà Lan", "Old Tom", "สมชาย ใจดี", "Minh Anh", "Jo", "Kit", "Noi"]
LATECOMER = "Uncle Somsak"


def fits(page):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), f"{page.url} is wider than a phone"


def tap_places(page, places):
    for row, place in zip(page.locator(".sheet-rows > li").all(), places, strict=True):
        row.get_by_label(str(place), exact=True).check()
    fits(page)
    press(page, "Send the result")


def create_and_paste_names(desk):
    desk.get_by_role("link", name="Club night").click()
    desk.get_by_label("Name", exact=True).fill("Friday cards")
    desk.locator("#stage0").get_by_label("Rounds", exact=True).fill("2")
    expect(desk.get_by_text("Time for a turn")).to_be_hidden()
    press(desk, "Create and open for entries")
    press(desk, "Paste names", "link")
    desk.get_by_label("Or paste one player a line").fill("\n".join(MEMBERS + GUESTS))
    press(desk, "Preview")
    says(desk, "A new guest.")
    fits(desk)
    press(desk, "Import 14 players")
    says(desk, "Entered: 7 · Invited: 7")
    return Tournament.objects.get(name="Friday cards")


def dispute_a_table(visit, desk, tournament):
    """Two players disagree, and the first has no connection at first."""
    match = next(one for one in open_matches(tournament) if one.seats.filter(player__kind="person").count() > 1)
    first, second = [player for player in seated_at(match) if player.kind == "person"][:2]
    places = list(range(1, match.seats.count() + 1))
    phone = visit(first, f"/tournaments/{tournament.pk}/my-table/", **PHONE)
    phone.context.set_offline(True)
    tap_places(phone, places)
    says(phone, "saved on this phone", "#unsent:visible")
    phone.close()
    phone.context.set_offline(False)
    phone = phone.context.new_page()
    phone.goto(f"/tournaments/{tournament.pk}/my-table/")
    says(phone, "Your report is in")
    assert match.reports.count() == 1

    other_phone = visit(second, f"/matches/{match.pk}/report/", **PHONE)
    tap_places(other_phone, places[::-1])
    says(other_phone, "the organiser has been asked to decide")

    desk.goto(f"/organise/{tournament.pk}/")
    fits(desk)
    desk.locator(".waits li", has_text="Reports differ").get_by_role("link", name="Enter the result").click()
    desk.locator("form", has_text=f"{first.username} reports").get_by_role("button").click()
    says(desk, "The result stands")
    says(other_phone, "The result stands")
    expect(other_phone.locator("#own-report")).to_be_hidden()
    assert list(match.seats.values_list("rank", flat=True)) == places
    phone.close()
    other_phone.close()


def agree_at_a_table(visit, tournament):
    match = next(one for one in open_matches(tournament) if one.seats.filter(player__kind="person").count() > 1)
    first, second = [player for player in seated_at(match) if player.kind == "person"][:2]
    Api(first).post(f"matches/{match.pk}/report/", {"scores": list(range(match.seats.count()))})
    phone = visit(second, f"/tournaments/{tournament.pk}/my-table/", **PHONE)
    press(phone, "I agree")
    says(phone, "The result stands")
    phone.close()


def enter_the_other_results(desk, tournament):
    for match in open_matches(tournament):
        desk.goto(f"/matches/{match.pk}/report/")
        tap_places(desk, range(1, match.seats.count() + 1))
        says(desk, "The result stands")


def test_a_night_of_fourteen_from_pasted_names_to_final_places_and_a_claim(visit):
    organiser, members = person("Host", is_organiser=True), [person(name) for name in MEMBERS]
    desk = visit(organiser, "/organise/", **PHONE)
    tournament = create_and_paste_names(desk)
    phone = visit(members[0], f"/tournaments/{tournament.pk}/my-table/", **PHONE)
    press(phone, "Accept the invitation")
    says(phone, "You are entered")
    phone.close()
    for member in members[1:]:
        Api(member).post(f"tournaments/{tournament.pk}/entries/", {})
    wall = visit(None, f"/tournaments/{tournament.pk}/projector/")
    expect(wall.locator("#entrants li")).to_have_count(14)

    desk.goto(f"/organise/{tournament.pk}/start/")
    desk.locator("main form button.primary").click()
    says(wall, "Round 1 · 4 tables are still out")
    expect(wall.locator("#timer")).to_have_text(re.compile(r"^3\d:\d\d$"))
    press(desk, "Add guests", "link")
    desk.get_by_label("Names").fill(LATECOMER)
    press(desk, "Add guests")
    says(desk, f"{LATECOMER} (guest)")
    dispute_a_table(visit, desk, tournament)
    says(wall, "3 tables are still out")
    enter_the_other_results(desk, tournament)

    says(wall, "Round 2 · 4 tables are still out")
    says(wall, LATECOMER, "#tables")
    agree_at_a_table(visit, tournament)
    enter_the_other_results(desk, tournament)
    says(wall, "Final places")
    expect(wall.locator("#standings tbody tr")).to_have_count(15)

    place = tournament.entries.get(player=User.objects.get(username__startswith="Bà_Lan")).place
    desk.goto("/organise/guests/")
    press(desk, "Bà Lan (guest)", "link")
    fits(desk)
    link, lan = desk.get_by_label("Link to claim the results").input_value(), person("lan")
    phone = visit(lan, link[link.index("/claim/") :], **PHONE)
    press(phone, "This is me: claim them")
    says(phone, "Friday cards")
    assert tournament.entries.get(player=lan).place == place
    wait_until(lambda: Rating.objects.filter(player__user=lan, matches=2).exists(), "the claimed rating")
