import pytest
from pettingzoo.test import api_test, seed_test

from games.catalogue import OFFERINGS
from games.environment import env
from games.rules.position import IllegalMove
from tests.games.rules.playing import TABLES, random_matches, sights_of

# PettingZoo's advice against dictionary observations excuses only its own card games, by name.
pytestmark = pytest.mark.filterwarnings(
    "ignore:Observation (space for each|is not a NumPy)", "ignore:Action mask numpy array is all zeros"
)


@pytest.mark.parametrize("game", OFFERINGS)
@pytest.mark.parametrize("seats", [2, 6])
def test_pettingzoos_own_tests_pass(game, seats):
    api_test(env(game, seats), num_cycles=60)
    seed_test(lambda: env(game, seats), num_cycles=60)


@pytest.mark.parametrize(("game", "seats"), TABLES)
def test_every_legal_action_has_a_number_and_features_keep_their_size_and_range(game, seats):
    encoding = OFFERINGS[game].encoding
    sights = [sight for match in random_matches(game, seats) for _, sight in sights_of(match)]
    features = [encoding.features(sight) for sight in sights[::5]]

    assert {repr(action) for sight in sights for action in sight.legal} <= set(map(repr, encoding.actions(seats)))
    assert len(set(map(len, features))) == 1
    assert -1 <= min(map(min, features)) <= max(map(max, features)) <= 1


def test_a_house_bot_can_be_the_opponent_and_the_winner_is_rewarded():
    table, rewards = env("wriggle", 3, render_mode="ansi", target=10), {}
    table.reset(seed=1)
    for agent in table.agent_iter():
        _, rewards[agent], over, *_ = table.last()
        table.step(None if over else table.house_action("normal") if agent == "player_1" else 0)

    assert rewards == {"player_0": -0.5, "player_1": 1, "player_2": -0.5}
    assert '"target": 10' in table.render()


def test_an_unknown_house_level_is_named():
    table = env("pets")
    table.reset()

    with pytest.raises(ValueError, match="no house bot 'hard'; the levels are: easy, normal, expert"):
        table.house_action("hard")


def test_an_episode_never_begins_already_over():
    table = env("kaeng", 6, deals=1, special_hands=True)
    for seed in range(30):
        table.reset(seed=seed)
        assert table.last()[0]["action_mask"].any()


@pytest.mark.parametrize("action", [1, -1, 10**6, None])
def test_a_masked_or_unknown_action_is_refused(action):
    table = env("kaeng")
    table.reset(seed=0)

    with pytest.raises(IllegalMove):
        table.step(action)
