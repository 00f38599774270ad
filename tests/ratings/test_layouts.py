"""Each layout that clubs keep gives the right matches, or a question. None is misread in silence."""

import json
import random
from datetime import UTC, datetime
from itertools import groupby

import pytest

from foundation.spreadsheets import Unreadable
from foundation.spreadsheets.numbers import read_numbers
from ratings.files import AmbiguousDates, Answers, ResultsFile, UnclearColumns, WhichGame, write_results
from ratings.files.roles import ROLES
from tests.foundation.spreadsheets.workbooks import saved, workbook

NOW = datetime(2026, 6, 1, tzinfo=UTC)


def read(text, **answers):
    """In these examples, | ends a line and D1 and D2 are two evenings."""
    if isinstance(text, str):
        text = text.replace("|", "\n").replace("D1", "2025-03-04").replace("D2", "2025-03-18")
    return ResultsFile(text, Answers(**answers)).read(NOW)


def order_of(match):
    places = groupby(sorted(zip(match.ranks, match.players, strict=True)), key=lambda seat: seat[0])
    return ">".join("=".join(name for _, name in seats) for _, seats in places)


def told(text, **answers):
    results = read(text, **answers)
    assert [problem.detail for problem in results.problems] == []
    return ", ".join(map(order_of, results.matches))


@pytest.mark.parametrize(
    "text",
    [
        "date,player1,player2,score1,score2|D1,Eve,Fah,10,9|D2,Fah,Gus,4,4",
        "Date,Home,Away,Away score,Home score|D1,Fah,Eve,10,9|D2,Fah,Gus,4,4",
        "Date,Visitor,Home team,Home goals,Away goals|D1,Eve,Fah,0,1|D2,Fah,Gus,4,4",
        "Date,Player,Score,Player,Score|D1,Eve,10,Fah,9|D2,Fah,4,Gus,4",
        "Date,P1,P1 Score,P2,P2 Score|D1,Eve,10,Fah,9|D2,Fah,4,Gus,4",
        "Date,Player A,Player B,Score|D1,Fah,Eve,9-10|D2,Fah,Gus,4:4",
        "Date,White,Black,Result|D1,Fah,Eve,0-1|D2,Fah,Gus,1/2-1/2",
        "Date,Home,Away,Result|D1,Fah,Eve,A|D2,Fah,Gus,D",
        "Date,Away,Home,Result|D1,Fah,Eve,H|D2,Fah,Gus,D",
        "Date,Black,White,Winner|D1,Fah,Eve,White|D2,Fah,Gus,Draw",
        "Date,Player 1,Player 2,Winner|D1,Fah,Eve,eve|D2,Fah,Gus,Draw",
        "Date,Player 1,Player 2,Score 1,Score 2,Winner|D1,Fah,Eve,7,7,Eve|D2,Fah,Gus,4,4,",
        "Date,Home,Away,Home rank,Away rank,Home score,Away score|D1,Eve,Fah,9,3,1,0|D2,Fah,Gus,3,5,2,2",
        "Date,Winner,Loser,Draw|D1,Eve,Fah,no|D2,Fah,Gus,yes",
        "Date,Player,Opponent,Result|D1,Fah,Eve,L|D2,Fah,Gus,D",
        "Date,Player,Opponent,Result|D1,Fah,Eve,L|D1,Eve,Fah,W|D2,Fah,Gus,D|D2,Gus,Fah,D",
        "วันที่,ผู้เล่น 1,ผู้เล่น 2,คะแนน 1,คะแนน 2|D1,Eve,Fah,๑๐,๙|D2,Fah,Gus,4,4",
        "Ngày,Người chơi 1,Người chơi 2,Điểm 1,Điểm 2|D1,Eve,Fah,10,9|D2,Fah,Gus,4,4",
        "Home,Away,Score|Eve,Fah,2-0|Fah,Gus,1-1",
        "Datum,Home,Away,Score|D2,Fah,Gus,1-1|D1,Eve,Fah,2-0",
        "Day,Month,Year,Home,Away,Score|1,2,2025,Fah,Gus,1-1|2,1,2025,Eve,Fah,2-0",
        "Year,Date,Home,Away,Score|2025,3 Jan,Fah,Gus,1-1|2024,4 Mar,Eve,Fah,2-0",
        "Date,Player,Place|D1,Eve,1|D1,Fah,2|D2,Fah,1|D2,Gus,1",
        "Date,Player,Place|D1,Eve,1|,Fah,2|D2,Fah,1|,Gus,1",
        "Date,Player,Place|D1,Eve,1|D1,Fah,2|D1,Fah,1|D1,Gus,1",
        "ID,Date,Player,Place|1,D1,Eve,1|2,D1,Fah,2|3,D2,Fah,1|4,D2,Gus,1",
        "ID,Date,Player,Place|1,D1,Fah,2|1,D1,Eve,1|2,D1,Fah,1|2,D1,Gus,1",
        "Game,Date,Player,Points|1,D1,Fah,-5|1,D1,Eve,5|2,D1,Fah,0|2,D1,Gus,0",
        "Game,Date,Player,Result|1,D1,Fah,Loss|1,D1,Eve,Win|2,D1,Fah,Draw|2,D1,Gus,Draw",
        "Game,Date,Player,Winner|1,D1,Fah,|1,D1,Eve,x|2,D1,Fah,x|2,D1,Gus,x",
        "Game,Date,Player,Opponent,Rank|1,D1,Fah,Eve,2|1,D1,Eve,Fah,1|2,D1,Fah,Gus,1|2,D1,Gus,Fah,1",
        "Game,Player,Rank|9,Fah,2|9,Eve,1|2,Fah,1|2,Gus,1",
    ],
)
def test_two_duels_read_the_same_in_every_layout(text):
    assert told(text) == "Eve>Fah, Fah=Gus"


