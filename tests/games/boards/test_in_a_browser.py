"""The boards in Chromium, against a real server and its workers."""

import json

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.contrib.sessions.models import Session
from django.utils import timezone
from playwright.sync_api import expect

from accounts.names import MAX_LENGTH
from games import records
from games.setup import friendlies
from games.setup.start import Terms
from tests.games.boards.scenes import holding, is_over, may, people, reach
from tests.harness.play import move, person, seen_by, start

PHONE = {"viewport": {"width": 360, "height": 740}, "reduced_motion": "reduce"}
DESKTOP = {"viewport": {"width": 1280, "height": 900}, "reduced_motion": "reduce"}
BRIEF = {"pets": {"tokens": 1}, "wriggle": {"target": 5}, "kaeng": {"deals": 1}}
FIND_VIOLATIONS = "(options) => axe.run(options).then((results) => results.violations)"


def choose_pets(hand):
    for step in (".pet-hand input", ".pet-targets input", ".pet-guesses input", ".pet-depths input"):
        if (choices := hand.locator(f"{step}:visible")).count():
            choices.first.click()
    hand.locator("button:visible").first.click()


def choose_wriggle(hand):
    nothing_to_bank = "bank 0 eels" in hand.inner_text()
    hand.get_by_role("radio", name="4" if nothing_to_bank else "Withdraw").first.click()
    hand.get_by_role("button").click()


def choose_kaeng(hand):
    if hand.get_by_role("button", name="Discard").count():
        hand.get_by_role("checkbox").last.click()
    hand.get_by_role("button").last.click()


CHOOSE = {"pets": choose_pets, "wriggle": choose_wriggle, "kaeng": choose_kaeng}


def take_turn(page, game):
    turn = page.locator("#hand").get_attribute("data-key")
    CHOOSE[game](page.locator("#hand"))
    unanswered = page.locator(f'#hand.highlight[data-key="{turn}"]')
    expect(unanswered).to_have_count(0)
    if page.locator("#confirm").count():
        page.get_by_role("button", name="Yes, do it").click()
        expect(page.locator("#confirm")).to_have_count(0)
    assert not page.locator("#problem").count()


def is_my_turn(page):
    """Waits for my turn or the end."""
    page.locator("#hand.highlight, #result").wait_for()
    return not page.locator("#result").count()


def faults_of(page):
    faults = []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    return faults


def fits_its_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])
@pytest.mark.parametrize("game", CHOOSE)
def test_each_game_is_played_to_its_end_by_clicking(visit, game, screen):
    me = person()
    match = start(game, [me, *friendlies.lineup_of(["house:normal"])], options=BRIEF[game])
    page = visit(me, match.get_absolute_url(), **screen)
    faults = faults_of(page)

    while is_my_turn(page):
        assert fits_its_screen(page)
        take_turn(page, game)

    state = seen_by(me, match)
    assert state.ending == "played"
    expect(page.locator("#result .mine .medal")).to_have_text(str(state.result.ranks[0]))
    assert faults == []


def test_a_remark_reaches_an_open_board_and_leaves_its_question_open(visit):
    ana, bo = players = people(2)
    match = reach("kaeng", players, may("call"))
    hers, his = visit(ana, match.get_absolute_url(), **PHONE), visit(bo, match.get_absolute_url(), **PHONE)
    hers.locator("#hand button[value=call]").click()
    expect(hers.locator("#confirm")).to_be_visible()

    his.get_by_role("button", name="Good luck").click()

    expect(hers.locator("#remarks")).to_contain_text("Good luck")
    expect(hers.locator("#confirm")).to_be_visible()
    expect(his.locator("#talk")).to_contain_text("You can speak again in a few turns.")


def test_two_browsers_meet_at_a_table_and_see_each_others_moves_to_the_end(visit):
    ana, bo = people(2)
    match = friendlies.open_table(ana, Terms("kaeng", BRIEF["kaeng"]), [ana, None], timezone.now())
    hers, his = visit(ana, match.get_absolute_url(), **PHONE), visit(bo, match.get_absolute_url(), **DESKTOP)

    his.get_by_role("button", name="Take a seat").click()
    for in_sight_after_the_draw_then_the_discard in ("#hand-title", "#story-title"):
        take_turn(hers, "kaeng")
        expect(hers.locator(in_sight_after_the_draw_then_the_discard)).to_be_in_viewport()

    expect(his.locator("#announcer")).to_contain_text(f"{ana.username} discarded")
    expect(his).to_have_title("Your turn · Pai Kaeng · Slowplay")
    take_turn(his, "kaeng")
    expect(hers.locator("#story")).to_contain_text(f"{bo.username} called “Kaeng!”")
    expect(hers.locator("#result")).to_be_visible()

    hers.get_by_role("button", name="Rematch").click()
    his.get_by_role("button", name="Accept the rematch").click()
    expect(hers.locator("#felt")).to_be_visible()
    assert hers.url == his.url


