import json
from contextlib import suppress
from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games import record_files
from games.catalogue import OFFERINGS
from games.record_files import records_in
from games.records import BadRecord, replay, verify
from games.rules.position import IllegalMove
from tests.games.rules.playing import random_match, record_of

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)
WORDS = ["type", "play", "card", "target", "grab", "count", "discard", "flow", "cards", "KC", "tokens", "\ud800"]
texts = st.sampled_from(WORDS) | st.text("a0\x00é", max_size=3)
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.integers(-1, 10) | st.floats() | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=6,
)


@pytest.fixture
def record():
    return deepcopy(record_of(random_match("pets", 3, 0)))


def test_a_true_record_gives_its_result(record):
    assert list(verify(record).scores) == record["result"]["scores"]


def test_replay_yields_the_deal_and_then_each_move(record):
    turns = [table.turn for table, _ in replay(record)]

    assert turns == list(range(1, len(record["moves"]) + 2))


def test_unknown_fields_are_ignored(record):
    for part in (record, record["seats"][0], record["moves"][0], record["result"]):
        part["later"] = {"added": True}

    assert verify(record)


def test_a_match_stopped_early_has_a_null_result(record):
    assert verify(record | {"moves": record["moves"][:2], "result": None}) is None


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"format": 2, "moves": "new"}, "format is 2"),
        ({"format": True}, r"Expected `int`, got `bool` - at `\$.format`"),
        ({"game": "chess"}, "no game 'chess'"),
        ({"rules": 9}, "no rules version 9"),
        ({"options": {"tokens": 0}}, "tokens must be"),
        ({"seats": [{"name": "ana"}]}, "not 1"),
        ({"seed": "AB" * 32}, "64 lower-case"),
        ({"seed": "ab" * 32}, "commitment is not"),
        ({"moves": []}, "unfinished in turn 1"),
        ({"moves": [{"turn": 1, "seat": 0}]}, r"missing required field `action` - at `\$.moves\[0\]`"),
        ({"moves": [{"turn": 2, "seat": 0, "action": {}}]}, "Move 1 is marked turn 2"),
        ({"moves": [{"turn": 1, "seat": 1, "action": {}}]}, "Move 1 is illegal: seat 1 is not to move"),
        ({"moves": [{"turn": 1, "seat": 0, "action": {"type": "pass"}}]}, "Move 1 is illegal: .*pass"),
        ({"result": None}, "null, but its moves finish"),
    ],
)
def test_a_fault_is_named(record, change, fault):
    with pytest.raises(BadRecord, match=fault):
        verify(record | change)


@pytest.mark.parametrize("field", ["format", "game", "rules", "seats", "seed", "commitment", "moves", "result"])
def test_a_missing_field_is_named(record, field):
    del record[field]

    with pytest.raises(BadRecord, match=field):
        verify(record)


@pytest.mark.parametrize("field", ["ranks", "scores", "tiebreaks"])
def test_each_part_of_the_result_is_checked(record, field):
    record["result"][field][0] += 1

    with pytest.raises(BadRecord, match=f"result's {field}"):
        verify(record)


def test_a_move_after_the_end_is_refused(record):
    with pytest.raises(BadRecord, match="after the end"):
        verify(record | {"moves": record["moves"] + record["moves"][-1:]})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_file_reads_the_same_however_it_was_saved(encoding):
    content = '\r\n{"name": "แมว"}\r\n\r\n\ufeff{\r\n "name": "mèo"\r\n}\r\n[{}]'.encode(encoding)

    assert list(records_in(content)) == [(2, {"name": "แมว"}), (4, {"name": "mèo"}), (7, {})]


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (b" \n", "no record"),
        (b"[]", "no record"),
        (b'{}\n{"a": }', "line 2, column 7"),
        (b'{"name": "\xe9"}', "not UTF-8"),
        (b"[" * 33 + b"]" * 33, "more than 32 deep"),
        (b"[" * 100_000, "more than 32 deep"),
        (b"9" * 5000, "too many digits"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_refused_with_the_cause(content, fault):
    with pytest.raises(BadRecord, match=fault):
        list(records_in(content))


def test_a_file_past_the_size_limit_is_refused(monkeypatch, tmp_path):
    monkeypatch.setattr(record_files, "MAX_BYTES", 2**20)
    (tmp_path / "big.json").write_bytes(b"{}" + b" " * 2**20)

    with pytest.raises(BadRecord, match="larger than 1 MB"):
        list(record_files.records_in_file(tmp_path / "big.json"))


@seeded
@given(st.integers(0, 500), st.integers(0, 20), st.binary(min_size=1, max_size=6))
def test_damaged_bytes_are_refused_or_change_nothing_that_matters(start, cut, noise):
    record = record_of(random_match("kaeng", 2, 0))
    content = json.dumps(record).encode()
    with suppress(BadRecord):
        for _, damaged in records_in(content[:start] + noise + content[start + cut :]):
            assert verify(damaged) == verify(record)


@pytest.mark.slow
@seeded
@given(st.sampled_from(list(OFFERINGS)), st.data(), anything)
def test_any_value_anywhere_in_a_record_is_refused_or_changes_nothing_that_matters(game, data, value):
    true = record_of(random_match(game, 2, 0))
    record = deepcopy(true)
    part = data.draw(st.sampled_from([record, record["result"], record["moves"][0], record["moves"][0]["action"]]))
    part[data.draw(st.sampled_from([*part, "\ud800"]))] = value
    with suppress(BadRecord):
        assert verify(record) == verify(true)


@seeded
@given(st.sampled_from(list(OFFERINGS)), st.integers(0, 99), anything, st.sampled_from([None, *WORDS]))
def test_any_action_is_played_as_a_legal_one_or_refused(game, index, value, field):
    steps = random_match(game, 2, 0).steps
    table, seat, action, *_ = steps[index % len(steps)]
    with suppress(IllegalMove):
        after, _ = table.play(seat, value if field is None else {**action, field: value})
        assert after.state in [table.play(seat, legal)[0].state for legal in table.legal(seat)]
