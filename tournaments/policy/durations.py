"""The longest that rounds with a limit can take."""

from collections.abc import Sequence
from datetime import timedelta

from tournaments import formats

LONGEST = 1_000 * 365 * 86_400


def time_for(stages: Sequence[formats.Stage], rounds: Sequence[int]) -> timedelta | None:
    """What so many rounds of each stage may take; None unless every stage has a limit."""
    seconds = 0
    for stage, count in zip(stages, rounds, strict=True):
        if stage.round_limit is None:
            return None
        seconds += stage.round_limit * (min(1, count) if stage.at_once else count)
    return timedelta(seconds=min(LONGEST, seconds))


def longest_run(stages: tuple[formats.Stage, ...], players: int, min_seats: int) -> timedelta | None:
    rounds = []
    for stage in stages:
        players = min(players, stage.cut or players)
        rounds.append(formats.most_rounds(stage, players, min_seats))
    return time_for(stages, rounds)
