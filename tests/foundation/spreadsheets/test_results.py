from datetime import UTC, date, datetime

import pytest

from foundation.spreadsheets import Unreadable
from ratings.files import AmbiguousDates, PastMatch, read_results

HEAD = "match;played_at;player;rank\n"
DAY = datetime(2025, 1, 14, tzinfo=UTC)


def duels(*dates):
    return HEAD + "".join(f"{n};{when};Ana;1\n{n};{when};Ben;2\n" for n, when in enumerate(dates, start=1))


def times(text, **options):
    return [match.played_at for match in read_results(text, **options).matches]


@pytest.mark.parametrize(
    "text",
    [
        "Place,Name,Date,Game #,Points\n1st,Ana,14 Jan 2025,7,30\n2nd,Ben,14 Jan 2025,7,20\nTotal,,,,50",
        "ผลการแข่งขัน\n\nนัดที่,วันที่,ผู้เล่น,อันดับ\n๗,14/1/2568,Ana,๑\n7,14/1/2568,Ben,ที่ 2",
        "Trận,Ngày,Người chơi,Hạng\n7,14/01/2025,Ana,nhất\n7,14/01/2025,Ben,hạng nhì",
        "Game,MatchID,PlayedAt,Player,Rank\npets,7.0,2025-01-14,Ana,1.0\npets,7.00E+00,2025-01-14,Ben,2.00E+00",
        HEAD + "7;2025-01-14;Ana;1\n;;Ben;2",
        HEAD + "7;2025-01-14;Ana;1\n７;;Ben;2",
    ],
)
def test_results_read_the_same_however_they_were_kept(text):
    results = read_results(text)

    assert (results.matches, results.problems) == ((PastMatch("7", DAY, ("Ana", "Ben"), (1, 2)),), ())


@pytest.mark.parametrize(
    "spelling",
    [
        "2025/1/14",
        "20250114",
        "14.01.2025",
        "1/14/25",
        "14-Jan-25",
        "Tuesday, January 14th, 2025",
        "14th of January 2025",
        "45671",
        "45671,0",
        "2568-01-14",
        "14 ม.ค. 68",
        "วันอังคารที่ 14 มกราคม พ.ศ. 2568",
        "๑๔/๑/๒๕๖๘",
        "Thứ Ba, ngày 14 tháng 1 năm 2025",
        "14 thg 1, 2025",
        "1736812800",
        "1736812800000",
        "1/14/2025 12:00 AM",
        "14.01.25",
        "14. 1. 2025",
    ],
)
def test_a_date_is_read_in_any_usual_spelling(spelling):
    assert times(duels(spelling)) == [DAY]


@pytest.mark.parametrize(
    "spelling",
    [
        "2025-01-14T19:30:00Z",
        "2025-01-15 02:30:00.000 +0700",
        "2025-01-14T14:00-05:30",
        "1/14/2025 7:30:00 PM",
        "45671.8125",
        "Tue, 14 Jan 2025 19:30:00 GMT",
        "2025/01/15 2:30:00 AM GMT+7",
        "14/1/2568 เวลา 19.30 น.",
        "19h30 14/01/2025",
        "14/01/2025 7:30 CH",
        "20250114T193000Z",
        "14.01.2025 19.30",
        "15 Jan 2025 02:30 ICT",
        "19:30 - 14/01/2025",
    ],
)
def test_a_time_and_its_offset_are_kept(spelling):
    assert times(duels(spelling)) == [DAY.replace(hour=19, minute=30)]


def test_a_time_with_no_offset_is_in_utc_even_from_its_own_column():
    text = "match,date,time,player,rank\n1,2025-01-14,7:00,Ana,1\n1,2025-01-14,7:00,Ben,2"

    assert times(text) == [DAY.replace(hour=7)]


def test_a_buddhist_leap_day_exists():
    assert times(duels("29/2/2567")) == [datetime(2024, 2, 29, tzinfo=UTC)]


@pytest.mark.parametrize("spelling", ["31/02/2025", "Jan 2025", "14 Jan", "2025", "14/1/68", "2025-01-14 9:00 CST"])
def test_a_date_that_is_impossible_partial_or_unclear_is_a_problem(spelling):
    results = read_results(duels(spelling, "2025-01-14"))

    assert [match.id for match in results.matches] == ["2"]
    assert (results.problems[0].line, results.problems[0].phrase.values["value"]) == (2, spelling)


