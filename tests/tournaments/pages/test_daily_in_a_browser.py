from playwright.sync_api import expect

from accounts.models import User
from tests.games.boards.test_in_a_browser import PHONE, fits_its_screen, is_my_turn, take_turn


def test_a_newcomer_to_an_empty_site_signs_up_and_finishes_a_daily_deal_on_a_phone(visit):
    assert not User.objects.exists()
    page = visit(None, "/", **PHONE)
    page.get_by_role("link", name="Start playing").click()
    page.get_by_label("Name", exact=True).fill("ana")
    page.get_by_label("Password").fill("eels in a basket")
    page.get_by_role("button", name="Sign up").click()

    first_offer = page.get_by_role("button", name="Play today").first
    expect(first_offer).to_be_in_viewport()
    assert fits_its_screen(page)
    first_offer.click()
    while True:
        while is_my_turn(page):
            take_turn(page, "pets")
        assert fits_its_screen(page)
        onwards = page.locator("#next-deal, #all-deals")
        address = onwards.get_attribute("href")
        onwards.click()
        page.wait_for_url(f"**{address}")
        if address.startswith("/daily/"):
            break

    expect(page.locator("#today .copy input")).to_be_visible()
    assert "/6" in page.locator("#today .copy input").input_value()
    expect(page.locator("#streak")).to_have_text("Streak: 1 day")
    expect(page.locator("#month tr.mine")).to_contain_text("ana")
    assert fits_its_screen(page)
