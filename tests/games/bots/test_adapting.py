"""The experts learn a rival's routine from what the table has seen."""

from random import Random

import numpy as np
import pytest

from benchmarks.bot_strangers import bluffer, caller_at, undercutter
from games.arena.shown import Heading, Witnesses
from games.bots.kaeng import callers
from games.bots.kaeng.expert import expert
from games.bots.pets import carelessness
from games.bots.wriggle.belief import habits
from games.catalogue import OFFERINGS
from games.rules.chance import SeededChance
from games.rules.position import Position
from tests.games.rules.playing import SEED, KaengScene


def sight_after(game, options, rounds, rival):
    """Seat 0's first sight after so many rounds, in which it played like `normal` among three rivals."""
    table, events = Position.deal(OFFERINGS[game].rules, 4, options, SeededChance(SEED))
    witnesses, random = Witnesses(Heading("", game, options, [""] * 4, "", False)), Random(0)
    witnesses.note(events, 0)
    while (sight := witnesses.sight(table, table.to_move[0])).seat or sight.view["round"] <= rounds:
        bot = rival if sight.seat else OFFERINGS[game].bots["normal"]
        table, events = table.play(sight.seat, bot(sight, random))
        witnesses.note(events, table.turn)
    return sight


def test_undercutters_are_told_from_players_who_weigh_the_odds():
    def routine_chances(rival):
        return habits(sight_after("wriggle", {"target": 100}, 3, rival)).has_routine[1:]

    assert routine_chances(undercutter).min() > 0.9
    assert routine_chances(OFFERINGS["wriggle"].bots["normal"]).max() < 0.5


def test_bluffers_are_told_from_players_who_keep_the_better_card():
    def careless_chances(rival):
        return carelessness.chances_of(sight_after("pets", {"tokens": 5}, 4, rival))[1:]

    assert careless_chances(bluffer).mean() > 0.6
    assert careless_chances(OFFERINGS["pets"].bots["normal"]).mean() < 0.15


@pytest.mark.parametrize("limit", [6, 15])
def test_the_total_at_which_rivals_call_is_learnt(limit):
    kinds = callers.kinds_of(sight_after("kaeng", {"deals": 20}, 8, caller_at(limit)))
    is_near = np.abs(callers.LIMIT - limit) <= 2

    assert kinds[1:, is_near].sum(axis=1).mean() > 2 * callers.PRIOR[is_near].sum()


def test_rivals_who_call_on_the_odds_are_not_taken_for_bold_callers():
    kinds = callers.kinds_of(sight_after("kaeng", {"deals": 20}, 8, OFFERINGS["kaeng"].bots["normal"]))

    assert kinds[1:, callers.LIMIT >= 14].sum(axis=1).max() < 0.05


@pytest.mark.parametrize(("limit", "action"), [(20, "draw"), (4, "call")])
def test_a_low_hand_waits_for_a_rash_caller_to_pay_the_penalty(monkeypatch, limit, action):
    known = np.tile(np.equal(callers.LIMIT, limit), (2, 1)).astype(float)
    monkeypatch.setattr(callers, "kinds_of", lambda sight: known)
    scene = KaengScene("KC QC 9D 8D 7D", "AC 2D 2H 3C 4D", stock="JS").discard("KC")

    assert expert(scene.sight(), Random(1))["type"] == action
