import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from tournaments.management.commands.schedule import Command


def run(players, size, rounds, *more):
    printed = StringIO()
    call_command(Command(), f"--players={players}", f"--table-size={size}", f"--rounds={rounds}", *more, stdout=printed)
    return printed.getvalue()


def test_json_has_rounds_of_tables_of_players_from_zero():
    rounds = json.loads(run(16, 4, 5, "--json"))["rounds"]

    assert [sorted(player for table in tables for player in table) for tables in rounds] == [list(range(16))] * 5


def test_text_shows_byes_repeats_and_first_seats():
    printed = run(3, 2, 3)

    assert printed.count("Bye: ") == 3
    assert printed.endswith("Repeated meetings: 0. First seats for each player: 1.\n")


@pytest.mark.parametrize(
    ("numbers", "cause"),
    [((1, 2, 1), "--players"), ((8, 9, 1), "--table-size"), ((8, 4, 0), "--rounds"), ((9_999, 4, 999), "at most")],
)
def test_impossible_numbers_are_refused_by_name(numbers, cause):
    with pytest.raises(CommandError, match=cause):
        run(*numbers)
