"""What any final result of a game looks like, for checking one that is typed in."""

from typing import NamedTuple


class Scoring(NamedTuple):
    """In every game, a higher score takes a better place."""

    sums_to_zero: bool = False
    may_be_negative: bool = True
    splits_ties: bool = True  # equal scores may take different places
