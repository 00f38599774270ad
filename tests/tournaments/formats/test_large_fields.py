"""Looking ahead at a large event builds none of its tables."""

from collections import Counter

import pytest

from tournaments.formats import Stage, league, most_rounds, outline, shapes
from tournaments.formats.schedules import repeats, schedule


@pytest.mark.slow
@pytest.mark.parametrize("format", ["knockout", "double_elimination"])
@pytest.mark.parametrize("size", range(2, 9))
def test_counting_a_brackets_tables_agrees_with_building_them(format, size):
    for advance in range(1, size):
        for players in [*range(2, 35), 65, 100]:
            stage = Stage(format, size, advance=advance, reset=players != 9)
            built = Counter((node.step, len(node.sources)) for node in shapes.plan(stage, players))

            counted = Counter()
            for step, one in enumerate(outline([stage], players)[0].rounds, 1):
                counted.update((step, seats) for seats in one.sizes + (1,) * one.byes)

            assert counted == built, (advance, players)
            assert most_rounds(stage, players, 2, begun=True) == step


def test_a_round_robins_repeats_are_known_without_its_schedule():
    for players in range(2, 9):
        for rounds in range(1, 20):
            [outlined] = outline([Stage("league", 2, rounds)], players)

            assert outlined.repeats == repeats(schedule(players, 2, rounds))


@pytest.mark.parametrize("size", [2, 4])
def test_the_largest_event_is_outlined_without_a_bracket_or_a_schedule(size, monkeypatch):
    monkeypatch.delattr(shapes, "Builder")
    monkeypatch.delattr(league, "schedule")
    stages = [Stage("league", size), Stage("league", size, rounds=2), Stage("double_elimination", size)]

    outlines = outline(stages, 100_000)

    assert len(outlines[0].rounds) == 99_999 // (size - 1)
    assert len({id(one) for one in outlines[0].rounds}) == 1
    assert most_rounds(stages[2], 100_000, 2) >= len(outlines[2].rounds) > 17
