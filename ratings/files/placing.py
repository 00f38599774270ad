"""A match's ranks, from whichever its rows give: ranks, scores, or who won."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from foundation.spreadsheets import Problem, name_key
from foundation.spreadsheets.numbers import read_numbers
from foundation.spreadsheets.ordinals import read_rank
from foundation.text.phrases import gettext_noop
from ratings.files.layout import ResultRow

NO_RANK = gettext_noop("Match %(match)s is left out: %(player)s has no rank.")
BAD_RANK = gettext_noop("Match %(match)s is left out: “%(value)s” is not a rank. Write 1 for first, 2 for second.")
NO_SCORE = gettext_noop("Match %(match)s is left out: %(player)s has no score.")
BAD_SCORE = gettext_noop("Match %(match)s is left out: “%(value)s” is not a score. Write a number.")
BAD_RESULT = gettext_noop("Match %(match)s is left out: “%(value)s” does not say who won. Write the winner's name.")
NO_WINNER = gettext_noop("Match %(match)s is left out: it does not say who won.")
OUTSCORED = gettext_noop(
    "Match %(match)s is left out: %(player)s is its winner, but does not have the best score. "
    "Say so if the lowest score wins."
)

WON, DREW, LOST = "won", "drew", "lost"
_OUTCOME_WORDS = {
    WON: "won win winner w yes y true 1 x ✓ ✔ ชนะ thắng",
    DREW: "drew draw drawn d tie tied t ½ 0.5 0,5 = เสมอ hòa hoà",
    LOST: "lost loss lose loser l no n false 0 - แพ้ thua",
}
_OUTCOMES = {name_key(word): outcome for outcome, words in _OUTCOME_WORDS.items() for word in words.split()}
_TWO_SCORES = re.compile(r"([\d.,½]+) ?[-–—:] ?([\d.,½]+)")
_SEVERAL_NAMES = re.compile(r" ?[,;/&+=] ?| and ")


class Scoring(NamedTuple):
    values: Mapping[str, float]  # by cell
    lowest_wins: bool


@lru_cache(maxsize=256)
def outcome_of(cell: str) -> str:
    """`WON`, `DREW`, `LOST`, or "" for any other text."""
    return _OUTCOMES.get(name_key(cell), "")


def scores_in(cell: str) -> tuple[str, str] | None:
    """The two halves of a result such as 3-1, 3:1 or ½-½."""
    found = _TWO_SCORES.fullmatch(cell.replace("1/2", "½"))
    if found and read_numbers(found.groups()).keys() == set(found.groups()):
        return found[1], found[2]
    return None


def names_in(cell: str) -> list[str]:
    """The names in a cell such as “Ana & Ben”."""
    return _SEVERAL_NAMES.split(cell)


def faults_in_places(match_id: str, seats: Sequence[ResultRow], scoring: Scoring) -> dict[int, Problem]:
    """What keeps each seat from being placed, by the seat's index."""
    faults = {}
    by_rank = any(seat.rank for seat in seats)
    by_score = not by_rank and any(seat.score for seat in seats)
    for index, seat in enumerate(seats):
        if by_rank and not read_rank(seat.rank):
            template, value = BAD_RANK if seat.rank else NO_RANK, seat.rank
        elif by_score and seat.score not in scoring.values:
            template, value = BAD_SCORE if seat.score else NO_SCORE, seat.score
        elif seat.result and not outcome_of(seat.result) and not _named_winners(seat.result, seats):
            template, value = BAD_RESULT, seat.result
        else:
            continue
        faults[index] = Problem.at(seat.line, template, match=match_id, player=seat.player, value=value)
    return faults


def ranks_of(match_id: str, seats: Sequence[ResultRow], scoring: Scoring) -> tuple[int, ...] | Problem:
    """For seats with no faults. Those marked as winners come first, which settles a tie in the scores."""
    winners = winners_among(seats)
    if seats[0].rank and not winners:
        return tuple(read_rank(seat.rank) for seat in seats)
    if not (seats[0].rank or seats[0].score or winners):
        return Problem.at(seats[0].line, NO_WINNER, match=match_id)
    behind = [_how_far_behind(seat, scoring) for seat in seats]
    if winners and len(seats) > 2 and min(behind[index] for index in winners) > min(behind):
        return Problem.at(seats[0].line, OUTSCORED, match=match_id, player=seats[min(winners)].player)
    return _ranked([(index not in winners, distance) for index, distance in enumerate(behind)])


def winners_among(seats: Sequence[ResultRow]) -> set[int]:
    """The indexes of the seats that are marked as having won or, if none is, as having drawn."""
    won, drew = set(), set()
    for index, seat in enumerate(seats):
        if not seat.result:
            continue
        outcome = outcome_of(seat.result)
        if outcome == WON:
            won.add(index)
        elif outcome == DREW:
            drew.add(index)
        elif not outcome:
            won |= _named_winners(seat.result, seats)
    return won or drew


def _named_winners(cell: str, seats: Sequence[ResultRow]) -> set[int]:
    indexes = {name_key(seat.player): index for index, seat in enumerate(seats)}
    for names in ([cell], names_in(cell)):
        if all(name_key(name) in indexes for name in names):
            return {indexes[name_key(name)] for name in names}
    return set()


def _how_far_behind(seat: ResultRow, scoring: Scoring) -> float:
    if seat.rank:
        return read_rank(seat.rank)
    score = scoring.values.get(seat.score, 0)
    return score if scoring.lowest_wins else -score


def _ranked(keys: list[Any]) -> tuple[int, ...]:
    """The least key is first. Equal keys share a rank, and the next rank is skipped: 1, 1, 3."""
    in_order = sorted(keys)
    return tuple(in_order.index(key) + 1 for key in keys)
