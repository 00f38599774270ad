"""The longest that rounds with a limit can take."""

from collections.abc import Sequence
from datetime import timedelta

from tournaments import formats

LONGEST = 1_000 * 365 * 86_400


def time_for(stages: Sequence[formats.Stage], rounds: Sequence[int]) -> timedelta | None:
    """What so many rounds of each stage may take; None unless every stage has a limit."""
    limits = [stage.round_limit for stage in stages if stage.round_limit]
    if len(limits) < len(stages):
        return None
    return timedelta(seconds=min(LONGEST, sum(limit * count for limit, count in zip(limits, rounds, strict=True))))


def longest_run(stages: tuple[formats.Stage, ...], players: int, min_seats: int) -> timedelta | None:
    rounds = []
    for stage in stages:
        players = min(players, stage.cut or players)
        rounds.append(formats.most_rounds(stage, players, min_seats))
    return time_for(stages, rounds)
