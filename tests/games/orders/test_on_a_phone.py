"""Standing orders in Chromium at phone width: given, changed and outlived in each game."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.games.boards.scenes import move_and_wait
from tests.games.boards.test_in_a_browser import FIND_VIOLATIONS, PHONE, faults_of, fits_its_screen
from tests.games.orders.scenes import orders_at, pets_table, table
from tests.harness.play import seen_by


def serious_violations(page):
    page.evaluate(Axe().axe_script)
    violations = page.evaluate(FIND_VIOLATIONS, {"resultTypes": ["violations"]})
    return [
        (found["id"], found["nodes"][0]["html"]) for found in violations if found["impact"] in ("serious", "critical")
    ]


def test_kaeng(visit):
    match, ana, bo = table("kaeng", options={"deals": 2})
    page = visit(bo, match.get_absolute_url(), **PHONE)
    faults, in_force = faults_of(page), page.locator("#orders-in-force")

    page.get_by_role("button", name="Shed, and call when very low").click()
    expect(in_force).to_contain_text("Total 13+")
    page.reload()
    page.get_by_text("Change my orders").click()
    page.get_by_text("Choose my own numbers").click()
    page.locator('[name=shed_above][value="8"]').click()
    assert fits_its_screen(page)
    assert serious_violations(page) == []
    page.get_by_role("button", name="Give these orders").click()
    expect(in_force).to_contain_text("Total 9+")

    move_and_wait(ana, match, {"type": "draw"})
    move_and_wait(ana, match)
    expect(page.locator("#orders-played li").last).to_contain_text("Deal 1")
    move_and_wait(ana, match, {"type": "call"})
    expect(page.locator("#orders-news")).to_contain_text("ended with the round")
    expect(in_force).to_have_count(0)
    assert faults == []


def test_wriggle(visit):
    match, ana, bo = table("wriggle")
    page = visit(bo, match.get_absolute_url(), **PHONE)
    faults, in_force = faults_of(page), page.locator("#orders-in-force")
    page.locator("#count-1").click()
    page.get_by_role("button", name="Close my fist").click()

    page.get_by_role("button", name="Bold").click()
    expect(in_force).to_contain_text("Grab 6")
    page.get_by_text("Change my orders").click()
    assert fits_its_screen(page)
    page.get_by_role("button", name="Careful").click()
    expect(in_force).to_contain_text("5+ eels")

    move_and_wait(ana, match, {"type": "grab", "count": 0})  # which leaves the round to his orders alone
    expect(page.locator("#orders-news")).to_contain_text("ended with the round")
    expect(page.locator("#orders-played li").first).to_contain_text("Round 1")
    expect(page.locator("#hand.highlight")).to_be_in_viewport()

    page.get_by_text("Play by orders from now").click()
    page.get_by_role("button", name="Steady").click()
    expect(page.locator("#hand")).to_contain_text("Grab 5 pieces")
    page.get_by_role("button", name="Cancel my orders").click()
    expect(page.locator("#orders-stopped")).to_have_text("You cancelled your orders.")
    assert faults == []


def test_pets(visit):
    match, ana, bo = pets_table(0, 1, 2)
    page = visit(bo, match.get_absolute_url(), **PHONE)
    faults, in_force = faults_of(page), page.locator("#orders-in-force")
    give = page.get_by_role("button", name="At my next turn, play Crystal Ball")

    page.locator('#orders [name=guess][value="7"]').click()
    give.click()
    expect(in_force).to_contain_text("guessing 7")
    page.get_by_text("Change my orders").click()
    page.locator('#orders [name=guess][value="0"]').click()
    page.locator('[name=unless_drawn][value="10"]').click()
    assert fits_its_screen(page)
    assert serious_violations(page) == []
    give.click()
    expect(in_force).to_contain_text("But if I draw 10")

    move_and_wait(ana, match, {"type": "play", "card": 0})
    expect(page.locator("#orders-played")).to_contain_text("guessing 0")
    expect(page.locator("#orders-news")).to_contain_text("made their one move")
    expect(in_force).to_have_count(0)
    assert faults == []


def test_a_tap_meant_for_the_plan_does_not_land_on_the_move_that_takes_its_place(visit):
    match, ana, bo = table("kaeng")
    page = visit(bo, match.get_absolute_url(), **PHONE)
    page.get_by_role("button", name="Shed my high cards").scroll_into_view_if_needed()
    page.clock.install(time=0)
    page.clock.pause_at(3600)  # so that the tap comes in the instant after the turn, however slow the machine

    move_and_wait(ana, match, {"type": "draw"})
    move_and_wait(ana, match)
    draw = page.locator('#hand button[value="draw"]')
    expect(draw).to_be_in_viewport()

    def tap():
        box = draw.bounding_box()
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    sent = []
    page.on("request", lambda request: request.method == "POST" and "/matches/" in request.url and sent.append(request))
    tap()
    expect(page.locator("#orders-editor")).not_to_have_attribute("open", "")
    assert (sent, seen_by(bo, match).turn, orders_at(bo, match).latest) == ([], 3, None)

    page.clock.run_for(1000)
    tap()
    expect(page.locator("#hand-title")).to_have_text("Choose what to discard")
    assert len(sent) == 1
