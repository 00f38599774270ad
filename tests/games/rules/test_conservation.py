from random import Random

import pytest

from games.rules.kaeng import cards as kaeng_cards
from games.rules.pets import cards as pets_cards
from tests.games.rules.playing import TABLES, events_of, random_matches, tables_of


def pets_is_whole(table, state):
    places = (*state.hands, *state.played, state.pile, () if state.aside is None else (state.aside,))
    return sorted(card for place in places for card in place) == list(pets_cards.DECK)


def wriggle_is_whole(table, state):
    view = table.view(None)
    pieces = view["bag"]["eels"] + sum(view["eels"]), view["bag"]["snakes"] + view["snakes"]
    return pieces == (51, 17) and min(view["bag"].values()) >= 0


def kaeng_is_whole(table, state):
    places = (*state.hands, state.stock, *(cards for _, cards in state.discards))
    return kaeng_cards.in_order(card for place in places for card in place) == kaeng_cards.DECK and not sum(
        state.scores
    )


IS_WHOLE = {"pets": pets_is_whole, "wriggle": wriggle_is_whole, "kaeng": kaeng_is_whole}


@pytest.mark.parametrize(("game", "seats"), TABLES)
def test_no_piece_or_chip_is_made_or_lost_by_play_or_by_a_redeal(game, seats):
    random = Random(4)
    for table in (table for match in random_matches(game, seats) for table in tables_of(match)):
        assert IS_WHOLE[game](table, table.state)
        assert IS_WHOLE[game](table, table.game.redeal(table.state, random.randrange(seats), random))


@pytest.mark.parametrize("seats", range(2, 9))
def test_wriggle_scores_only_eels_that_were_drawn(seats):
    for match in random_matches("wriggle", seats):
        facts = [event.fact for event in events_of(match)]
        drawn = sum(hand["eels"] for fact in facts if fact["type"] == "revealed" for hand in fact["hands"])
        lost = sum(fact["eels"] for fact in facts if fact["type"] == "bust")
        assert sum(tables_of(match)[-1].result.scores) == drawn - lost
