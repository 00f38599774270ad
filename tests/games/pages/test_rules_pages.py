from dataclasses import replace

import pytest
from msgspec import structs

from games.boards.kaeng import rulebook
from games.catalogue import OFFERINGS, rules_of
from games.rules.chance import SeededChance
from games.rules.kaeng import cards

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("game", "facts"),
    [
        ("pets", ["ศึกป่วนก๊วนต้าวเหมียว", "runs clockwise", "not affiliated", "5 copies"]),
        ("wriggle", ["CalvinNeo/OpenBoardGame", "runs clockwise", "not affiliated"]),
        ("kaeng", ["ไพ่แคง", "counter-clockwise", "never money"]),
    ],
)
def test_each_game_has_rules_with_examples_and_marked_house_rulings(client, game, facts):
    page = client.get(f"/rules/{game}/").text
    assert f"/rules/{game}/" in client.get("/rules/").text
    assert [fact for fact in facts if fact not in page] == []
    assert page.count("House ruling") > 4
    assert '<figure class="example">' in page


def test_a_new_game_has_a_page_before_anyone_writes_its_rules(client, monkeypatch):
    rules = type("Fourth", (type(rules_of("kaeng")),), {"key": "fourth"})()
    monkeypatch.setitem(OFFERINGS, "fourth", replace(OFFERINGS["kaeng"], rules=rules))
    assert "From 1 to 20; usually 5." in client.get("/rules/fourth/").text
    assert client.get("/rules/fifth/").status_code == 404


def test_the_worked_example_of_a_failed_call_is_what_the_game_pays():
    game, chance = rules_of("kaeng"), SeededChance("0" * 64)
    hands, totals, chips = zip(*rulebook.FAILED_CALL, strict=True)
    hands = tuple(tuple(hand.split()) for hand in hands)
    dealt, _ = game.start(4, game.settle(4, {"deals": 1, "ante": 10}), chance)

    ended, _ = game.apply(structs.replace(dealt, hands=hands), 0, {"type": "call"}, chance)

    assert (tuple(map(cards.total, hands)), ended.scores) == (totals, chips)


def test_each_special_hand_drawn_is_of_its_kind():
    assert [cards.special_of(hand.split()) for hand in rulebook.SPECIAL_HANDS.values()] == list(rulebook.SPECIAL_HANDS)
