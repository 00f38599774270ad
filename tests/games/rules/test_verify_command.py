import json

import pytest
from django.core.management import CommandError, call_command

from tests.games.rules.playing import random_match, record_of


@pytest.fixture
def records():
    return [record_of(random_match(game, 3, 0)) for game in ("pets", "wriggle", "kaeng")]


def saved(path, records):
    path.write_text("\n\n".join(map(json.dumps, records)), encoding="utf-8-sig")
    return str(path)


def test_true_records_pass_with_no_database(tmp_path, records, capsys):
    call_command("verify", saved(tmp_path / "all.jsonl", records))

    assert "All 3 records hold" in capsys.readouterr().out


def test_a_match_stopped_early_passes_and_is_mentioned(tmp_path, records, capsys):
    call_command("verify", saved(tmp_path / "one.json", [records[0] | {"moves": [], "result": None}]))

    assert "Stopped early, with no result: 1" in capsys.readouterr().out


def test_the_first_false_record_is_named(tmp_path, records):
    records[1]["commitment"] = records[2]["commitment"] = "0" * 64

    with pytest.raises(CommandError, match=r"all.jsonl: record 2 \(line 3\): The commitment"):
        call_command("verify", saved(tmp_path / "all.jsonl", records))


@pytest.mark.parametrize("name", ["missing.json", "."])
def test_a_file_that_cannot_be_read_is_refused(tmp_path, name):
    with pytest.raises(CommandError, match="cannot be read"):
        call_command("verify", str(tmp_path / name))
