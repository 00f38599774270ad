import msgspec
import pytest

from tests.tournaments.formats.events import stage
from tournaments.formats import BadStages, Stage, read_stages


def test_only_format_size_and_swiss_rounds_are_needed():
    stages = read_stages([stage("swiss", 4, rounds=4), stage("league", 2), stage("knockout", 4, cut=None)])

    assert stages == (Stage("swiss", 4, 4), Stage("league", 2), Stage("knockout", 4))
    assert read_stages(msgspec.to_builtins(stages)) == stages


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ([], "a list of 1 to 5"),
        ({"format": "swiss"}, "a list of 1 to 5"),
        (["swiss"], "Stage 1 must be an object"),
        ([stage(["swiss"], 4)], "format must be one of: swiss, league"),
        ([{"format": "knockout"}], "needs a value for table_size"),
        ([stage("swiss", 4)], "needs a value for rounds"),
        ([stage("swiss", 7, rounds=3)], "table_size must be 2 to 6"),
        ([stage("swiss", "4", rounds=3)], "table_size must be 2 to 6"),
        ([stage("swiss", 4, rounds=True)], "rounds must be a whole number from 1 to 200"),
        ([stage("swiss", 4, rounds=3, colour=1)], "no setting “colour”"),
        ([stage("swiss", 4, rounds=3, round_limit=4)], "round_limit must be a whole number from 5"),
        ([stage("league", 4, tiebreaks=[["wins"]])], "tiebreaks must be a list"),
        ([stage("league", 4, tiebreaks=["wins", "wins"])], "each at most once"),
        ([stage("league", 4, cut=6, groups=4)], "6 players are too few for 4 groups"),
        ([stage("knockout", 4, advance=4)], "advance must be 1 to 3"),
        ([stage("knockout", 4, rounds=2)], "rounds applies only to these formats: swiss, league"),
        ([stage("double_elimination", 2, reset="no")], "reset must be true or false"),
        ([stage("league", 2, cut=4), stage("knockout", 2, cut=8)], "Stage 2: the cut is 8, but an earlier cut leaves"),
    ],
)
def test_a_refusal_names_its_cause(data, cause):
    with pytest.raises(BadStages, match=cause):
        read_stages(data, 2, 6)
