from collections import Counter, defaultdict
from datetime import timedelta
from itertools import permutations
from random import Random

import pytest

from benchmarks.rating_worlds import FIRST_DAY, simulated_matches, true_strengths
from ratings.engine.calibration import Calibration
from ratings.engine.chances import chance_ahead, sample_ranks
from ratings.engine.population import Played, Population
from ratings.engine.tally import COIN_LOSS, Accuracy, Tally


def run(matches):
    population = Population()
    return population, list(population.play(matches))


def accuracy_of(matches, outcomes):
    accuracy = Accuracy()
    for match, outcome in zip(matches, outcomes, strict=True):
        accuracy.add_match(match.ranks, outcome.effects)
    return accuracy


@pytest.fixture(scope="module")
def history():
    """Tables of 2 to 8, with some neighbouring places tied, and of several lengths."""
    random = Random(5)
    return [
        match._replace(ranks=[rank - (random.random() < 0.15) for rank in match.ranks])
        for match in simulated_matches(500, players=60, spread=300, lengths=[0.2, 1, 1, 4], seed=2)
    ]


@pytest.fixture(scope="module")
def rated(history):
    return run(history)


def test_a_sole_winner_never_loses_points_and_a_sole_last_never_gains(history, rated):
    for match, outcome in zip(history, rated[1], strict=True):
        for rank, effect in zip(match.ranks, outcome.effects, strict=True):
            if match.ranks.count(rank) == 1 and rank == min(match.ranks):
                assert effect.after > effect.before
            if match.ranks.count(rank) == 1 and rank == max(match.ranks):
                assert effect.after < effect.before


def test_the_points_against_each_opponent_add_up_to_the_change(rated):
    for outcome in rated[1]:
        for seat, effect in enumerate(outcome.effects):
            assert sum(effect.points) == pytest.approx(effect.after - effect.before, abs=1e-9)
            for other, chance in enumerate(effect.expected):
                assert chance + outcome.effects[other].expected[seat] == pytest.approx(1)


def test_a_rating_moves_only_by_lines_that_its_player_can_read(history, rated):
    population, outcomes = rated
    ratings = defaultdict(lambda: 1500.0)
    for match, outcome in zip(history, outcomes, strict=True):
        for player, effect in [*zip(match.players, outcome.effects, strict=True), *outcome.recalibration.items()]:
            assert effect.before == ratings[player]
            ratings[player] = effect.after

    assert any(outcome.recalibration for outcome in outcomes)
    assert ratings == {player: now.rating for player, now in population.ratings(FIRST_DAY).items()}


def test_seat_order_changes_nothing_not_even_the_rounding(history, rated):
    random = Random(6)

    def shuffled(match):
        seats = random.sample(list(zip(match.players, match.ranks, strict=True)), len(match.ranks))
        return Played(*zip(*seats, strict=True), match.played_at, match.length)

    assert run(map(shuffled, history))[0].skills == rated[0].skills


def test_one_match_at_a_time_through_storage_gives_exactly_what_a_rebuild_gives(history, rated):
    population, outcomes = Population(), []
    for match in history:
        population = Population(Calibration.from_bytes(population.calibration.to_bytes()), population.skills)
        outcomes += population.play([match])

    assert outcomes == rated[1]
    assert population.skills == rated[0].skills


def test_a_prediction_owes_nothing_to_its_own_result_or_to_later_ones(history, rated):
    reversed_ranks = [match._replace(ranks=[9 - rank for rank in match.ranks]) for match in history[200:]]

    _, outcomes = run(history[:200] + reversed_ranks)

    for ours, theirs in zip(outcomes[200].effects, rated[1][200].effects, strict=True):
        assert ours.expected == pytest.approx(theirs.expected, abs=1e-12)
    assert outcomes[:200] == rated[1][:200]


def test_idleness_widens_the_deviation_up_to_a_newcomers_and_costs_no_points(history, rated):
    population, end = rated[0], history[-1].played_at
    now, later, never = (population.ratings(end + timedelta(days=days))["p0"] for days in (0, 400, 400_000))

    assert now.rating == later.rating == never.rating
    assert now.deviation < later.deviation < never.deviation == population.calibration.published.spread
    assert (now.provisional, later.provisional) == (False, True)


