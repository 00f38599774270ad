"""A season's table: what each event gives, which events count, and the order."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import lcm
from typing import NamedTuple

from msgspec import Struct


class Finisher(NamedTuple):
    """One of an event's field. A house bot has no `player`: it can be beaten, but gets no row."""

    player: int | None
    place: int
    disqualified: bool = False


class EventScore(Struct, array_like=True):
    """What one event gives a player: the share of the rest of its field that they finished ahead of."""

    event: str
    place: int
    ahead_of: int
    rivals: int
    disqualified: bool
    counts: bool = True

    @property
    def points(self) -> float:
        return self.ahead_of / self.rivals if self.rivals else 0.0


class SeasonRow(Struct, array_like=True):
    player: int
    rank: int
    points: float
    scores: list[EventScore]  # in the events' order


def table(fields: Mapping[str, Sequence[Finisher]], best_of: int | None) -> list[SeasonRow]:
    """Best first, from each event's field, earliest event first. Players with equal points share a place."""
    scores_of: dict[int, list[EventScore]] = defaultdict(list)
    for event, field in fields.items():
        for player, score in _scores(event, field):
            scores_of[player].append(score)

    # Sums are in whole parts of a point, so that three thirds tie with one win.
    parts = lcm(*(len(field) - 1 for field in fields.values() if len(field) > 1))
    totals = {}
    for player, scores in scores_of.items():
        _drop_the_worst(scores, best_of)
        counted = [score for score in scores if score.counts and score.rivals]
        totals[player] = sum(score.ahead_of * parts // score.rivals for score in counted)

    rows = []
    rank_of_total: dict[int, int] = {}
    for position, player in enumerate(sorted(totals, key=lambda player: (-totals[player], player)), 1):
        rank = rank_of_total.setdefault(totals[player], position)
        rows.append(SeasonRow(player, rank, totals[player] / parts, scores_of[player]))
    return rows


def leaders(rows: Sequence[SeasonRow]) -> list[int]:
    """Those in first place. Nobody leads with no points."""
    return [row.player for row in rows if row.rank == 1 and row.points > 0]


def _scores(event: str, field: Sequence[Finisher]) -> Iterator[tuple[int, EventScore]]:
    sharing = Counter(finisher.place for finisher in field)
    behind, so_far = {}, 0
    for place in sorted(sharing, reverse=True):
        behind[place] = so_far
        so_far += sharing[place]
    for player, place, disqualified in field:
        if player is not None:
            ahead_of = 0 if disqualified else behind[place]
            yield player, EventScore(event, place, ahead_of, len(field) - 1, disqualified)


def _drop_the_worst(scores: list[EventScore], best_of: int | None) -> None:
    """Of two equal scores, the earlier one counts."""
    if best_of is None:
        return
    for score in sorted(scores, key=lambda score: -score.points)[best_of:]:
        score.counts = False
