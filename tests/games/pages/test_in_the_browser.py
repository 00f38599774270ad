import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.utils import timezone
from playwright.sync_api import expect

from accounts.models import User
from games.setup import friendlies
from games.setup.start import Terms
from tests.harness.play import person, start

PHONE = {"width": 360, "height": 740}


def test_a_newcomer_signs_up_with_a_thai_name_and_practises_in_one_click(visit):
    page = visit(None, "/", viewport=PHONE, timezone_id="Asia/Bangkok")
    page.get_by_role("link", name="Start playing").click()
    page.get_by_label("Name", exact=True).fill("น้ำฝน")
    page.get_by_label("Password").fill("eels in a basket")
    page.get_by_role("button", name="Sign up").click()

    page.get_by_role("form", name="Pai Kaeng").get_by_role("button", name="Practise").click()

    page.wait_for_url(re.compile("/matches/"))
    expect(page.get_by_role("heading", name="Your turn")).to_be_visible()
    assert User.objects.get(username="น้ำฝน").time_zone == "Asia/Bangkok"


def test_a_double_click_on_sign_up_sends_the_form_once(visit):
    page, sent = visit(None, "/accounts/signup/"), []
    # A reply with no content leaves the page as it is, as one that has yet to come does.
    page.route("**/accounts/signup/", lambda route: sent.append(route.request.post_data) or route.fulfill(status=204))
    page.get_by_label("Name", exact=True).fill("ana")
    page.get_by_label("Password").fill("eels in a basket")
    button = page.get_by_role("button", name="Sign up")

    with page.expect_response("**/accounts/signup/"):
        button.click(no_wait_after=True)
    button.click(no_wait_after=True)
    page.get_by_label("Name", exact=True).fill("ben")
    with page.expect_response(lambda response: "ben" in response.request.post_data):
        button.click(no_wait_after=True)

    assert [re.search(r"username=(\w+)", body)[1] for body in sent] == ["ana", "ben"]


def test_the_estimate_follows_the_form(visit):
    page = visit(person(), "/play/wriggle/")
    page.get_by_label("1 hour").check()
    expect(page.locator("#estimate")).to_contain_text("about 2 hours")


@pytest.mark.parametrize(
    ("signed_in", "scheme", "paths"),
    [
        (False, "light", ["/", "/accounts/signup/", "/rules/pets/"]),
        (True, "dark", ["/", "/play/", "/play/kaeng/", "/accounts/settings/", "/rules/kaeng/"]),
    ],
)
def test_the_main_pages_fit_a_phone_and_axe_finds_nothing_serious(visit, signed_in, scheme, paths):
    ann, bo = person(), person()
    start("pets", [ann, bo], per_turn=1800)
    friendlies.open_table(bo, Terms("kaeng"), [bo, ann], timezone.now())
    page = visit(ann if signed_in else None, "/healthz", viewport=PHONE, color_scheme=scheme)
    for path in paths:
        page.goto(path)
        found = Axe().run(page).response["violations"]
        serious = [
            (rule["id"], rule["nodes"][0]["html"]) for rule in found if rule["impact"] in ("serious", "critical")
        ]
        assert serious == [], path
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path


def test_a_bad_value_in_a_folded_section_is_shown(visit):
    page = visit(person(), "/play/wriggle/")
    page.get_by_text("Set the options myself").click()
    page.get_by_label("Eels to win").fill("-1")
    page.get_by_text("Set the options myself").click()

    page.get_by_role("button", name="Open the table").click()

    expect(page.get_by_label("Eels to win")).to_be_focused()


def test_switching_game_keeps_what_is_filled_in(visit):
    page = visit(person(), "/play/wriggle/")
    page.get_by_label("Table size").select_option("8")
    page.get_by_label("1 hour").check()
    page.get_by_label("Invite by name").fill("bo, น้ำฝน")

    page.get_by_role("link", name="Pai Kaeng").click()

    page.wait_for_url(re.compile("/play/kaeng/"))
    expect(page.get_by_label("Invite by name")).to_have_value("bo, น้ำฝน")
    expect(page.get_by_label("1 hour")).to_be_checked()
    expect(page.get_by_label("Table size")).to_have_value("6")


def test_my_turns_catch_up_when_i_come_back_to_the_tab(visit):
    ann = person()
    page = visit(ann, "/turns/")

    start("pets", [ann, person()])
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    expect(page.locator("#my-turns")).to_contain_text("Power Hungry Pets")
    expect(page.locator("#waiting-turns")).to_have_text("1")