@pytest.mark.parametrize(
    "text",
    [
        "Date,1,2,3|D1,Eve,Fah,Gus|D2,Gus,Eve",
        "Spring league|Date:,March|Date,1st,2nd,3rd,4th|D1,Eve,Fah,Gus,-|D2,Gus,Eve,,",
        "Third,Runner-up,Winner|Gus,Fah,Eve|,Eve,Gus",
        "1,2,3|Eve,Fah,Gus|Gus,Eve,",
        "Date,Place 1,Place 2,Place 3|D1,Eve,Fah,Gus|,Gus,Eve,",
        "Date,1st place,Score,2nd place,Score,3rd place,Score|D1,Eve,1,Fah,2,Gus,3|D2,Gus,1,Eve,2",
        "Game,Date,East,South,West,Score West,Score East,Score South|1,D1,Gus,Eve,Fah,5,-30,25|2,D1,Eve,,Gus,1,-1,",
        "Date,1,2,3,Score 1,Score 2,Score 3|D1,Gus,Fah,Eve,1,2,3|D2,Eve,Gus,,1,2,0",
        "Date,Seat 1,Rank 1,Seat 2,Rank 2,Seat 3,Rank 3|D1,Gus,3,Eve,1,Fah,2|D2,Eve,2,Gus,1",
        "Date,Round,Player,Place|D1,1,Eve,1|D1,1,Fah,2|D1,1,Gus,3|D1,1,Gus,1|D1,1,Eve,2",
    ],
)
def test_a_table_of_three_and_a_duel_read_the_same_in_every_layout(text):
    assert told(text) == "Eve>Fah>Gus, Gus>Eve"


def test_two_known_names_in_one_place_are_a_tie():
    assert told("Date,1,2|D1,Eve,Fah|D2,Eve & Fah,Salt & Pepper") == "Eve>Fah, Eve=Fah>Salt & Pepper"


@pytest.mark.parametrize("heading", ["Table", "Round", "Year", "Season", "Heat", "Event no", "โต๊ะ"])
@pytest.mark.parametrize("value", ["Place", "Score"])
def test_every_column_that_tells_matches_apart_is_used(heading, value):
    text = f"Date,Game,{heading},Player,{value}|D1,1,1,Eve,1|D1,1,1,Fah,2|D1,1,2,Gus,1|D1,1,2,Hoa,2"

    assert told(text, lowest_wins=True) == "Eve>Fah, Gus>Hoa"


def test_a_faulty_line_does_not_merge_the_tables_of_its_game():
    results = read("Date,Game,Table,Player,Place|D1,,1,Eve,1|D1,1,1,Fah,2|D1,1,2,Gus,1|D1,1,2,Hoa,2")

    assert (results.matches, [problem.line for problem in results.problems]) == ((), [2, 3])


def test_an_unknown_column_of_further_players_is_asked_about():
    text = "Date,1st,2nd,Rest,Dealer|D1,Eve,Fah,Gus,Eve|D2,Gus,Eve,Fah,Eve"

    with pytest.raises(UnclearColumns, match="“Rest” seems to name more players"):
        read(text)
    assert told(text, columns=[("3rd", "Rest")]) == "Eve>Fah>Gus, Gus>Eve>Fah"


