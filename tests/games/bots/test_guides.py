"""The Python in the guides to bots and records runs as printed."""

import re
from pathlib import Path

from games.rules.chance import SeededChance
from tests.games.rules.playing import SEED, random_match, record_of

DOCS = Path(__file__).parents[3] / "docs"


def run_examples(page, **names):
    for example in re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL):
        exec(example, names)
    return names


def test_the_records_guide_shuffles_as_the_rules_do():
    names = run_examples("records.md", record=record_of(random_match("pets", 2, 0)))

    assert names["shuffle"](range(52), SEED, 2, 1) == SeededChance(SEED).shuffle(range(52), 2, 1)
    assert list(names["result"].ranks) == names["record"]["result"]["ranks"]


def test_the_house_bots_guide_plays_an_episode():
    names = run_examples("house-bots.md")

    assert names["over"]
    assert names["choose"]({"legal": ["only"]}) == "only"
