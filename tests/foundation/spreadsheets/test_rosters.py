import pytest

from foundation.spreadsheets import Limits, Unreadable
from tournaments.actions.entering.roster_file import RosterLine, read_roster

BOTH = [("Ana Lee", "ana@example.org"), ("Ben Ng", "ben@example.org")]
A, B = "ana@example.org", "ben@example.org"


def people(source):
    roster = read_roster(source)
    assert roster.problems == ()
    return [(player.name, player.email) for player in roster.players]


@pytest.mark.parametrize(
    "text",
    [
        f"name,email\nAna Lee,{A}\nBen Ng,{B}",
        f"E-Mail Address;Club;Full Name\r\n{A};a, b, c;Ana Lee\r\n;;\r\n{B};;Ben Ng;;;\r\n",
        f"sep=:\rname:email\rAna Lee:{A}\rBen Ng:{B}",
        f'"Name", "Email"\n" Ana\xa0 Lee\u200b", "{A.upper()}"\n"Ben\nNg",mailto:{B}',
        f"Friday cup\nName:,Spring\nContact:,boss@example.org\n\nName,Email\nAna Lee,{A}\nBen Ng,{B}\nTotal,2",
        f"name\temail\nAna Lee\t{A}\nPage 1 of 2\nNAME\tEMAIL\nBen Ng\t{B}\n2 players\nExported on 2025-01-02",
        f"| Name | Email |\n|---|---|\n| Ana Lee | {A} |\n| Ben Ng | {B} |",
        f"Last name,First name,Club name,Email\nLee,Ana,Cats,{A}\nNg,Ben,Dogs,{B}",
        f"Timestamp,Username,1. What is your name? *\n1/2/25,{A},Ana Lee\n1/2/25,{B},Ben Ng",
        f"ประทับเวลา,ที่อยู่อีเมล,ชื่อ-นามสกุล (ภาษาอังกฤษ),ชื่อเล่น\n1,{A},Ana Lee,x\n2,{B},Ben Ng,y\nรวม 2 คน",
        f"ชื่อ / First name,นามสกุล / Surname,อีเมลสำหรับติดต่อ\nAna,Lee,{A}\nBen,Ng,{B}",
        f"STT,Họ và tên của bạn,Địa chỉ email\n1,Ana Lee,{A}\n2,Ben Ng,{B}",
        f"Ho ten,Email\nAna Lee,{A}\nBen Ng,{B}",
        f"Name,Surname,Email\nAna Lee,Lee,{A}\nBen,Ng,{B}",
        f"Name,Email\n\x1b[32mAna Lee\x1b[0m,{A}\n,Ben Ng <{B}>",
        f"Ana Lee <{A}>\nBen Ng ({B})",
        f'"Ana Lee" <{A}>, Ben Ng <{B}>',
        f"1. Ana Lee - {A}\n2. Ben Ng, {B}",
        f"1\tAna Lee\t{A}\tpaid\n2\t{B}\tBen Ng",
        f"Players\nAna Lee,{A}\nBen Ng,{B}",
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(text):
    assert people(text) == people(text.encode()) == BOTH


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ana\nNick\nTen\nNan\nT\nPlayer 1\n007", ["Ana", "Nick", "Ten", "Nan", "T", "Player 1", "007"]),
        ("Lee, Ana\nLee, Ben", ["Lee, Ana", "Lee, Ben"]),
        ('Name\nLee, Ana\n"Lee, Ben"', ["Lee, Ana", "Lee, Ben"]),
        ("Ana, Ben, Cam", ["Ana", "Ben", "Cam"]),
        ("Họ đệm,Tên\nNguyễn Văn,An\nLê,Lê", ["Nguyễn Văn An", "Lê Lê"]),
        ("Name,Email me the results?\nAna,yes", ["Ana"]),
        (f"Name,Email\nTotal,{A}\nBen,n/a", ["Total", "Ben"]),
    ],
)
def test_names_are_not_mistaken_for_anything_else(text, names):
    assert [name for name, _ in people(text)] == names


def test_an_address_alone_gives_no_name_to_show_or_to_match():
    assert people(f"{A}\nana@example.com") == [("", A), ("", "ana@example.com")]


def test_nobody_is_entered_twice_and_each_repeat_names_both_lines():
    roster = read_roster(f"name,email,x\n Ana ,{A}\n\nana,\nZoe\u0308,\nZOË,\nAnna,{A}\nAna,{B}\nZoe,")

    assert [(player.name, player.line) for player in roster.players] == [("Ana", 2), ("Zoë", 5), ("Zoe", 9)]
    assert [(each.line, each.phrase.values["first"]) for each in roster.problems] == [(4, 2), (6, 5), (7, 2), (8, 2)]
    assert "two people" in roster.problems[-1].detail


def test_user_names_tell_namesakes_apart():
    roster = read_roster("Name,User name\nAna,@ana1\nAna,ana2\n,cam\nOther,ANA1")

    assert roster.players == (
        RosterLine("Ana", "", 2, "ana1"),
        RosterLine("Ana", "", 3, "ana2"),
        RosterLine("cam", "", 4, "cam"),
    )
    assert [problem.line for problem in roster.problems] == [5]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Ben,ben.example.org", "not an email address"),
        ("Ben,ben ng@example.org", "not an email address"),
        ("Ben,ben@example", "not an email address"),
        (",,paid", "no name"),
        ("#REF!,", "spreadsheet error"),
        ("???? ???,", "lost its letters"),
        ("x" * 101, "too long"),
    ],
)
def test_a_faulty_line_is_named_by_its_true_number_and_spoils_no_other(row, cause):
    roster = read_roster(f'sep=,\nname,email,note\nAna,,"two\nlines"\n\n{row}\nCam')

    assert [player.name for player in roster.players] == ["Ana", "Cam"]
    assert [(problem.line, cause in problem.detail) for problem in roster.problems] == [(6, True)]


def test_lines_that_may_be_players_are_not_dropped_silently_as_titles():
    assert "lines above it were not read" in read_roster("Ana\nBen\nPlayer\nCam").problems[0].detail


def test_a_quote_left_open_is_refused_rather_than_swallowing_lines():
    with pytest.raises(Unreadable, match="line 3 is never closed"):
        read_roster('name,email\nAna,\n"Ben,\nCam,\n"Dao",')


@pytest.mark.parametrize(
    ("text", "limits", "cause"),
    [
        ("Ana\n" * 10, Limits(size=30), "larger than"),
        ("Ana\n" * 10, Limits(rows=9), "more than 9 rows"),
        ("name,email,a,b\nAna", Limits(columns=3), "more than 3 columns"),
        ("x" * 200_000, Limits(), "longer than"),
    ],
    ids=["bytes", "rows", "columns", "line"],
)
def test_a_file_past_a_limit_is_refused(text, limits, cause):
    with pytest.raises(Unreadable, match=cause):
        read_roster(text, limits=limits)


def test_empty_rows_and_columns_after_the_table_count_against_no_limit():
    assert len(read_roster("name,,,\nAna,,,\n" + ",,,\n" * 50, limits=Limits(rows=2, columns=1)).players) == 1


def test_a_problem_can_be_worded_in_another_language():
    [problem] = read_roster("100%\n100%").problems

    assert problem.phrase.worded(lambda _: "dòng %(first)s: %(value)s") == "dòng 1: 100%"
