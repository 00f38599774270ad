"""What templates/games/rules/wriggle.html draws."""

from typing import Any

from foundation.text.wording import listed
from games.boards.wriggle import story
from games.rules.wriggle.state import LIMITS


def figures() -> dict[str, Any]:
    return {"limits": sorted(LIMITS.items()), "centre": _catch(0, 5), "hands": [_catch(3, 1), _catch(1, 1)]}


def _catch(eels: int, snakes: int) -> dict[str, Any]:
    words = [story.eels(eels), story.snakes(snakes)] if eels else [story.snakes(snakes)]
    return {"pieces": ["eel"] * eels + ["snake"] * snakes, "words": listed(words)}
