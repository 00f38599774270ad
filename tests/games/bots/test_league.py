"""The arena with `--seats`, and its saved records."""

import json
from collections import Counter
from io import StringIO

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from games import record_files
from games.arena import workers
from games.arena.contests import Contest
from games.arena.matches import play
from games.arena.ranking import real_gaps, standings
from games.arena.saved import match_seen
from games.catalogue import OFFERINGS, rules_of
from games.records import verify

FIRST_LEGAL = "def choose(match):\n    return match['legal'][0]\n"
DIARIST = """
import json, random
def choose(match):
    with open(__file__ + ".seen", "a") as diary:
        print(json.dumps(match), file=diary)
    return random.choice(match.pop("legal"))
"""


def run(*arguments):
    printed = StringIO()
    call_command(*map(str, arguments), stdout=printed)
    return printed.getvalue()


def table_of(contest):
    return standings(contest, [play(contest, number) for number in range(contest.matches)], {})


@pytest.mark.parametrize(("field", "seats"), [(2, 2), (3, 2), (6, 4), (7, 3), (30, 4)])
def test_every_bot_plays_each_deal_once_from_every_seat_and_a_deal_cut_short_is_shared_evenly(field, seats):
    contest = Contest("pets", ("easy",) * field, 2 * field, seats=seats)
    tables = [contest.entrants_of(number) for number in range(field, 2 * field)]

    assert len({contest.seed_of(number) for number in range(field, 2 * field)}) == 1
    assert all(len(set(table)) == seats for table in tables)
    assert all(sorted(at_seat) == list(range(field)) for at_seat in zip(*tables, strict=True))
    played = Counter(dict.fromkeys(range(field), 0))
    for table in tables:
        played.update(table)
        assert max(played.values()) - min(played.values()) <= 1


def test_everyone_meets_everyone():
    contest = Contest("pets", ("easy",) * 8, 320, seats=2)

    assert len({frozenset(contest.entrants_of(number)) for number in range(320)}) == 8 * 7 / 2


def test_equal_bots_tie_exactly_even_if_they_use_chance(bot_file):
    chancy = bot_file("import random\ndef choose(match):\n    return random.choice(match['legal'])\n")
    table = table_of(Contest("pets", (chancy,) * 5, 20, {"tokens": 1}, patience=0, seats=3))

    assert [(line.share.mean, line.rank, line.ahead_of) for line in table] == [(0.5, 1, [])] * 5


def test_a_field_of_equals_seldom_shows_any_real_gap_and_a_stronger_bot_stands_out():
    dice = np.random.default_rng(0)
    false_alarms = sum(any(real_gaps(dice.random((60, 30)))) for _ in range(100))
    shares = dice.random((200, 30)) + np.eye(30)[7] * 0.25

    assert false_alarms <= 5
    assert {entrant: len(beaten) for entrant, beaten in enumerate(real_gaps(shares)) if beaten} == {7: 29}


@pytest.mark.slow
def test_the_report_ranks_the_bots_and_names_the_real_gaps():
    report = run("arena", "wriggle", "random", "normal", "normal", "--seats=2", "--matches=90", "--option=target=10")

    rows = [line.split() for line in report.splitlines() if "% (" in line]
    assert [row[1] for row in rows] == ["normal", "normal", "random"]
    assert [row[-1] for row in rows] == ["3", "3", "-"]


