"""Whatever comes in, a reader gives well-formed values or a worded refusal."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foundation.spreadsheets import Unreadable
from ratings.files import read_results
from tests.foundation.spreadsheets.workbooks import saved, workbook
from tournaments.actions.entering.roster_file import read_roster

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=250)
HEADERS = ["", "name,email\n", "match,played_at,player,rank\n", "first name;last name;username\n", "sep="]
PIECES = [*",,,;\t|\n\n\r\"' <>@.:/-+%\0\ud800²๑", "Ana", "a@b.org", "1", "13", "2025", "45671", "99:99", "jan", "name"]


def check(source):
    for read in (check_roster, check_results):
        try:
            details = [problem.detail for problem in read(source)]
        except Unreadable as refusal:
            details = [refusal.detail]
        assert all(0 < len(detail.encode()) < 1500 for detail in details)


def check_roster(source):
    roster = read_roster(source)
    for player in roster.players:
        assert 0 < len((player.name + player.email).encode()) < 1500
        assert "\0" not in player.name
    return roster.problems


def check_results(source):
    results = read_results(source)
    assert results.matches or results.problems
    for match in results.matches:
        assert len(set(match.players)) == len(match.ranks) >= 2
        assert match.played_at.tzinfo
    return results.problems


@pytest.mark.slow
@seeded
@given(st.sampled_from([b"", b"\xff\xfe", b"\xef\xbb\xbf", b"PK\x03\x04", b"name\n"]), st.binary(max_size=200))
def test_any_bytes(start, rest):
    check(start + rest)


@pytest.mark.slow
@seeded
@given(st.sampled_from(HEADERS), st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=40))
def test_any_text(header, pieces):
    check(header + "".join(pieces))


@pytest.mark.slow
def test_any_cells_under_a_results_header():
    chance = random.Random(1)

    def cell(*sound):
        return chance.choice([*sound, "".join(chance.choices(PIECES, k=chance.randrange(7)))])

    for _ in range(250):
        rows = [(chance.choice("12"), cell("45671"), cell(), cell("1")) for _ in range(chance.randrange(7))]
        check(HEADERS[2] + "\n".join(map(",".join, rows)))


@pytest.mark.slow
def test_a_workbook_with_bytes_changed():
    chance = random.Random(1)
    whole = saved(workbook(One=[["name"], ["Ana"]]))
    for _ in range(10):
        data = bytearray(whole)
        for _ in range(5):
            data[chance.randrange(4, len(data))] = chance.randrange(256)
        check(bytes(data))
