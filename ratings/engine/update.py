"""A match's effect on the ratings: a Glicko step over every pair at the table, under every setting at once.

Arrays run by match, then by player or pair, then by column. Many matches share each numpy call, which is what makes a
rebuild fast, and no sum crosses matches, so a match gets the same numbers in any batch.
"""

import math
import struct
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ratings.engine.calibration import (
    COLUMNS,
    DAYS_A_YEAR,
    EVIDENCE_ROWS,
    LASTING_SHARES,
    LOSS,
    NEWCOMER_VARIANCE,
    POWER_PRECISION,
    POWER_PULL,
    PRECISION,
    PULL,
    START,
    YEARLY_VARIANCE,
    Calibration,
    Floats,
    Setting,
)

YEARS_A_MATCH = 0.001  # playing changes skill too, so a bot that plays all day is never thought fully known
MATCHES_TO_HALVE_HANDICAP = 5
FLATTENING = math.pi / 8  # the usual approximation of a logistic averaged over a normal
SHARES = np.array(LASTING_SHARES)[:, None, None]
ONE_COLUMN = struct.Struct(f"<d{8 * (len(COLUMNS) - 1)}xd")  # a mean and, a row further on, its variance


class Skill(NamedTuple):
    """What is believed about one player, under every setting."""

    belief: bytes  # the means, then the variances, in log-odds
    matches: int
    last_day: float

    def published(self, setting: Setting) -> tuple[float, float]:
        """The rating, and its deviation just after the last match."""
        (mean, variance), scale = ONE_COLUMN.unpack_from(self.belief, 8 * setting.column), setting.scale
        return START + scale * mean, scale * math.sqrt(variance)


NEWCOMER = Skill(np.array([np.zeros(len(COLUMNS)), NEWCOMER_VARIANCE], "<f8").tobytes(), matches=0, last_day=0.0)


class RatedMatch(NamedTuple):
    skills: Sequence[Skill]
    ranks: Sequence[int]  # lower is better, and equal is a tie
    day: float
    length: float = 1.0  # as a multiple of the game's usual match


class Effect(NamedTuple):
    """One line of a player's history. The lists run over the table's seats, and are empty for a recalibration."""

    before: float
    after: float
    deviation: float
    expected: Sequence[float] = ()  # the chance, given before the match, of finishing ahead; a half for one's own seat
    points: Sequence[float] = ()  # the part of the change that is due to that seat


class Update(NamedTuple):
    skills: list[Skill]  # by seat
    effects: list[Effect]  # by seat
    evidence: Floats


class Pairs(NamedTuple):
    first: NDArray[np.intp]
    second: NDArray[np.intp]
    sides: Floats  # by player and pair: 1 for its first, -1 for its second, else 0
    weight: float  # a table's pairs share one deal, so each says less than a match of its own would


@lru_cache(maxsize=16)
def pairs_at(size: int) -> Pairs:
    first, second = np.triu_indices(size, 1)
    return Pairs(first, second, np.eye(size)[:, first] - np.eye(size)[:, second], 3 / (size + 1))


class Step(NamedTuple):
    """The arithmetic of one update, with each table's players listed best first."""

    mean: Floats
    variance: Floats
    learned: Floats  # by match and player: the new means, then the new variances
    chances: Floats  # by match, lasting share, pair and column
    surprise: Floats
    evidence: Floats


