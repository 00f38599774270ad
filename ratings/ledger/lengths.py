"""How long a match is, as the ratings count it."""

from collections.abc import Mapping
from typing import Any

from games.catalogue import rules_of


def length_of(game: str, seats: int, options: Mapping[str, Any]) -> float:
    """Its turns as a multiple of those that the default options give at a table of that size."""
    rules = rules_of(game)
    usual = rules.defaults(seats)
    chosen = {**usual, **options}
    if chosen == usual:
        return 1.0
    return round(rules.visits(seats, chosen) / rules.visits(seats, usual), 3)
