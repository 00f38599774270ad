import json
from pathlib import Path
from random import Random

import pytest
from django.core.management import CommandError, call_command

from games.arena import workers
from games.arena.contests import Contest
from games.arena.matches import BotFailed, play
from games.arena.tally import head_to_head, mean_of, share_of, tally
from games.catalogue import OFFERINGS
from games.rules.contract import BadSetup

FIRST_LEGAL = "def choose(match):\n    return match['legal'][0]\n"


def test_each_deal_is_played_once_with_every_bot_in_every_seat():
    contest = Contest("pets", ("easy", "normal", "random"), 6)

    assert len({contest.seed_of(number) for number in range(3)}) == 1
    assert contest.seed_of(2) != contest.seed_of(3)
    assert {contest.entrant_at(number, 0) for number in range(3)} == {0, 1, 2}


def test_luck_cancels_out_between_equal_bots():
    contest = Contest("pets", ("house:normal", "normal"), 20)

    assert [line.share.mean for line in tally(contest, [play(contest, number) for number in range(20)])] == [0.5, 0.5]


def test_ties_count_half():
    assert [head_to_head((1, 2, 2, 4), entrant) for entrant in range(4)] == [1, 0.5, 0.5, 0]


def test_the_intervals_cover_the_truth_about_95_times_in_100_even_when_a_deals_matches_agree():
    random = Random(0)
    trials = [[[float(random.random() < 0.6)] * 2 for _ in range(50)] for _ in range(400)]
    for estimate in (share_of, mean_of):
        assert 0.92 <= sum(found.low <= 0.6 <= found.high for found in map(estimate, trials)) / 400 <= 0.98


def test_a_clean_sweep_still_has_doubt_and_one_deal_has_no_interval():
    assert share_of([[1, 1]] * 10).low < 0.75
    assert share_of([[1, 0]]).low is None


def test_an_authors_bot_gets_the_apis_match_with_this_rounds_events(bot_file):
    source = "def choose(match):\n    assert match['view']['round'] == 1\n    return match['legal'][0]"
    with pytest.raises(BotFailed) as failure:
        play(Contest("pets", (bot_file(source), "easy"), 1, patience=0), 0)

    match = failure.value.match
    api = {"id", "game", "status", "seats", "seat", "turn", "to_move", "deadline", "commitment", "view", "legal"}
    assert match.keys() == api | {"result", "options", "events"}
    assert (match["options"], match["events"][0]["type"]) == ({"tokens": 3}, "round_started")
    assert {event["round"] for event in match["events"]} == {2}
    assert {event["seat"] for event in match["events"] if event["type"] in ("dealt", "drew_card")} == {0}


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ("return 1 / 0", 'crashed:\nTraceback (most recent call last):\n  File "{path}", line 2'),
        ("raise SystemExit", "crashed"),
        ("return None", "illegal action: None"),
        ("match['legal'].append({'type': 'cheat'}); return match['legal'][-1]", "illegal action: {{'type': 'cheat'}}"),
        ("return {1, 2}", "cannot be sent as JSON"),
    ],
)
def test_a_failing_bot_is_reported_with_the_position_it_was_given(bot_file, body, problem):
    path = bot_file(f"def choose(match):\n    {body}\n")
    with pytest.raises(BotFailed) as failure:
        play(Contest("kaeng", (path, "easy"), 1, patience=0), 0)

    assert problem.format(path=path) in failure.value.problem
    assert (failure.value.bot, failure.value.match["legal"]) == (path, [{"type": "draw"}])


@pytest.mark.parametrize(
    ("source", "cause"), [("def choose(:", "SyntaxError"), ("import no_such", "no_such"), ("x = 1", "no function")]
)
def test_a_file_that_is_no_bot_is_refused_with_the_cause(bot_file, source, cause):
    with pytest.raises(BadSetup, match=cause):
        play(Contest("kaeng", (bot_file(source), "easy"), 1), 0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("chess easy easy", "no game 'chess'"),
        ("pets easy", "not 1"),
        ("pets easy genius", "no bot 'genius'"),
        ("pets easy easy --matches 0", "number of matches"),
        ("pets easy easy --seats 3", "name from 3 to 1,000 bots, not 2"),
        ("pets easy easy --seats 0", "not 0"),
        ("pets easy easy easy --seats 2 --matches 1", "would not get to play"),
        ("pets easy easy --save easy.py", "would overwrite easy.py"),
        ("pets easy easy --save no/such/folder.jsonl", "cannot be saved"),
        ("pets easy easy --jobs 0", "at least one job"),
        ("pets easy easy --patience nan", "patience"),
        ("pets easy easy --option tokens=9", "tokens must be"),
        ("pets easy easy --option tokens", "NAME=VALUE"),
    ],
)
def test_an_impossible_contest_is_refused_with_the_cause(arguments, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("arena", *arguments.split())


@pytest.mark.slow
def test_worker_processes_play_the_same_matches_as_one_process(bot_file):
    chancy = bot_file("import random\ndef choose(match):\n    return random.choice(match['legal'])\n")
    contest = Contest("wriggle", (chancy, "easy", "normal"), 7, {"target": 5}, patience=0)

    in_workers = [bout.result for bout in workers.Workers(contest, 2).bouts()]
    assert in_workers == [play(contest, number).result for number in range(7)]


def test_the_json_report_is_not_spoilt_by_a_talkative_bot(bot_file, capfd):
    path = bot_file("print('hello')\n" + FIRST_LEGAL)
    call_command("arena", "kaeng", "house:normal", path, "--matches=6", "--jobs=1", "--option", "deals=2", "--json")

    report = json.loads(capfd.readouterr().out)
    assert (report["matches"], report["options"]["deals"]) == (6, 2)
    assert [line["bot"] for line in report["bots"]] == ["house:normal", path]
    assert report["bots"][0]["share"]["low"] < report["bots"][0]["share"]["mean"] > 0.5


def test_the_plain_report_has_a_line_for_each_bot(capsys):
    call_command("arena", "wriggle", "normal", "random", "--matches=4", "--jobs=1")

    assert [line.split()[0] for line in capsys.readouterr().out.splitlines() if "% (" in line] == ["normal", "random"]


def test_a_bot_that_hangs_is_stopped_and_reported(bot_file, capsys):
    path = bot_file("import time\ndef choose(match):\n    time.sleep(600)\n")
    with pytest.raises(CommandError, match=r"(?s)turn 1, .* at seat 0 took more than 0.1 seconds.*\"legal\""):
        call_command("arena", "pets", path, "easy", "--matches=1", "--patience=0.1", "--json")

    assert json.loads(capsys.readouterr().out)["failure"]["match"]["seat"] == 0


@pytest.mark.parametrize("game", OFFERINGS)
def test_the_starter_bot_plays_here_unchanged(game):
    starter = str(Path(__file__).parents[3] / "examples" / "starter_bot.py")

    assert play(Contest(game, (starter, "easy"), 1, patience=0), 0).thinking[0]