@pytest.mark.parametrize(("game", "seats"), [("pets", 4), ("wriggle", 4), ("kaeng", 4), ("kaeng", 6), ("wriggle", 8)])
def test_the_choice_the_story_and_the_table_share_a_small_phones_first_screen(visit, game, seats):
    players = people(seats)
    match = reach(game, players, lambda table: table.turn > 4 and 0 in table.to_move)
    page = visit(players[0], match.get_absolute_url(), viewport={"width": 360, "height": 640})

    expect(page.locator("#hand")).to_be_in_viewport(ratio=0.99)
    hand_top = page.locator("#hand").bounding_box()["y"]
    for part in (page.locator("[data-news]").last, page.locator(".centre"), page.locator(".seat").last):
        expect(part).to_be_in_viewport(ratio=0.99)
        assert part.bounding_box()["y"] + part.bounding_box()["height"] <= hand_top
    expect(page.locator(".countdown")).to_have_text("in 24 hours")


def test_a_rivals_move_keeps_my_focus_and_my_half_made_choice(visit):
    ana, bo, cy = players = people(3)
    match = start("wriggle", players)
    page = visit(ana, match.get_absolute_url(), **PHONE)
    page.locator("#count-3").click()

    move(bo, match)

    expect(page.get_by_role("group", name=bo.username, exact=True)).to_contain_text("Has chosen")
    expect(page.locator("#count-3")).to_be_checked()
    expect(page.locator("#count-3")).to_be_focused()

    page.keyboard.press("Enter")
    move(cy, match)
    expect(page.locator('#hand.highlight[data-key="2"]')).to_be_focused()
    expect(page.locator("#count-3")).not_to_be_checked()


def test_a_card_a_target_and_a_guess_are_chosen_by_keyboard(visit):
    ana, _bo, cy = players = people(3)
    match = reach("pets", players, lambda table: table.turn == 1 and holding(1, 4)(table))
    page = visit(ana, match.get_absolute_url(), **DESKTOP)

    page.locator("#hand").focus()
    for key in ("Tab", "Space", "Tab", "ArrowRight", "Tab", "ArrowRight", "Tab", "Enter"):
        page.keyboard.press(key)

    expect(page.locator("#story")).to_contain_text(f"guessed that {cy.username} held 2 Mouse Trap")


def test_one_tap_takes_all_cards_of_a_rank_and_drops_any_other(visit):
    ana, _bo = players = people(2)
    match = reach("kaeng", players, lambda table: may("discard")(table) and len(table.legal(0)) == 7)
    pair = next(action["cards"] for action in seen_by(ana, match).legal if len(action["cards"]) == 2)
    page = visit(ana, match.get_absolute_url(), **PHONE)

    page.locator(f'#hand input[data-set]:not([value^="{pair[0][0]}"])').first.click()
    page.locator(f"#card-{pair[0]}").click()
    page.get_by_role("button", name="Discard").dblclick()

    expect(page.locator("#status-title")).to_contain_text("Waiting for")
    assert seen_by(ana, match).view["discards"][-1]["cards"] == pair


def test_a_match_is_played_to_its_end_without_javascript(visit):
    me = person()
    match = start("pets", [me, *friendlies.lineup_of(["house:easy"])], options=BRIEF["pets"])
    page = visit(me, match.get_absolute_url(), java_script_enabled=False, **PHONE)

    while not page.locator("#result").count():
        if page.locator("#hand.highlight").count():
            with page.expect_navigation():
                choose_pets(page.locator("#hand"))
        else:
            with page.expect_navigation():
                page.get_by_role("link", name="Look for new moves").click()

    assert seen_by(me, match).ending == "played"


def about_to_grab(visit):
    ana, _bo = players = people(2)
    match = start("wriggle", players)
    page = visit(ana, match.get_absolute_url(), **PHONE)
    page.locator("#count-2").click()
    return page, players, match


def test_a_move_made_offline_is_sent_on_reconnecting(visit):
    page, (_ana, bo), match = about_to_grab(visit)

    page.context.set_offline(True)
    page.get_by_role("button", name="Close my fist").click()
    expect(page.get_by_text("Your move was not sent, or")).to_be_in_viewport()
    page.context.set_offline(False)

    expect(page.locator("#hand")).to_contain_text("Grab 2 pieces")
    expect(page.locator("#connection > :visible")).to_have_count(0)
    move(bo, match)
    expect(page.locator('#hand[data-key="2"]')).to_be_visible()


