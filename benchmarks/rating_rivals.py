"""Other rating systems at their defaults. Each yields, for every decided pair, the chance that it gave the winner."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations

import glicko2
import trueskill
from elote import EloCompetitor
from openskill.models import PlackettLuce

from ratings.engine.population import Playable

Matches = Sequence[Playable[str]]


def decided(ranks: Sequence[int]) -> list[tuple[int, int]]:
    return [(a, b) for a, b in permutations(range(len(ranks)), 2) if ranks[a] < ranks[b]]


def score(mine: int, theirs: int) -> float:
    return 0.5 if mine == theirs else float(mine < theirs)


def coin(matches: Matches) -> Iterator[float]:
    return (0.5 for match in matches for _ in decided(match.ranks))


def elo(matches: Matches) -> Iterator[float]:
    """Elo knows only two players, so its K of 32 is shared among a seat's opponents."""
    ratings: defaultdict[str, float] = defaultdict(lambda: 1500.0)
    for match in matches:
        table = [EloCompetitor(ratings[player]) for player in match.players]
        yield from (table[a].expected_score(table[b]) for a, b in decided(match.ranks))
        for a, b in permutations(range(len(table)), 2):
            surprise = score(match.ranks[a], match.ranks[b]) - table[a].expected_score(table[b])
            ratings[match.players[a]] += 32 / (len(table) - 1) * surprise


def glicko(matches: Matches) -> Iterator[float]:
    """Each match is a rating period. The library makes no predictions, so these use Glickman's formula."""
    players: defaultdict[str, glicko2.Player] = defaultdict(glicko2.Player)
    scale = 400 / math.log(10)
    for match in matches:
        before = [(players[name].rating, players[name].rd) for name in match.players]
        for a, b in decided(match.ranks):
            flattening = math.sqrt(1 + 3 * (before[a][1] ** 2 + before[b][1] ** 2) / (scale * math.pi) ** 2)
            yield 1 / (1 + math.exp((before[b][0] - before[a][0]) / scale / flattening))
        for seat, name in enumerate(match.players):
            others = [(*before[b], score(match.ranks[seat], rank)) for b, rank in enumerate(match.ranks) if b != seat]
            players[name].update_player(*map(list, zip(*others, strict=True)))


def open_skill(matches: Matches) -> Iterator[float]:
    model = PlackettLuce()
    ratings = defaultdict(model.rating)  # type: ignore[var-annotated]
    for match in matches:
        teams = [[ratings[player]] for player in match.players]
        yield from (model.predict_win([teams[a], teams[b]])[0] for a, b in decided(match.ranks))
        for player, (rating,) in zip(match.players, model.rate(teams, ranks=list(match.ranks)), strict=True):
            ratings[player] = rating


def true_skill(matches: Matches) -> Iterator[float]:
    model = trueskill.TrueSkill()
    ratings: defaultdict[str, trueskill.Rating] = defaultdict(model.create_rating)
    for match in matches:
        table = [ratings[player] for player in match.players]
        for a, b in decided(match.ranks):
            noise = math.sqrt(2 * model.beta**2 + table[a].sigma ** 2 + table[b].sigma ** 2)
            yield model.cdf((table[a].mu - table[b].mu) / noise)
        rated = model.rate([(rating,) for rating in table], ranks=list(match.ranks))
        for player, (rating,) in zip(match.players, rated, strict=True):
            ratings[player] = rating


RIVALS = {"Coin": coin, "Pairwise Elo": elo, "Glicko-2": glicko, "OpenSkill": open_skill, "TrueSkill": true_skill}
