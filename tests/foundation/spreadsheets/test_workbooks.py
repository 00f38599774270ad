from datetime import UTC, date, datetime
from pathlib import Path

import pytest

from foundation.spreadsheets import Limits, Unreadable
from ratings.files import PastMatch, read_results
from tests.foundation.spreadsheets.workbooks import ods, saved, workbook, zipped
from tournaments.actions.entering.roster_file import RosterLine, read_roster

MATCH = PastMatch("1", datetime(2025, 1, 2, tzinfo=UTC), ("สมชาย", "Zoë"), (1, 2))


def test_the_visible_sheet_with_the_columns_is_read_and_its_rows_keep_their_numbers():
    head = [None, "Name", "Email"]
    book = workbook(Notes=[["Name"], ["Cup"]], Old=[head, [None, "Ben"]], Entries=[[], ["Cup"], head, [], [1, "Ana"]])
    book["Old"].sheet_state = "hidden"

    roster = read_roster(saved(book))

    assert (roster.players, roster.problems) == ((RosterLine("Ana", "", 5),), ())


def test_a_second_sheet_with_the_same_columns_is_reported():
    roster = read_roster(saved(workbook(Spring=[["Name"], ["Ana"]], Autumn=[["Name"], ["Ben"]])))

    assert [problem.phrase.values for problem in roster.problems] == [{"read": "Spring", "other": "Autumn"}]


@pytest.mark.parametrize("day", [date(2025, 1, 2), date(2568, 1, 2)])
def test_date_cells_and_merged_cells_are_read(day):
    book = workbook(Results=[["match", "date", "player", "rank"], [1, day, "สมชาย", 1], [None, day, "Zoë", 2.0]])
    book["Results"].merge_cells("A2:A3")

    assert read_results(saved(book)).matches == (MATCH,)


def test_xls_and_ods_are_read():
    assert read_results(Path(__file__).with_name("results.xls").read_bytes()).matches == (MATCH,)
    assert read_roster(ods("Name", "Ana")).players == (RosterLine("Ana", "", 2),)


@pytest.mark.parametrize("far_cell", ["XFD1048576", "A900000", "XFD2", "GA19000"])
def test_a_sparse_sheet_with_a_huge_extent_is_refused(far_cell):
    book = workbook(Entries=[["Name"], ["Ana"]])
    book["Entries"][far_cell] = "x"

    with pytest.raises(Unreadable) as refused:
        read_roster(saved(book))

    assert refused.value.code == "file_too_large"


def test_a_huge_sheet_does_not_spoil_the_one_with_the_table():
    book = workbook(Scratch=[["x"]], Entries=[["Name"], ["Ana"]])
    book["Scratch"]["XFD1048576"] = "x"

    assert read_roster(saved(book)).players == (RosterLine("Ana", "", 2),)


def test_one_cell_repeated_over_a_whole_ods_sheet_is_refused():
    with pytest.raises(Unreadable, match="cells"):
        read_roster(ods("Ana", repeat=16_000))


def test_a_workbook_that_unpacks_past_the_limit_is_refused():
    with pytest.raises(Unreadable, match="unpacks to more than"):
        read_roster(zipped({"xl/sharedStrings.xml": " " * 2_000_000}), limits=Limits(unpacked_size=1_000_000))


def test_a_cut_off_workbook_or_another_kind_of_zip_is_refused():
    for data in (saved(workbook(One=[["Ana"]]))[:900], zipped({"word/document.xml": "<w/>"})):
        with pytest.raises(Unreadable, match="damaged"):
            read_roster(data)