@pytest.mark.slow
def test_whatever_a_bot_does_wrong_costs_only_that_bot(bot_file, tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "GRACE", 0.5)
    stubborn = "while True:\n        try: time.sleep(9)\n        except BaseException: pass"
    faults = {
        "return 1 / 0": "ZeroDivisionError",
        "raise KeyboardInterrupt": "crashed",
        "return 'pass'": "illegal action",
        "time.sleep(600)": "more than 0.3 seconds",
        stubborn: "had to be killed",
        "os._exit(0)": "ended its process",
        "return (": "SyntaxError",
    }
    sources = [f"import os, time\ndef choose(match):\n    {body}\n" for body in faults]
    bots = [bot_file(source, f"bot{number}.py") for number, source in enumerate(sources)]
    saved = tmp_path / "league.jsonl"
    flags = ["--seats=2", "--matches=27", "--jobs=1", "--patience=0.3", "--option=deals=1", "--json", "--save", saved]

    *failed, sound, house = json.loads(run("arena", "kaeng", *bots, bot_file(FIRST_LEGAL), "easy", *flags))["bots"]

    for line, problem in zip(failed, faults.values(), strict=True):
        assert problem in line["failure"]["problem"]
        assert line["forfeits"] >= 5  # a match may end before its first turn
        assert line["rank"] > max(sound["rank"], house["rank"])
    assert [line["withdrawn"] for line in failed] == [False] * 3 + [True] * 4
    assert [(line["matches"], line["forfeits"], line["failure"]) for line in (sound, house)] == [(6, 0, None)] * 2
    assert "All 27 records hold" in run("verify", saved)
    given = failed[0]["failure"]["match"]
    assert json.loads(run("show", saved, given["id"], "--turn", given["turn"])) == given
    assert f"bot0.py [{given['seat']}] forfeited (failed)" in run("show", saved, given["id"])


def test_two_authors_may_each_have_a_module_of_the_same_name(bot_file):
    source = "import helpers\ndef choose(match):\n    import late\n    assert helpers.NAME == late.NAME == {!r}\n"
    bots = []
    for author in ("ana", "bao"):
        bot_file(f"NAME = {author!r}", f"{author}/helpers.py")
        bot_file(f"NAME = {author!r}", f"{author}/late.py")
        bots.append(bot_file(source.format(author) + "    return match['legal'][0]\n", f"{author}/bot.py"))

    assert [line.forfeits for line in table_of(Contest("pets", tuple(bots), 2, patience=0, seats=2))] == [0, 0]


@pytest.mark.parametrize("all_events", [False, True])
@pytest.mark.parametrize("game", OFFERINGS)
def test_a_record_gives_back_exactly_what_each_bot_was_given(bot_file, game, all_events):
    diarist = bot_file(DIARIST)
    options = {"pets": {"tokens": 2}, "kaeng": {"deals": 2}}.get(game, rules_of(game).short_options)
    contest = Contest(game, (diarist, "easy", diarist), 1, options, patience=0, seats=3, all_events=all_events)
    record = json.loads(play(contest, 0, recorded=True).record)
    with open(diarist + ".seen") as diary:
        given = [json.loads(line) for line in diary]

    assert verify(record)
    assert [match_seen(record, match["turn"], match["seat"]) for match in given] == given
    assert given[-1]["view"]["round"] > 1
    assert (given[-1]["events"][0]["round"] == 1) == all_events


@pytest.fixture
def saved(tmp_path):
    contest = Contest("wriggle", ("normal", "easy"), 3, {"target": 5})
    path = tmp_path / "saved.jsonl"
    path.write_bytes(b"".join(play(contest, number, recorded=True).record + b"\n" for number in range(3)))
    return path


def test_a_saved_match_is_told_in_plain_sentences(saved):
    story = run("show", saved, "arena-2")

    assert story.startswith("Wriggle Roulette arena-2: easy [0], normal [1]\n")
    assert "The match is over." in story
    assert "<" not in story


def test_a_match_is_found_in_a_file_of_any_size_or_layout(saved, monkeypatch):
    expected = run("show", saved, "arena-3")
    monkeypatch.setattr(record_files, "MAX_BYTES", saved.stat().st_size - 1)
    assert run("show", saved, "arena-3") == expected

    monkeypatch.undo()
    listed = [json.loads(line) for line in saved.read_text().splitlines()]
    saved.write_text(json.dumps(listed, indent=2), encoding="utf-16")
    assert run("show", saved, "arena-3") == expected


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("arena-9", "no match 'arena-9'"),
        ("--turn 999", "Nobody moved in turn 999"),
        ("--turn 1", "moved in turn 1: 0, 1"),
        ("--seat 2", "no seat 2"),
    ],
)
def test_what_cannot_be_shown_is_refused_with_the_cause(saved, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        run("show", saved, *arguments.split())
