"""Matches played by a separate implementation of the rules. They also pin rules version 1 for good."""

from pathlib import Path

import pytest

from games.record_files import records_in_file
from games.records import replay, verify

RECORDS = {
    f"{path.stem}-{line}": record
    for path in sorted(Path(__file__).with_name("records").glob("*.jsonl"))
    for line, record in records_in_file(path)
}


@pytest.mark.parametrize("record", RECORDS.values(), ids=RECORDS)
def test_the_record_replays_with_the_same_choices_views_and_result(record):
    for move, (table, _) in zip(record["moves"], replay(record), strict=False):
        assert len(table.legal(move["seat"])) == move["legal"]
        assert move.get("view", {}).items() <= table.view(move["seat"]).items()
    assert list(verify(record).ranks) == record["result"]["ranks"]