def test_a_rating_is_provisional_until_its_tenth_match():
    draws = [Played("ab", [1, 1], FIRST_DAY)] * 10

    assert run(draws[:9])[0].ratings(FIRST_DAY)["a"].provisional
    assert not run(draws)[0].ratings(FIRST_DAY)["a"].provisional


@pytest.mark.slow
def test_it_learns_that_a_game_is_all_luck_and_then_does_about_as_well_as_a_coin():
    matches = list(simulated_matches(1500, players=80, spread=0))
    population, outcomes = run(matches)

    assert population.calibration.published.luck > 0.98
    assert accuracy_of(matches, outcomes).log_loss < COIN_LOSS + 0.0015


@pytest.mark.slow
def test_it_learns_that_a_game_is_skilful_and_its_chances_come_true():
    matches = list(simulated_matches(1500, players=80, spread=250))
    population, outcomes = run(matches)

    assert 160 <= population.calibration.published.spread <= 400
    assert accuracy_of(matches, outcomes).calibration_error < 0.02


@pytest.mark.slow
def test_the_true_strength_lies_within_the_deviation_about_two_times_in_three():
    matches = list(simulated_matches(1500, players=400, spread=120, seed=4))
    ratings = run(matches)[0].ratings(matches[-1].played_at)

    truths = enumerate(true_strengths(400, 120, Random(4)))
    within = [abs(ratings[f"p{n}"].rating - truth) < ratings[f"p{n}"].deviation for n, truth in truths]

    assert 0.58 < sum(within) / len(within) < 0.76


def test_a_small_club_with_even_results_is_not_told_that_its_ratings_are_certain():
    misses = []
    for seed in range(12):
        matches = list(simulated_matches(100, players=8, spread=40, sizes=[2], seed=seed))
        ratings, truths = run(matches)[0].ratings(matches[-1].played_at), true_strengths(8, 40, Random(seed))
        offset = 1500 - sum(truths) / 8  # results say nothing about the club's level as a whole
        misses += [abs(ratings[f"p{n}"].rating - truths[n] - offset) / ratings[f"p{n}"].deviation for n in range(8)]

    assert max(misses) < 3
    assert sum(miss < 1 for miss in misses) / len(misses) > 0.6


@pytest.mark.slow
@pytest.mark.parametrize("size", [2, 3, 5, 8])
def test_it_predicts_better_than_pairwise_elo(size):
    matches = list(simulated_matches(1200, players=100, spread=200, sizes=[size], seed=size))
    ratings, elo = defaultdict(float), Accuracy()
    for players, ranks, *_ in matches:
        before = [ratings[player] for player in players]
        for a, b in permutations(range(size), 2):
            chance = chance_ahead(before[a] - before[b])
            ratings[players[a]] += 32 / (size - 1) * ((ranks[a] < ranks[b]) - chance)
            if ranks[a] < ranks[b]:
                elo.add(chance)

    assert accuracy_of(matches, run(matches)[1]).log_loss < elo.log_loss


def test_a_favoured_seat_is_found_and_measured():
    random, tally = Random(2), Tally()
    matches = [Played(random.sample(range(300), 2), sample_ranks([1600, 1500], random), FIRST_DAY) for _ in range(2000)]
    for match, outcome in zip(matches, run(matches)[1], strict=True):
        tally.add_seats(match.ranks, outcome.effects)

    first, second = tally.seats[2]
    assert abs(first.advantage - 100) < first.margin < 20
    assert second.advantage == pytest.approx(-first.advantage)


def test_sampled_tables_give_ten_to_one_for_four_hundred_points():
    random = Random(3)
    orders = Counter(tuple(sample_ranks([1900, 1500, 1700], random)) for _ in range(10_000))

    assert {tuple(sorted(order)) for order in orders} == {(1, 2, 3)}
    assert sum(count for order, count in orders.items() if order[0] < order[1]) == pytest.approx(9091, abs=100)


@pytest.mark.parametrize(("players", "ranks"), [("a", [1]), ("aa", [1, 2]), ("ab", [1])])
def test_an_impossible_match_is_refused(players, ranks):
    with pytest.raises(ValueError, match="two or more different players"):
        run([Played(players, ranks, FIRST_DAY)])