@pytest.mark.parametrize("dates", [("01/02/2025", "2025-03-20"), ("01/02/2025", "13/01/2025", "01/13/2025")])
def test_day_and_month_are_asked_for_when_the_file_leaves_them_open(dates):
    with pytest.raises(AmbiguousDates) as asked:
        read_results(duels(*dates))

    assert (asked.value.line, asked.value.day_first, asked.value.month_first) == (2, date(2025, 2, 1), date(2025, 1, 2))


@pytest.mark.parametrize(
    ("other", "answer", "month"),
    [("20/12/2025", None, 2), ("12/20/2025", None, 1), ("9/9/2025", "day-first", 2), ("9/9/2025", "month-first", 1)],
)
def test_one_clear_date_or_the_answer_settles_the_order(other, answer, month):
    assert times(duels("01/02/2025", other), date_order=answer)[0].month == month


def test_a_date_against_the_answer_is_a_problem():
    assert "other order" in read_results(duels("20/12/2025"), date_order="month-first").problems[0].detail


@pytest.mark.parametrize("spelling", ["2", "2nd", "2.", "2,0", "=2", "2=", "T2", "T-2", "#2", "Second", "2nd place"])
def test_a_rank_is_read_in_any_usual_spelling(spelling):
    assert read_results(f"{HEAD}1;45671;Ana;1\n1;45671;Ben;{spelling}").matches[0].ranks == (1, 2)


def test_matches_come_in_time_order_then_file_order_from_scattered_rows():
    rows = "c;45672;Ana;1", "b;45671;ana ;2", "a;45671;Cam;1", "c;45672;Ben;1", "a;45671;Ben;2", "b;45671;Cam;1"

    matches = read_results(HEAD + "\n".join(rows)).matches

    assert [(match.id, *match.players) for match in matches] == [
        ("b", "Ana", "Cam"),
        ("a", "Cam", "Ben"),
        ("c", "Ana", "Ben"),
    ]


def test_numbers_that_start_again_each_evening_or_round_are_separate_matches():
    rows = [f"{day};{round_};1;{name};1" for day in (45671, 45672) for round_ in (1, 2) for name in ("Ana", "Ben")]

    assert len(read_results("date;round;table;player;rank\n" + "\n".join(rows)).matches) == 4


def test_a_slip_in_one_evenings_match_spares_its_namesake_on_another():
    results = read_results(HEAD + "1;45671;Ana;1\n1;45671;Ben;2\n\n1;45678;Ana;1\n1;45678;Ben;2\n1;45679;Cam;3")

    assert [match.played_at for match in results.matches] == [DAY]
    assert [problem.line for problem in results.problems] == [7]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1;45671;Cam;DNF", "not a rank"),
        ("1;45671;Cam;0", "not a rank"),
        ("1;45671;Cam;1.5", "not a rank"),
        ("1;45671;Cam;", "Cam has no rank"),
        ("1;45671;#N/A;3", "names no player"),
        ("1;45671;ANA;3", "already on line 2"),
        ("1;45699;Cam;3", "differs from that on line 3"),
        ("1;soon;Cam;3", "cannot be read as a date"),
    ],
)
def test_a_faulty_line_takes_out_its_whole_match_and_no_other(row, cause):
    results = read_results(f"{HEAD}1;45671;Ana;1\n1;45671;Ben;2\n{row}\n2;45671;Ana;1\n2;45671;Ben;2")

    assert [match.id for match in results.matches] == ["2"]
    assert [(problem.line, cause in problem.detail) for problem in results.problems] == [(4, True)]


@pytest.mark.parametrize(
    ("row", "cause"), [("1;45671;Ben;2", "only once"), ("9;45671;Cam;1", "one player"), (";45671;Cam;1", "which match")]
)
def test_a_stray_line_is_reported_and_not_counted(row, cause):
    results = read_results(duels("45671") + row)

    assert [match.players for match in results.matches] == [("Ana", "Ben")]
    assert [(problem.line, cause in problem.detail) for problem in results.problems] == [(4, True)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("1,45671,Ana,1", "No header"), ("match,date,player,shoe\n1,2,3,4", "no column for rank"), (HEAD, "no results")],
)
def test_a_file_without_the_columns_says_which(text, cause):
    with pytest.raises(Unreadable, match=cause):
        read_results(text)
