"""Scores with 95% intervals. The matches of one deal are not independent, so each deal counts as one sample."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import sqrt
from statistics import fmean

from msgspec import Struct

from games.arena.matches import Bout, Contest

Z = 1.96


class Estimate(Struct, frozen=True):
    """The bounds are None when a single deal leaves the spread unknown."""

    mean: float
    low: float | None
    high: float | None


class BotScore(Struct, frozen=True):
    bot: str
    share: Estimate  # of head-to-head results, ties counting half
    wins: Estimate  # share of first places, a shared one being split
    score: Estimate
    mean_ms: float
    p95_ms: float


def tally(contest: Contest, bouts: Sequence[Bout]) -> list[BotScore]:
    """One line for each entrant, in the order entered."""
    return [_line(contest, bouts, entrant) for entrant in range(len(contest.bots))]


def head_to_head(ranks: Sequence[int], entrant: int) -> float:
    mine = ranks[entrant]
    return (sum(rank > mine for rank in ranks) + (ranks.count(mine) - 1) / 2) / (len(ranks) - 1)


def mean_of(deals: Sequence[Sequence[float]]) -> Estimate:
    mean, error = _mean_and_error(deals)
    if error is None:
        return Estimate(mean, None, None)
    margin = _student(len(deals) - 1) * error
    return Estimate(mean, mean - margin, mean + margin)


def share_of(deals: Sequence[Sequence[float]]) -> Estimate:
    """Wilson's interval, for as many coin tosses as would give this error. It stays honest at 0% and 100%."""
    mean, error = _mean_and_error(deals)
    if error is None:
        return Estimate(mean, None, None)
    tosses = mean * (1 - mean) / error**2 if error > 1e-12 else len(deals)
    doubt = _student(len(deals) - 1) ** 2 / tosses
    centre, margin = mean + doubt / 2, sqrt(doubt * mean * (1 - mean) + doubt**2 / 4)
    return Estimate(mean, max(0.0, (centre - margin) / (1 + doubt)), min(1.0, (centre + margin) / (1 + doubt)))


def _line(contest: Contest, bouts: Sequence[Bout], entrant: int) -> BotScore:
    def by_deal(measure: Callable[[Bout], float]) -> list[list[float]]:
        deals = defaultdict(list)
        for bout in bouts:
            deals[contest.deal_of(bout.number)].append(measure(bout))
        return list(deals.values())

    times = sorted(1000 * seconds for bout in bouts for seconds in bout.thinking[entrant]) or [0.0]
    return BotScore(
        bot=contest.bots[entrant],
        share=share_of(by_deal(lambda bout: head_to_head(bout.result.ranks, entrant))),
        wins=share_of(by_deal(lambda bout: (bout.result.ranks[entrant] == 1) / bout.result.ranks.count(1))),
        score=mean_of(by_deal(lambda bout: bout.result.scores[entrant])),
        mean_ms=fmean(times),
        p95_ms=times[len(times) * 95 // 100],
    )


def _mean_and_error(deals: Sequence[Sequence[float]]) -> tuple[float, float | None]:
    matches = sum(map(len, deals))
    mean = sum(map(sum, deals)) / matches
    if len(deals) < 2:
        return mean, None
    spread = sum((sum(deal) - mean * len(deal)) ** 2 for deal in deals)
    return mean, sqrt(spread * len(deals) / (len(deals) - 1)) / matches


def _student(freedom: int) -> float:
    """Student's t at 97.5%: tabled while few degrees of freedom make its series poor."""
    if freedom <= 4:
        return (12.706, 4.303, 3.182, 2.776)[freedom - 1]
    return Z + (Z**3 + Z) / (4 * freedom) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * freedom**2)