def test_a_column_that_describes_players_does_not_divide_their_match():
    text = "Date,Game,Year,Player,Place|D1,1,7,Eve,1|D1,1,8,Fah,2|D1,1,7,Gus,3|D1,1,8,Hoa,4"

    assert told(text) == "Eve>Fah>Gus>Hoa"


def test_an_unknown_column_that_may_tell_matches_apart_is_asked_about():
    text = "Date,Game,Tisch,Player,Place|D1,1,a,Eve,1|D1,1,a,Fah,2|D1,1,b,Gus,1|D1,1,b,Hoa,2"

    with pytest.raises(UnclearColumns, match="“Tisch” tells matches apart"):
        read(text)
    assert told(text, columns=[("match", "Game+Tisch")]) == "Eve>Fah, Gus>Hoa"
    assert told(text, columns=[("ignore", "Tisch")]) == "Eve=Gus>Fah=Hoa"


@pytest.mark.parametrize(
    ("headings", "one", "other", "expected"),
    [
        ("Surname,Name", "Ito,Eve", "Roy,Eve", "Eve Ito>Eve Roy"),
        ("First name,Last name", "Eve,Ito", "Eve,Roy", "Eve Ito>Eve Roy"),
        ("Name,Surname", "Eve Ito,Ito", "Eve Roy,Roy", "Eve Ito>Eve Roy"),
        ("Họ,Tên", "Lê,An", "Trần,An", "Lê An>Trần An"),
        ("User name,First name,Last name", "ei,Eve,Ito", "er,Eve,Roy", "ei>er"),
        ("Player ID,Name", "7,Eve", "8,Eve", "Eve (7)>Eve (8)"),
        ("Player ID,Name", "7,Eve", "8,Fah", "Eve>Fah"),
    ],
)
def test_every_column_that_tells_people_apart_is_used(headings, one, other, expected):
    assert told(f"Race,Date,Position,{headings}|1,D1,1,{one}|1,D1,2,{other}") == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Date,Player,Place|D1,Eve,1|D1,Gus,1|D1,Fah,2|D1,Hoa,2", "may be several matches"),
        ("Date,Home,Away,Home score,Away score|D1,Eve,Fah,3,", "Fah has no score"),
        ("Date,Home,Away,Home score,Away score|D1,Eve,Fah,3,two", "“two” is not a score"),
        ("Date,Home,Away,Home score,Away score|D1,Eve,Fah,,", "does not say who won"),
        ("Date,Home,Away,Home score,Away score|D1,Eve,,3,1", "names no player"),
        ("Date,Home,Away,Result|D1,Eve,Fah,03-Jan", "“03-Jan” does not say who won"),
        ("Date,Home,Away,Winner|D1,Eve,Fah,Gus", "“Gus” does not say who won"),
        ("Date,Home,Away,Winner|D1,Eve,Fah,yes", "does not say who won"),
        ("Date,Winner,Loser|D1,Eve,EVE", "Eve is in it twice"),
        ("Date,Winner,Loser|D1,Eve,bye", "only one player"),
        ("Date,1,2,3|D1,Eve,Fah,Gus|D1,,Fah,Gus", "names no player"),
        ("Date,Winner,Loser|soon,Eve,Fah", "cannot be read as a date"),
        ("Date,Winner,Loser|1899-12-30,Eve,Fah", "cannot be read as a date"),
        ("Date,Winner,Loser|14/01/45,Eve,Fah", "Write its year in full"),
        ("Match,Date,Winner,Loser|1,D1,Eve,Fah|1,D1,Eve,Fah", "counted only once"),
        ("Date,P1,P2,P3,Score 1,Score 2,Score 3,Winner|D1,Eve,Fah,Gus,1,2,3,Eve", "if the lowest score wins"),
    ],
)
def test_a_match_that_is_unclear_is_reported_once(text, cause):
    (problem,) = read(text).problems

    assert cause in problem.detail


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        (
            "Verein|Partie;Tag;Wer;Platz|1;D1;Eve;1|1;D1;Fah;2",
            "match=Partie played_at=tag player=Wer rank=Platz",
        ),
        ("1,D1,Eve,1|1,D1,Fah,2", "match=A played_at=B player=C rank=D"),
        ("Game,Date,Player,Result|1,D1,Eve,3|1,D1,Fah,2", "score=Result"),
        ("Date,Us,Them,For,Against|D1,Fah,Eve,1,2", "player=Us player=Them score=For score=Against"),
        ("Date,Who,Pkt,Who,Pkt|D1,Fah,1,Eve,2", "player=Who player=Who score=Pkt score=Pkt"),
        ("Date,Away,Home,Result|D1,Fah,Eve,3-1", "player=Home player=Away result=Result"),
        ("Date,Silber,Oro|D1,Fah,Eve", "1st=Oro 2nd=Silber"),
        ("Date,Fah,Eve,Gus|D1,10,12,", "score=Fah score=Eve score=Gus"),
        ("Date,Player 1,Player 2|D1,Eve,Fah", "winner=Player~1 loser=Player~2"),
    ],
)
def test_an_unclear_layout_is_asked_about_and_then_read_as_told(text, columns):
    named = [tuple(pair.replace("~", " ").split("=")) for pair in columns.split()]

    with pytest.raises(UnclearColumns):
        read(text)
    assert told(text, columns=named) == "Eve>Fah"


