"""House bots see what an outside bot sees, so cards that they cannot see cannot sway them."""

from random import Random

import pytest
from msgspec.structs import replace

from games.catalogue import OFFERINGS
from tests.games.bots.twins import twin_of
from tests.games.rules.playing import random_matches, sights_of


def choices(game, sight):
    offering = OFFERINGS[game]
    return [bot(sight, Random(7)) for bot in (*offering.bots.values(), offering.stand_in)]


@pytest.mark.parametrize("game", OFFERINGS)
def test_redealing_the_hidden_cards_changes_no_house_bots_choice(game):
    random, compared = Random(5), 0
    for step, sight in (pair for match in random_matches(game, 4) for pair in list(sights_of(match))[2::7][:2]):
        table = step.before
        twin = replace(table, state=table.game.redeal(table.state, step.seat, random))
        if twin.state != table.state:
            compared += 1
            twins_sight = replace(sight, view=twin.view(step.seat), legal=twin.legal(step.seat))
            assert choices(game, twins_sight) == choices(game, sight)
    assert compared >= 4


@pytest.mark.parametrize("game", ["pets", "kaeng"])
def test_a_whole_round_on_another_deal_gives_the_same_events_and_choices(game):
    compared = 0
    for match, salt in ((match, salt) for match in random_matches(game, 3) for salt in range(3)):
        if twin := twin_of(match, 1, salt):
            pairs = [
                (sight, twins_sight)
                for (step, sight), (twins_step, twins_sight) in zip(sights_of(match), sights_of(twin), strict=False)
                if step.seat == 1 and step.before.state != twins_step.before.state
                # A look through a 2 or a 3 shows a card that no view holds.
                if not any(fact["type"] in ("saw_top", "saw_hand") for fact in sight.events)
            ]
            # An earlier round's showdown may have shown the changed cards.
            assert all(replace(sight, earlier=()) == replace(twins_sight, earlier=()) for sight, twins_sight in pairs)
            if pairs:
                compared += 1
                assert choices(game, pairs[-1][0]) == choices(game, pairs[-1][1])
    assert compared >= 4
