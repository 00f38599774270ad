"""What a game's results say about how much of it is luck.

Many settings run side by side, one to an array column. The one that has predicted best is the one that is published.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

START = 1500.0
POINTS_PER_LOG_ODDS = 400 / math.log(10)
DAYS_A_YEAR = 365.25

# Stored beliefs have one column for each of these, so a change here needs a migration that rebuilds the ratings.
SPREADS = (15, 25, 40, 65, 100, 160, 250, 400, 640)
DRIFTS = (0.1, 0.25, 0.6, 1.2)
COLUMNS = tuple(product(SPREADS, DRIFTS))
NEWCOMER_VARIANCE: Floats = np.array([(spread / POINTS_PER_LOG_ODDS) ** 2 for spread, _ in COLUMNS])
YEARLY_VARIANCE: Floats = NEWCOMER_VARIANCE * np.array([drift**2 for _, drift in COLUMNS])

# If players' form varies, only part of a lead lasts until the next match. These shares need no beliefs of their own.
LASTING_SHARES = (1.0, 0.8, 0.6)

# A recalibration moves every rating, so it needs a clear lead in log-loss, and reviews thin out as the ledger grows.
LEAD_TO_TAKE_OVER = 2.0
LEAD_PER_MATCH = 0.00005
FIRST_REVIEW = 20
FEWEST_MATCHES_BETWEEN_REVIEWS = 10
GROWTH_BETWEEN_REVIEWS = 0.03

# A match of `length` times the usual multiplies a lead by `length ** power`. Independent rounds would give a half.
FIRST_POWER, POWER_DEVIATION = 0.5, 0.2
LEAST_POWER, MOST_POWER = 0.1, 1.0

# The rows of evidence: a log-loss for each lasting share, then the slope and curvature of that loss in the newcomers'
# handicap, and in the power of length.
EVIDENCE_ROWS = len(LASTING_SHARES) + 4
LOSS, PULL, PRECISION, POWER_PULL, POWER_PRECISION = slice(0, -4), -4, -3, -2, -1


@dataclass(frozen=True, slots=True)
class Setting:
    """One guess at how skill works in a game, in rating points."""

    row: int = 0
    column: int = COLUMNS.index((100, 0.25))

    @property
    def scale(self) -> float:
        return POINTS_PER_LOG_ODDS * LASTING_SHARES[self.row]

    @property
    def spread(self) -> float:
        """The deviation of skill among players, which is also a newcomer's deviation."""
        return COLUMNS[self.column][0] * LASTING_SHARES[self.row]

    @property
    def drift(self) -> float:
        """A year's change of skill, as a share of the spread."""
        return COLUMNS[self.column][1]

    @property
    def luck(self) -> float:
        """Luck's share of the variance in how two random players' performances differ in one match."""
        noise = math.pi**2 / 3
        return noise / (noise + 2 * (self.spread / POINTS_PER_LOG_ODDS) ** 2)

    def widened(self, deviation: float, idle_days: float) -> float:
        """A deviation after a time without play: it grows, up to a newcomer's."""
        grown = deviation**2 + (self.drift * self.spread) ** 2 * max(idle_days, 0) / DAYS_A_YEAR
        return min(math.sqrt(grown), self.spread)


@dataclass(frozen=True, slots=True, eq=False)
class Calibration:
    """Between reviews only the evidence changes, so matches with no player in common can be learned together."""

    published: Setting
    handicap: Floats  # by column: how far below their rating a first-time player performs, in log-odds
    power: Floats  # by column: how a lead grows with a match's length
    evidence: Floats
    matches: int
    next_review: int

    def stretch(self, length: float) -> float:
        """What a lead is multiplied by in a match of this length."""
        return float(length ** self.power[self.published.column])

    def to_bytes(self) -> bytes:
        counts = np.array([self.published.row, self.published.column, self.matches, self.next_review])
        return np.concatenate([counts, self.handicap, self.power, self.evidence.ravel()]).astype("<f8").tobytes()

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Calibration":
        numbers = np.frombuffer(stored, "<f8")
        row, column, matches, next_review = map(int, numbers[:4])
        arrays = numbers[4:].reshape(-1, len(COLUMNS))
        return cls(Setting(row, column), arrays[0], arrays[1], arrays[2:], matches, next_review)


# A few even results fit "everyone is equal" best, but hardly better than "nobody knows yet", and only the second gives
# honest deviations. So a spread below the starting one is charged one nat for each factor of e.
DOUBT: Floats = np.log(np.maximum(Setting().spread / np.outer(LASTING_SHARES, [spread for spread, _ in COLUMNS]), 1))

UNCALIBRATED = Calibration(
    published=Setting(),
    handicap=np.zeros(len(COLUMNS)),
    power=np.full(len(COLUMNS), FIRST_POWER),
    evidence=np.zeros((EVIDENCE_ROWS, len(COLUMNS))),
    matches=0,
    next_review=FIRST_REVIEW,
)


def weighed(calibration: Calibration, evidence: Sequence[Floats]) -> Calibration:
    """Add the evidence of some matches, one at a time so that their grouping cannot change the rounding."""
    total = sum(evidence, start=calibration.evidence)
    return replace(calibration, evidence=total, matches=calibration.matches + len(evidence))


def reviewed(calibration: Calibration) -> Calibration:
    """Publish a clearly better setting if there is one, and take a Newton step on the handicap and the power."""
    evidence, matches, published = calibration.evidence.copy(), calibration.matches, calibration.published
    loss = evidence[LOSS]
    best = divmod(int((loss + DOUBT).argmin()), len(COLUMNS))
    if loss[published.row, published.column] - loss[best] > LEAD_TO_TAKE_OVER + LEAD_PER_MATCH * matches:
        published = Setting(*best)
    prior_precision = 1 / np.minimum(NEWCOMER_VARIANCE, 0.25)
    handicap = calibration.handicap - evidence[PULL] / (evidence[PRECISION] + prior_precision)
    power = calibration.power + evidence[POWER_PULL] / (evidence[POWER_PRECISION] + 1 / POWER_DEVIATION**2)
    evidence[[PULL, POWER_PULL]] = 0
    wait = max(FEWEST_MATCHES_BETWEEN_REVIEWS, int(matches * GROWTH_BETWEEN_REVIEWS))
    return Calibration(published, handicap, power.clip(LEAST_POWER, MOST_POWER), evidence, matches, matches + wait)
