import csv
import subprocess
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from rich.cells import cell_len

from ratings.management.commands.rate import Command
from tests.harness.site import MANAGE, clean_environment

CLEAN = "match,played_at,player,rank\n1,2025-02-01,ana,1\n1,2025-02-01,bo,2\n2,2025-02-03,bo,2\n2,2025-02-03,ana,1\n"


@pytest.fixture
def rate(tmp_path):
    def run(text, *arguments):
        file, out = tmp_path / "results.csv", StringIO()
        file.write_text(text)
        call_command(Command(), file, *arguments, stdout=out)
        return out.getvalue()

    return run


def test_it_prints_the_leaderboard_best_first(rate):
    first, second = (line.split() for line in rate(CLEAN).splitlines()[1:3])

    assert (first[1], second[1]) == ("ana", "bo")
    assert float(first[2]) > 1500 > float(second[2])
    assert first[4:] == ["2", "provisional"]


def test_columns_line_up_under_names_whose_marks_take_no_room(rate):
    first, second = rate(CLEAN.replace("ana", "น้ำผึ้ง").replace("bo", "anna")).splitlines()[1:3]

    assert cell_len(first) == cell_len(second)


@pytest.mark.slow
def test_a_name_that_the_terminal_cannot_show_is_escaped(tmp_path):
    (file := tmp_path / "results.csv").write_text(CLEAN.replace("ana", "Zoë"), "utf-8")

    output = subprocess.check_output([*MANAGE, "rate", file], env=clean_environment(PYTHONIOENCODING="ascii"))

    assert b"Zo\\xeb" in output


def test_predictions_are_the_chances_given_before_each_match(rate, tmp_path):
    rate(CLEAN, "--predictions", tmp_path / "out.csv")

    first, second = csv.DictReader((tmp_path / "out.csv").read_text("utf-8").splitlines())
    assert first == {"match": "1", "a": "ana", "b": "bo", "p": "0.5"}
    assert second["a"] == "bo"
    assert 0.3 < float(second["p"]) < 0.5


def test_it_asks_whether_the_day_or_the_month_comes_first(rate):
    untidy = (
        "Game;Date;Name;Place\n2;03/02/2025;bo;2nd\n2;03/02/2025;Ana;1st\n\n1;01/02/2025;Ana;1\n1;01/02/2025;bo;2\n"
    )

    with pytest.raises(CommandError, match="--day-first or --month-first"):
        rate(untidy)
    assert rate(untidy, "--day-first").lower() == rate(CLEAN).lower()


def test_a_faulty_line_is_named_and_stops_the_run_unless_skipped(rate, capsys):
    faulty = CLEAN + "3,2025-02-04,ana,won\n3,2025-02-04,bo,2\n"

    with pytest.raises(CommandError, match="Nothing was rated"):
        rate(faulty)
    assert "line 6: Match 3 is left out: “won” is not a rank" in capsys.readouterr().err
    assert rate(faulty, "--skip-problems") == rate(CLEAN)


def test_files_that_cannot_be_used_are_named_with_the_cause(rate, tmp_path):
    with pytest.raises(CommandError, match=r"missing\.csv cannot be read: No such file"):
        call_command(Command(), tmp_path / "missing.csv")
    with pytest.raises(CommandError, match="cannot be written"):
        rate(CLEAN, "--predictions", tmp_path / "no folder" / "out.csv")
    with pytest.raises(CommandError, match="would overwrite the results"):
        rate(CLEAN, "--predictions", tmp_path / "results.csv")


def test_provisional_players_are_listed_apart_with_no_place(rate):
    regulars = ["ana,bo", "bo,ana"] * 6
    lines = rate("\n".join(["winner,loser", *regulars, *["lucky,ana"] * 8])).splitlines()

    assert [line.split()[:2] for line in lines[1:3]] == [["1", "bo"], ["2", "ana"]]
    assert lines[4].startswith("Provisional")
    assert lines[5].split()[:2] == ["-", "lucky"]
    assert float(lines[5].split()[2]) > float(lines[1].split()[2])


def test_it_shows_the_columns_that_it_cannot_place_and_is_told_what_they_are(rate):
    text = "Abend,Tisch,Vorname,Nachname,Minus\n2025-02-01,1,Ana,Lee,3\n2025-02-01,1,Ana,Roy,9\n"
    columns = ["--column", "match=Tisch", "--column", "player=Vorname+Nachname", "--column", "score=Minus"]

    with pytest.raises(CommandError, match=r"(?s)--column ROLE=HEADING.*played_at=Abend.*ignore=Minus  \(3, 9\)"):
        rate(text)
    assert "Ana Roy" in rate(text, *columns).splitlines()[1]
    assert "Ana Lee" in rate(text, *columns, "--lowest-wins").splitlines()[1]


@pytest.mark.parametrize(("column", "cause"), [("player", "as ROLE=HEADING"), ("boss=player", "The roles are match")])
def test_a_column_that_is_named_wrongly_is_explained(rate, column, cause):
    with pytest.raises(CommandError, match=cause):
        rate(CLEAN, "--column", column)


def test_it_asks_whether_the_year_comes_first(rate):
    short = CLEAN.replace("2025-02-01", "25-02-01").replace("2025-02-03", "25-02-13")

    with pytest.raises(CommandError, match=r"2025-02-01.*--year-first"):
        rate(short)
    assert rate(short, "--year-first") == rate(CLEAN.replace("02-03", "02-13"))


def test_it_asks_which_game_to_take(rate):
    text = "game,winner,loser\nPai Kaeng,ana,bo\nChess,cy,ana\n"

    with pytest.raises(CommandError, match="--game NAME, with one of these:\n  Pai Kaeng\n  Chess"):
        rate(text)
    assert "Matches: 1. Players: 2." in rate(text, "--game", "kaeng")