@pytest.mark.parametrize("text", ["Rank,Player,Points|1,Eve,30|2,Fah,20", "Player,1,2,3|Eve,4,5,6|Fah,1,2,3"])
def test_a_table_of_standings_is_not_taken_for_matches(text):
    with pytest.raises(UnclearColumns):
        read(text)


def test_a_workbooks_matches_are_chosen_over_its_standings():
    standings = [["Rank", "Name", "Surname", "Points"], [1, "Eve", "Ito", 3], [2, "Fah", "Roy", 0]]
    matches = [["Date", "Winner", "Loser"], ["2025-03-04", "Eve", "Fah"]]

    assert told(saved(workbook(Standings=standings, Matches=matches))) == "Eve>Fah"


def test_a_named_score_is_used_in_place_of_a_column_that_only_looks_like_ranks():
    text = "Game,Date,Position,Player,Strokes|1,D1,1,Fah,80|1,D1,2,Eve,72"

    assert told(text, columns=[("score", "Strokes")], lowest_wins=True) == "Eve>Fah"


def test_a_heading_that_is_not_there_is_refused_with_those_that_are():
    with pytest.raises(Unreadable, match=r"No column is headed “Who”\. The headings are: Date, Winner, Loser"):
        read("Date,Winner,Loser|D1,Eve,Fah", columns=[("player", "Who")])


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,250", "900", "−12", "(7)", "+3 pts", "1½", "$1,000.50"], [1250, 900, -12, -7, 3, 1.5, 1000.5]),
        (["1,250", "12,5", "1.250,5"], [1.25, 12.5, 1250.5]),
        (["1.250", "1 300", "2.5E+03"], [1.25, 1300, 2500]),
        (["25.000", "1.000.000", "nan", "inf", "1,2,3", ""], [25_000, 1_000_000]),
    ],
)
def test_scores_are_read_with_the_files_own_decimal_mark(cells, values):
    assert list(read_numbers(cells).values()) == values


def days(*dates, **answers):
    results = read("Date;Winner;Loser|" + "|".join(f"{day};Eve;Fah" for day in dates), **answers)
    return [match.played_at.date().isoformat() for match in results.matches]


@pytest.mark.parametrize(
    ("dates", "expected"),
    [
        (["23-10-29", "24-02-13"], ["2023-10-29", "2024-02-13"]),
        (["25/03/04", "25/03/18"], ["2025-03-04", "2025-03-18"]),
        (["25.03.14", "25.03.15", "25.03.21"], ["2025-03-14", "2025-03-15", "2025-03-21"]),
        (["99-03-14"], ["1999-03-14"]),
        (["24-Nov-30 19:30", "2025-01-14"], ["2024-11-30", "2025-01-14"]),
    ],
    ids=["in the future", "over decades", "one month over years", "no other reading", "named month"],
)
def test_short_dates_whose_usual_reading_is_unlikely_are_asked_about(dates, expected):
    with pytest.raises(AmbiguousDates) as asked:
        days(*dates)

    assert asked.value.year_first.isoformat() == expected[0]
    assert days(*dates, date_order="year-first") == expected


@pytest.mark.parametrize(
    ("dates", "expected"),
    [
        (["14/01/24", "21/01/25"], ["2024-01-14", "2025-01-21"]),
        (["14/01/95", "15/01/25"], ["1995-01-14", "2025-01-15"]),
        (["02/03/10", "25/03/22"], ["2010-03-02", "2022-03-25"]),
        (["25 March 1851", "1899-03-25"], ["1851-03-25", "1899-03-25"]),
    ],
)
def test_likely_dates_are_not_asked_about(dates, expected):
    assert days(*dates) == expected


def test_a_match_from_before_1900_is_written_so_that_it_reads_back():
    matches = read("Date,Winner,Loser|1851-05-27,Eve,Fah").matches

    assert read(write_results(matches)).matches == matches


