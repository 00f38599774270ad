import csv
import io
from datetime import UTC

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foundation.spreadsheets import write_csv
from foundation.spreadsheets.cells import guard, tidy
from ratings.files import PastMatch, read_results, write_results
from tournaments.actions.entering.roster_file import read_roster

NAMES = ["=1+1", "+66", "-x", "@ana", "'=x", "'t Hart", "a;=b", "007", "1/2", 'A "B", C', "สมชาย", "Nguyễn", "Total"]


def test_the_file_tells_excel_that_it_is_utf8_and_leaves_numbers_alone():
    assert write_csv(["a", "b", "c"], [["นก", -1.5, None]]) == "\ufeffa,b,c\r\nนก,-1.5,\r\n".encode()


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", " =1", "＝1", "a;=1", 'a;"=1'])
@pytest.mark.parametrize("separator", ",;")
def test_no_cell_starts_a_formula_under_either_list_separator(name, separator):
    text = write_csv(["rank", "player"], [[1, name]]).decode("utf-8-sig")

    cells = [cell for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator) for cell in row]

    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@＝"))]


def test_exported_standings_read_back_as_a_roster_of_the_same_names():
    data = write_csv(["rank", "player"], enumerate(NAMES[:-1], start=1))

    assert [player.name for player in read_roster(data).players] == NAMES[:-1]


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.text("'\"=+@;- 01/ea", max_size=8))
def test_guarding_is_undone_exactly(text):
    assert tidy(guard(text)) == " ".join(text.split())


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(
    st.lists(st.sampled_from(NAMES), min_size=2, max_size=8, unique=True),
    st.sampled_from(["1", "007", "k3v9x2", "3e5123", "-"]),
    st.datetimes(timezones=st.just(UTC)).map(lambda time: time.replace(year=2024)),
)
def test_written_results_read_back_the_same(players, match_id, played_at):
    match = PastMatch(match_id, played_at, tuple(players), tuple(range(1, len(players) + 1)))

    assert read_results(write_results([match])).matches == (match,)