def update(calibration: Calibration, tables: Sequence[RatedMatch]) -> list[Update]:
    """Learn from tables of one size that have no player in common."""
    size = len(tables[0].ranks)
    # This order does not depend on seats or names, so they cannot change even the rounding.
    listed = [sorted(zip(table.ranks, table.skills, range(size), strict=True)) for table in tables]
    beliefs = np.frombuffer(b"".join([skill.belief for table in listed for _, skill, _ in table]), "<f8")
    facts = np.array([[(rank, skill.matches, skill.last_day, seat) for rank, skill, seat in table] for table in listed])
    idle_days = np.array([[table.day] for table in tables]) - facts[:, :, 2]
    log_length = np.array([[[math.log(table.length)]] for table in tables])
    beliefs = beliefs.reshape(len(tables), size, 2, -1)
    step = take_step(calibration, beliefs, facts[:, :, 0], facts[:, :, 1], idle_days, log_length)
    places = facts[:, :, 3].argsort()
    learned, width = step.learned[np.arange(len(tables))[:, None], places].tobytes(), len(NEWCOMER.belief)
    cuts = (learned[start : start + width] for start in range(0, len(learned), width))
    return [
        Update([Skill(next(cuts), skill.matches + 1, table.day) for skill in table.skills], effects, evidence)
        for table, effects, evidence in zip(
            tables, explain(calibration.published, step, places), step.evidence, strict=True
        )
    ]


def take_step(
    calibration: Calibration, beliefs: Floats, ranks: Floats, matches: Floats, idle_days: Floats, log_length: Floats
) -> Step:
    first, second, sides, weight = pairs_at(ranks.shape[1])
    years = np.maximum(idle_days, 0)[..., None] / DAYS_A_YEAR + YEARS_A_MATCH
    mean, variance = beliefs[:, :, 0], np.minimum(beliefs[:, :, 1] + years * YEARLY_VARIANCE, NEWCOMER_VARIANCE)
    greenness = sides.T @ (1 / (1 + matches[..., None] / MATCHES_TO_HALVE_HANDICAP))
    decided = (ranks.take(first, 1) < ranks.take(second, 1))[..., None]

    # A long match stretches every lead, and doubt about the players flattens it.
    stretch = np.exp(log_length * calibration.power)
    slope = stretch / np.sqrt(1 + FLATTENING * stretch**2 * (abs(sides.T) @ variance))
    lead = slope * (sides.T @ mean - greenness * calibration.handicap)
    chances = 1 / (1 + np.exp(-SHARES * lead[:, None]))
    chance = chances[:, 0]
    miss = np.where(decided, 1, 0.5) - chance
    surprise = weight * slope * miss
    information = weight * slope**2 * chance * (1 - chance)

    learned = np.empty_like(beliefs)
    learned[:, :, 0] = mean + variance * (sides @ surprise)
    learned[:, :, 1] = variance / (1 + variance * (abs(sides) @ information))
    evidence = np.empty((len(ranks), EVIDENCE_ROWS, len(COLUMNS)))
    evidence[:, LOSS] = -weight * (np.log(chances) * decided[:, None]).sum(2)
    evidence[:, PULL] = (greenness * surprise).sum(1)
    evidence[:, PRECISION] = (greenness**2 * information).sum(1)
    lead_per_power = lead * log_length
    evidence[:, POWER_PULL] = weight * (lead_per_power * miss).sum(1)
    evidence[:, POWER_PRECISION] = weight * (lead_per_power**2 * chance * (1 - chance)).sum(1)
    return Step(mean, variance, learned, chances, surprise, evidence)


def explain(setting: Setting, step: Step, places: NDArray[np.intp]) -> list[list[Effect]]:
    """The published setting's part of a step, back in seat order."""
    (count, size), column, scale = places.shape, setting.column, setting.scale
    first, second, _, _ = pairs_at(size)
    chance, surprise = step.chances[:, setting.row, :, column], step.surprise[..., column]
    against = np.zeros((2, count, size, size))
    against[0] = 0.5
    against[:, :, first, second] = chance, surprise
    against[:, :, second, first] = 1 - chance, -surprise
    against[1] *= scale * step.variance[..., column, None]
    own = np.array([
        START + scale * step.mean[..., column],
        START + scale * step.learned[:, :, 0, column],
        scale * np.sqrt(step.learned[:, :, 1, column]),
    ])  # fmt: skip
    match = np.arange(count)[:, None]
    fields = own[:, match, places].tolist() + against[:, match[..., None], places[..., None], places[:, None]].tolist()
    return [list(map(Effect, *table)) for table in zip(*fields, strict=True)]
