import pytest

from games.referee import history
from games.referee.history import Source, Step
from games.rules.kaeng import KAENG


@pytest.mark.parametrize(
    ("stored", "source", "announced"),
    [
        (Step(1, 0, {"type": "draw"}), Source.PLAYER, []),
        (Step(1, 0, {"type": "draw"}, "any other reason"), Source.PLAYER, []),
        (Step(1, 0, {"type": "draw"}, history.TIMEOUT), Source.STAND_IN, ["stand_in"]),
        (Step(1, 0, {"type": "draw"}, history.LEFT), Source.STAND_IN, ["stand_in"]),
        (Step(1, 0, None, "resigned"), Source.REFEREE, ["forfeit"]),
    ],
)
def test_the_table_is_told_only_of_steps_that_are_not_the_players_own(stored, source, announced):
    [step] = history.unpack(history.pack([stored]))

    events = history.retrace(KAENG, 2, {}, "0" * 64, [step])[-1].events

    assert (step.source, step.is_own_move) == (source, not announced)
    assert [event.fact["type"] for event in events if "reason" in event.fact] == announced
