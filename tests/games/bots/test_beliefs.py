"""The experts' imagined worlds must be possible ones, and their lean simulators must agree with the rules."""

from collections import Counter

import numpy as np
import pytest
from msgspec.structs import replace

from games.bots.kaeng import belief as kaeng_belief
from games.bots.kaeng.hands import hands, rank_of
from games.bots.kaeng.playouts import Playouts as KaengPlayouts
from games.bots.kaeng.playouts import pots_won
from games.bots.kaeng.turns import turns_in
from games.bots.pets import belief as pets_belief
from games.bots.pets import carelessness
from games.bots.pets.playouts import BITS, NOBODY, NUMBER
from games.bots.pets.playouts import Playouts as PetsPlayouts
from games.bots.wriggle import belief as wriggle_belief
from games.bots.wriggle.playouts import Playouts as WrigglePlayouts
from games.rules.pets.knowledge import unseen
from tests.games.rules.playing import KaengScene, WriggleScene, random_matches, sights_of


def positions(game, seats, count=6):
    return [pair for match in random_matches(game, seats, count) for pair in sights_of(match)]


def fact_of(step, kind):
    return next((event.fact for event in step.events if event.fact["type"] == kind), None)


@pytest.fixture
def dice():
    return np.random.default_rng(0)


@pytest.mark.slow
@pytest.mark.parametrize("seats", [2, 4, 6])
def test_the_pets_belief_never_rules_out_the_truth(seats):
    for step, sight in positions("pets", seats, 30):
        belief, state = pets_belief.Belief(sight, np.zeros(seats)), step.before.state
        assert all(fit[state.card_of(seat)] > 0 for seat, fit in belief.hands.items() if seat != sight.seat)
        assert all(fit[card] > 0 for fit, card in zip(belief.pile, state.pile, strict=True))
        assert belief.aside[state.aside] > 0


@pytest.mark.parametrize("seats", [2, 4])
def test_no_play_in_pets_rules_out_either_style_of_player(seats):
    for _, sight in positions("pets", seats)[::7]:
        chances = np.delete(carelessness.chances_of(sight), sight.seat)
        assert ((chances > 0) & (chances <= 1)).all()


def test_imagined_pets_rounds_hold_exactly_the_unseen_cards(dice):
    for _, sight in positions("pets", 3):
        view = sight.view
        hidden = [seat for seat in range(3) if seat != sight.seat and not view["out"][seat]]
        expected = Counter(dict(enumerate(unseen(view)))) + Counter([] if view["peek"] is None else [view["peek"]])
        for world in pets_belief.imagine(sight, pets_belief.Belief(sight, np.zeros(3)), 4, dice):
            assert Counter([*world[hidden], *world[3:]]) == expected


@pytest.mark.parametrize("seats", [2, 5])
def test_the_lean_pets_simulator_plays_a_card_as_the_rules_do(seats, dice):
    for step, sight in positions("pets", seats, 30):
        before, after, action = step.before.state, step.after.state, step.action
        if action["type"] != "play" or action["card"] in (6, 7):
            continue
        held = [sum(hand) - (seat == step.seat) * action["card"] for seat, hand in enumerate(before.hands)]
        lean = PetsPlayouts(sight, np.array([[*held, *before.pile, before.aside]]), 1, dice)
        lean.play(*(np.array([action.get(field, NOBODY)]) for field in ("card", "target", "guess")))
        alive = np.flatnonzero(BITS[lean.alive[0]]).tolist()
        if ended := fact_of(step, "round_ended"):
            assert step.seat not in alive or np.flatnonzero(lean.winners()[0]).tolist() == sorted(ended["winners"])
        else:
            assert alive == after.still_in(0)
            assert all(lean.layout[0, seat] & NUMBER in after.hands[seat] for seat in alive)


def test_a_low_discard_makes_a_low_hand_likely():
    def expected_total(discard):
        sight = KaengScene("KC 5C 5D 3H 2S", "AC 2C 9D 8H 7S", stock="7D").discard(discard).sight()
        possible, chances = kaeng_belief.hand_chances(turns_in(sight.events, 2), 0, np.full(13, 3))
        return np.average(hands().total[possible], weights=chances)

    assert expected_total("7D") < expected_total("KC") - 2


@pytest.mark.parametrize("seats", [2, 5])
def test_the_kaeng_belief_never_rules_out_the_truth(seats):
    for step, sight in positions("kaeng", seats)[::9]:
        rival = (sight.seat - 1) % seats
        possible, chances = kaeng_belief.hand_chances(turns_in(sight.events, seats), rival, np.full(13, 4))
        assert chances[possible == hands().number_of(step.before.state.hands[rival])] > 0


@pytest.mark.parametrize("seats", [2, 4, 6])
def test_the_lean_kaeng_simulator_settles_a_call_as_the_rules_do(seats):
    calls = [(step, sight) for step, sight in positions("kaeng", seats) if step.action["type"] == "call"]
    for step, sight in calls:
        state = step.before.state
        held = np.array([[hands().number_of(hand)] for hand in state.hands])
        stock = np.array([list(map(rank_of, state.stock))])
        lean = KaengPlayouts(sight, held, stock, np.ones((seats, 1)), np.zeros((seats, 1)))
        lean.open_with([step.action])
        changes = pots_won(lean.totals, lean.caller)[:, 0] * state.pot - state.ante
        assert changes == pytest.approx(fact_of(step, "round_ended")["changes"], abs=1.9)  # the odd chips
    assert len(calls) > 5


def test_the_lean_wriggle_simulator_busts_as_often_as_the_bag_says(dice):
    view = WriggleScene(2, {"target": 5}, snakes=5, scores=(0, 50), eels=(9, 0)).view(0)
    lean = WrigglePlayouts(view, 4000, 4000, dice)

    lean.grab(np.repeat([[2], [1]], 4000, axis=1))

    outbreaks = np.setdiff1d(np.arange(4000), lean.row)
    assert len(outbreaks) / 4000 == pytest.approx(1 - 42 / 54 * 41 / 53 * 40 / 52, abs=0.03)
    assert (set(lean.final[0, outbreaks]), set(lean.final[1, outbreaks])) == ({0}, {50, 51})


def test_a_rival_who_keeps_grabbing_the_most_is_expected_to_do_so_again():
    def chance_of_six(last):
        scene = WriggleScene(2).grab(1, 6, bag="e eessss").grab(1, last, bag="e" * 7)
        return wriggle_belief.habits(scene.sight()).plain[1, 6]

    assert chance_of_six(6) > 0.5 > chance_of_six(2)


def test_a_rivals_habit_in_earlier_rounds_is_remembered():
    sight = WriggleScene(2).sight()
    hands = [{"seat": seat, "count": count, "eels": count, "snakes": 0} for seat, count in enumerate((6, 2))]
    openings = [{"type": "revealed", "grab": 1, "hands": hands, "snakes": 0, "limit": 6}] * 4

    fresh, warned = (wriggle_belief.habits(replace(sight, earlier=events)).plain[1, 2] for events in ([], openings))

    assert fresh < 0.1 < 0.6 < warned
