"""A league's table: who leads, which gaps are real, and who forfeited."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import NormalDist
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from games.arena.contests import Contest
from games.arena.matches import Bout, Failure
from games.arena.tally import BotScore, head_to_head, tally
from games.bots.arrays import Array
from games.rules.contract import ranks_of

FALSE_ALARM = 0.05  # the chance that any gap of the whole table is wrongly called real


class Mishap(Struct, frozen=True):
    problem: str
    match: dict[str, Any] | None


class Standing(BotScore, frozen=True):
    rank: int
    ahead_of: list[int]  # the entrants that it clearly beats
    matches: int
    forfeits: int
    withdrawn: bool
    failure: Mishap | None  # the one that it was withdrawn for, or else its first


def standings(contest: Contest, bouts: Sequence[Bout], withdrawn: Mapping[int, Failure]) -> list[Standing]:
    """One for each entrant, in the order entered."""
    matches: Counter[int] = Counter()
    forfeits: Counter[int] = Counter()
    failures = dict(withdrawn)
    for bout in bouts:
        for entrant, forfeited in zip(bout.entrants, bout.forfeited, strict=True):
            matches[entrant] += 1
            forfeits[entrant] += forfeited
        for failure in bout.failures:
            failures.setdefault(failure.entrant, failure)

    scores = tally(contest, bouts)
    ranks = ranks_of([round(score.share.mean, 9) for score in scores])
    ahead = real_gaps(_shares_by_deal(contest, bouts))
    lines = []
    for entrant, score in enumerate(scores):
        cause = failures.get(entrant)
        lines.append(
            Standing(
                **msgspec.structs.asdict(score),
                rank=ranks[entrant],
                ahead_of=[other for other in ahead[entrant] if ranks[other] > ranks[entrant]],
                matches=matches[entrant],
                forfeits=forfeits[entrant],
                withdrawn=entrant in withdrawn,
                failure=Mishap(cause.problem, cause.match) if cause else None,
            )
        )
    return lines


def real_gaps(by_deal: Array) -> list[list[int]]:
    """Given shares by deal and entrant: for each entrant, those that it leads by more than luck explains.

    Between equals, each deal's gap could as well have had the other sign, so their sum has a variance of the sum of
    their squares. The bar rises with the number of pairs (Bonferroni), or a large field would always show false gaps.
    """
    field = by_deal.shape[1]
    bar = NormalDist().inv_cdf(1 - FALSE_ALARM / (field * (field - 1)))
    ahead = []
    for entrant in range(field):
        gaps = by_deal[:, [entrant]] - by_deal
        is_real = gaps.sum(axis=0) > bar * np.sqrt((gaps**2).sum(axis=0)) + 1e-9
        ahead.append(np.flatnonzero(is_real).tolist())
    return ahead


def _shares_by_deal(contest: Contest, bouts: Sequence[Bout]) -> Array:
    """A last deal that was cut short is left out, since not every bot played it from every seat."""
    field = len(contest.bots)
    shares = np.zeros((len(bouts) // field, field))
    for bout in bouts[: len(shares) * field]:
        for seat, entrant in enumerate(bout.entrants):
            shares[contest.deal_of(bout.number), entrant] += head_to_head(bout.result.ranks, seat)
    return shares / contest.table_size
