import logging

import pytest

from foundation.text.controls import without_controls
from slowplay.operations import logs


@pytest.mark.parametrize("control", ["\x1b", "\x07", "\r", "\x9b", "\u202e", "\u2067", "\u200f"])
def test_a_control_or_direction_character_reaches_no_log(control):
    record = logging.makeLogRecord({"msg": f"Cup{control}2"})
    assert logs.Text().format(record).endswith("Cup2")


@pytest.mark.parametrize("text", ["น้ำฝน\nNguyễn\tThị", "👨\u200d👩\u200d👧", "می\u200cخواهم"])
def test_writing_in_any_script_is_left_alone(text):
    assert without_controls(text) == text
