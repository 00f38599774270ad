"""Coordinates for the SVG charts, as text, so that no language's decimal comma reaches them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

STEPS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
MOST_GRID_LINES = 6


@dataclass(frozen=True)
class HistoryChart:
    """In a box of 100 by 100, stretched to fit."""

    line: str
    band: str
    grid: list[tuple[str, int]]  # a height and its rating
    recalibrations: list[str]


def history_chart(points: Sequence[tuple[float, float]], recalibrations: Sequence[int]) -> HistoryChart:
    """Two or more (rating, deviation), evenly spaced, and the indexes of those that a recalibration led to."""
    low = min(rating - deviation for rating, deviation in points)
    high = max(rating + deviation for rating, deviation in points)
    step = next((step for step in STEPS if (high - low) / step < MOST_GRID_LINES - 1), STEPS[-1])
    bottom, top = math.floor(low / step) * step, math.ceil(high / step) * step

    def x(index: int) -> str:
        return f"{100 * index / (len(points) - 1):.2f}"

    def y(rating: float) -> str:
        return f"{100 * (top - rating) / (top - bottom):.2f}"

    def edge(deviations: int) -> list[str]:
        return [f"{x(index)},{y(rating + deviations * deviation)}" for index, (rating, deviation) in enumerate(points)]

    grid = [(y(rating), rating) for rating in range(bottom, top + 1, step)]
    return HistoryChart(" ".join(edge(0)), " ".join(edge(1) + edge(-1)[::-1]), grid, list(map(x, recalibrations)))
