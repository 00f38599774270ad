from copy import deepcopy
from random import Random

import pytest
from msgspec.structs import replace

from games.arena.contests import Contest
from games.arena.matches import play
from games.arena.tally import tally
from games.bots.sight import Sight
from games.catalogue import LEVELS, OFFERINGS
from games.rules.chance import SeededChance
from games.rules.position import Position
from tests.games.rules.playing import SEED, TABLES, KaengScene, PetsScene, WriggleScene, random_matches, sights_of

thinkers = pytest.mark.parametrize("level", ["normal", "expert"])


def choice(level, scene):
    return OFFERINGS[scene.table.game.key].bots[level](scene.sight(), Random(1))


def share(game, *bots, matches):
    contest = Contest(game, bots, matches)
    return tally(contest, [play(contest, number) for number in range(matches)])[0].share.mean


@pytest.mark.parametrize("game", OFFERINGS)
def test_every_game_has_every_level(game):
    assert tuple(OFFERINGS[game].bots) == LEVELS


@pytest.mark.slow
@pytest.mark.parametrize(("game", "seats"), TABLES)
def test_bots_choose_legally_after_any_play_and_leave_their_sight_alone(game, seats):
    offering, random = OFFERINGS[game], Random(6)
    sights = [sight for match in random_matches(game, seats) for _, sight in sights_of(match)]
    for sight in sights:
        assert offering.bots["easy"](sight, random) in sight.legal
        assert offering.bots["normal"](sight, random) in sight.legal
        assert offering.stand_in(replace(sight, events=()), random) in sight.legal
    for sight in random.sample(sights, min(20, len(sights))):
        before = deepcopy(sight)
        assert offering.bots["expert"](sight, random, playouts=120) in sight.legal
        assert sight == before


def test_the_kaeng_expert_can_discard_after_the_last_card_of_the_stock():
    sight = KaengScene("KC QC 9D 8D 7D", "AC 2D 3H 4C 5D", stock="JS").move(type="draw").sight()
    sight = replace(sight, view=sight.view | {"stock": 0})

    assert OFFERINGS["kaeng"].bots["expert"](sight, Random(1)) in sight.legal


@pytest.mark.parametrize(("game", "seats"), TABLES)
def test_a_table_of_stand_ins_plays_to_a_real_result(game, seats):
    offering, random = OFFERINGS[game], Random(8)
    table, _ = Position.deal(offering.rules, seats, {}, SeededChance(SEED))
    while table.to_move:
        seat = table.to_move[0]
        table, _ = table.play(
            seat, offering.stand_in(Sight(seat, seats, {}, table.view(seat), table.legal(seat)), random)
        )

    assert max(table.result.scores) > 0
    assert table.turn < 400


@pytest.mark.parametrize(
    ("game", "rival", "matches", "least"),
    [("pets", "easy", 200, 0.73), ("wriggle", "random", 100, 0.95), ("kaeng", "random", 100, 0.95)],
)
def test_normal_beats_random_play(game, rival, matches, least):
    assert share(game, "normal", rival, matches=matches) >= least


@pytest.mark.parametrize("level", LEVELS)
def test_no_level_lays_its_own_king(level):
    scene = PetsScene((5, 10), 2)

    assert choice(level, scene) == {"type": "play", "card": 5, "target": 1}


@thinkers
def test_a_card_that_was_shown_is_remembered_and_guessed(level):
    scene = PetsScene((8, 9), 0, pile=(2, 4, 1)).play(8, target=1).play(2).move(type="place", depth=1)

    assert choice(level, scene) == {"type": "play", "card": 1, "target": 1, "guess": 9}


def test_the_expert_infers_the_king_from_a_won_duel():
    scene = PetsScene((3, 10), 9, 1, pile=(1,)).play(3, target=1)

    assert choice("expert", scene) == {"type": "play", "card": 1, "target": 0, "guess": 10}


@thinkers
def test_a_winning_catch_is_banked(level):
    assert choice(level, WriggleScene(2, scores=(15, 0), eels=(9, 1), snakes=5))["count"] == 0


@thinkers
def test_a_losing_catch_is_not_banked(level):
    scene = WriggleScene(2, scores=(10, 20), eels=(9, 0), snakes=5, withdrew_in=(None, 0))

    assert choice(level, scene)["count"] > 0


@thinkers
def test_a_very_low_hand_calls_and_a_high_one_does_not(level):
    def after(hand):
        return choice(level, KaengScene("KC QC 9D 8D 7D", hand, stock="JS", deals=1).discard("KC"))["type"]

    assert (after("AC AD 2C 3H 4D"), after("QD JD 9C 8C 7C")) == ("call", "draw")


def test_the_expert_does_not_risk_a_call_when_the_match_is_won_without_it():
    """On the last deal it leads by less than a failed call costs, and by more than a lost ante."""
    scene = KaengScene("KC QC 9D 8D 7D", "AC 2D 3H 4C 5D", stock="JS", deals=1).discard("KC")

    assert choice("expert", scene.arrange(scores=(-120, 120)))["type"] == "draw"
    assert choice("expert", scene.arrange(scores=(0, 0)))["type"] == "call"


def test_normal_wriggle_bots_do_not_all_go_bust_together():
    contest = Contest("wriggle", ("normal",) * 4, 40)

    assert tally(contest, [play(contest, number) for number in range(40)])[0].score.mean > 12