def test_a_move_is_sent_again_after_a_502_and_a_lost_reply_and_counts_once(visit):
    page, (ana, _bo), match = about_to_grab(visit)

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    mishaps = [lose_the_reply, lambda route: route.fulfill(status=502, body="Bad gateway")]
    page.route(
        page.url,
        lambda route: mishaps.pop()(route) if mishaps and route.request.method == "POST" else route.continue_(),
    )
    page.get_by_role("button", name="Close my fist").click()

    expect(page.locator("#hand")).to_contain_text("Grab 2 pieces")
    expect(page.locator("#connection > :visible, #problem")).to_have_count(0)
    assert mishaps == []
    assert seen_by(ana, match).view["chosen"] == 2


def test_a_board_that_cannot_be_reached_says_so_and_catches_up(visit):
    page, (_ana, bo), match = about_to_grab(visit)

    page.context.set_offline(True)
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.locator("#offline")).to_be_visible()
    move(bo, match)
    page.context.set_offline(False)

    expect(page.locator("#felt")).to_contain_text("Has chosen")
    expect(page.locator("#offline")).to_be_hidden()


def test_an_ended_session_keeps_my_board_and_my_move_until_i_sign_in_again(visit):
    page, (ana, bo), match = about_to_grab(visit)
    Session.objects.all().delete()

    move(bo, match)
    expect(page.locator("#signed-out")).to_be_visible()
    page.get_by_role("button", name="Close my fist").click()
    expect(page.get_by_text("Your move was not sent, because")).to_be_visible()
    assert "Watching" not in page.locator("#match").inner_text()

    page.context.clear_cookies()  # as signing in from another tab does, this replaces the CSRF token too
    page.context.add_cookies(visit(ana, "/healthz").context.cookies())
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.locator("#story")).to_contain_text("reached for 2 pieces")


def test_quick_taps_on_the_replay_add_up_while_replies_are_on_their_way(visit):
    match = reach("kaeng", people(2), lambda table: is_over(table) and table.turn > 6, BRIEF["kaeng"])
    page, held = visit(None, f"{match.get_absolute_url()}replay/", **PHONE), []
    page.route("**/replay/?*", lambda route: held.append(route))

    for name in ("Next turn", "Next turn", "Next turn", "Next turn", "Previous turn"):
        page.get_by_role("link", name=name).click(force=True)
    expect(page.locator("#status-title")).to_contain_text("Turn 0 of")
    page.unroute("**/replay/?*")

    expect(page.locator("#status-title")).to_contain_text("Turn 3 of")


def test_the_replay_steps_by_key_and_offers_a_record_that_verifies(visit):
    match = reach("pets", people(3), is_over, BRIEF["pets"])
    page = visit(None, f"{match.get_absolute_url()}replay/", **DESKTOP)

    page.keyboard.press("ArrowRight")
    expect(page.locator("#status-title")).to_contain_text("Turn 1 of")
    page.get_by_role("link", name="Last turn").click()
    expect(page.locator("#story")).to_contain_text("The match is over.")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the record").click()

    assert records.verify(json.loads(download.value.path().read_text())) == seen_by(None, match).result


@pytest.mark.parametrize("scene", ["pets", "wriggle", "kaeng", "lobby", "result", "replay"])
def test_axe_finds_nothing_serious_in_either_theme_and_the_longest_name_fits(visit, scene):
    ana, bo, _cy = players = [*people(2), person(scene.ljust(MAX_LENGTH, "W"))]
    if scene in CHOOSE:
        match = reach(scene, players, lambda table: table.view(0)["round"] == 2 and 0 in table.to_move)
    elif scene == "lobby":
        match = friendlies.open_table(ana, Terms("pets"), [ana, bo, None], timezone.now())
    else:
        match = reach("kaeng", players, is_over, BRIEF["kaeng"])
    page = visit(ana, match.get_absolute_url() + ("replay/?step=2" if scene == "replay" else ""), **PHONE)

    page.evaluate(Axe().axe_script)

    for theme, rules in (("light", {}), ("dark", {"runOnly": ["color-contrast"]})):
        page.emulate_media(color_scheme=theme)
        violations = page.evaluate(FIND_VIOLATIONS, {"resultTypes": ["violations"], **rules})
        serious = [found for found in violations if found["impact"] in ("serious", "critical")]
        assert [(found["id"], node["html"]) for found in serious for node in found["nodes"]] == []
    assert fits_its_screen(page)
