"""Scores with 95% intervals. The matches of one deal are not independent, so each deal counts as one sample."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import sqrt
from statistics import fmean

from msgspec import Struct

from games.arena.contests import Contest
from games.arena.matches import Bout
from games.rules.contract import Result, Seat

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
    played: list[list[tuple[Bout, Seat]]] = [[] for _ in contest.bots]
    for bout in bouts:
        for seat, entrant in enumerate(bout.entrants):
            played[entrant].append((bout, seat))
    return [_line(contest, bot, seats) for bot, seats in zip(contest.bots, played, strict=True)]


def head_to_head(ranks: Sequence[int], seat: Seat) -> float:
    mine = ranks[seat]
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


def _line(contest: Contest, bot: str, played: list[tuple[Bout, Seat]]) -> BotScore:
    def by_deal(measure: Callable[[Result, Seat], float]) -> list[list[float]]:
        deals = defaultdict(list)
        for bout, seat in played:
            deals[contest.deal_of(bout.number)].append(measure(bout.result, seat))
        return list(deals.values())

    times = sorted(1000 * seconds for bout, seat in played for seconds in bout.thinking[seat]) or [0.0]
    return BotScore(
        bot=bot,
        share=share_of(by_deal(lambda result, seat: head_to_head(result.ranks, seat))),
        wins=share_of(by_deal(lambda result, seat: (result.ranks[seat] == 1) / result.ranks.count(1))),
        score=mean_of(by_deal(lambda result, seat: result.scores[seat])),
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
