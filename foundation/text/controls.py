"""Removes the characters in users' text that could control a terminal or reverse the text around them."""

import re

# Tabs and line feeds stay. So do the joiners (U+200C, U+200D), which emoji and several scripts need.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")


def without_controls(text: str) -> str:
    return _CONTROLS.sub("", text)
