"""What templates/games/rules/pets.html draws."""

from typing import Any

from games.boards.pets.cards import CARDS


def figures() -> dict[str, Any]:
    return {"cards": CARDS}