def test_a_column_of_game_titles_is_asked_about():
    text = "Date,Game,Player,Place|D1,Pai Kaeng,Eve,1|D1,Pai Kaeng,Fah,2|D1,Chess,Fah,1|D1,Chess,Eve,2"

    for wanted in ("", "Go"):
        with pytest.raises(WhichGame) as asked:
            read(text, game=wanted)
        assert asked.value.games == ["Pai Kaeng", "Chess"]
    assert told(text, game="kaeng") == "Eve>Fah"


@pytest.mark.parametrize(("one", "other"), [("G1", "G2"), ("A", "B"), ("Game 1", "Game 2"), ("Semi-final", "Final")])
def test_a_game_column_that_labels_matches_is_not_taken_for_titles(one, other):
    text = f"Date,Game,Player,Place|D1,{one},Eve,1|D1,{one},Fah,2|D1,{other},Fah,1|D1,{other},Eve,2"

    assert [match.id for match in read(text).matches] == [one, other]


def play(game, *seats, **fields):
    scores = [{"playerRefId": number, **seat} for number, seat in enumerate(seats, start=1)]
    return {"playDate": "2025-03-04 19:00:00", "gameRefId": game, "playerScores": scores, **fields}


def play_log(*plays):
    games = [{"id": 1, "name": "Pai Kaeng"}, {"id": 2, "name": "Golf", "highestWins": False}]
    players = [{"id": 1, "name": "Eve"}, {"id": 2, "name": "Fah"}, {"id": 3, "name": "Gus"}]
    players.append({"id": 4, "name": "Anonymous player", "isAnonymous": True})
    return json.dumps({"games": games, "players": players, "plays": plays}, indent=1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_bg_stats_export_is_read_one_game_at_a_time(encoding):
    log = play_log(
        play(1, {"rank": 2, "score": "9"}, {"rank": 1, "winner": True}),
        play(1, {"rank": 0}, {"rank": 0, "score": None}, {"rank": 0, "winner": True}),
        play(1, {"score": "3+20-5"}, {"score": 17}),
        play(1, {"rank": 1}, {"rank": 1, "winner": True}),
        play(1, {"winner": True}, {}, ignored=True),
        play(2, {"score": "80"}, {"score": "72"}),
    ).encode(encoding)

    with pytest.raises(WhichGame):
        read(log)
    assert told(log, game="Pai Kaeng") == "Fah>Eve, Gus>Eve=Fah, Eve>Fah, Fah>Eve"
    assert told(log, game="golf") == "Fah>Eve"


def test_plays_that_cannot_be_rated_are_reported_at_their_lines():
    log = play_log(
        play(1, {"winner": True}, {}, usesTeams=True), play(1, {"winner": True}, {}, {}, {}), play(1, {}, {})
    )

    problems = read(log).problems

    assert [problem.detail.split(": ")[1] for problem in problems] == [
        "it was played in teams.",
        "one of its players is anonymous.",
        "it does not say who won.",
    ]
    assert all("playDate" in log.splitlines()[problem.line - 1] for problem in problems)


@pytest.mark.parametrize(
    "text", ['{"games": []}', play_log(play(1))[:-40], '{"a":' * 100_000], ids=["other", "cut", "deep"]
)
def test_other_json_is_refused_with_the_cause(text):
    with pytest.raises(Unreadable, match="not a whole BG Stats export"):
        read(text)


@pytest.mark.slow
def test_any_headings_roles_and_cells_give_whole_matches_or_a_refusal():
    chance = random.Random(1)
    headings = ["Date", "Game", "Table", "Year", "ID", "Player", "Surname", "Opponent", "Home", "Away", "x"]
    headings += ["Place", "Score", "Result", "Winner", "Loser", "1", "2"]
    cells = ["D1", "24-11-30", "Eve", "Fah", "Gus", "Eve & Fah", "1", "2", "2", "3-1", "W", "draw", "", "-"]
    matches = 0
    for _ in range(600):
        header = chance.choices(headings, k=chance.randint(1, 6))
        rows = [chance.choices(cells, k=len(header) + chance.choice([0, 0, 0, -1, 1])) for _ in range(4)]
        named = [(chance.choice([*ROLES, "2nd"]), index) for index in range(chance.choice([0, 1, len(header)]))]
        try:
            results = read("|".join(map(",".join, [header, *rows])), columns=named, date_order="year-first")
        except Unreadable:
            continue
        assert results.matches or results.problems
        assert all(len(set(match.players)) == len(match.ranks) >= 2 for match in results.matches)
        matches += len(results.matches)
    assert matches > 20
