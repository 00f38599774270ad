"""Patterns in one player's rated matches that are worth a look. None of them proves anything."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from itertools import takewhile
from typing import NamedTuple

from accounts.models import Kind
from conduct.models import CaseKind
from games.models import Forfeit, Origin

FEWEST_THROWN = 5
SHORTEST_STREAK = 10
FEWEST_ABSENCES = 5
ABSENCES = (Forfeit.ABSENT, Forfeit.OUT_OF_TIME)


class SeatResult(NamedTuple):
    player_id: int
    kind: str
    rank: int
    forfeit: str
    own_moves: int


class PlayedMatch(NamedTuple):
    id: str
    origin: str
    started_at: datetime
    finished_at: datetime
    own: SeatResult
    rivals: Sequence[SeatResult]  # without house bots

    @property
    def was_thrown(self) -> bool:
        return self.own.forfeit == Forfeit.RESIGNED and self.own.own_moves == 0


class Finding(NamedTuple):
    winner_id: int | None
    match_ids: list[str]


def thrown_matches(matches: Sequence[PlayedMatch]) -> Iterator[Finding]:
    """The player resigned without a move, and the same rival won."""
    gifts = defaultdict(list)
    for match in matches:
        for rival in match.rivals:
            if match.was_thrown and rival.rank == 1:
                gifts[rival.player_id].append(match.id)
    for winner_id, match_ids in gifts.items():
        if len(match_ids) >= FEWEST_THROWN:
            yield Finding(winner_id, match_ids)


def losing_streaks(matches: Sequence[PlayedMatch]) -> Iterator[Finding]:
    """One person won every recent friendly match with another. Bots are left out, since a weak one always loses."""
    meetings = defaultdict(list)
    for match in matches:
        if match.origin != Origin.FRIENDLY or match.own.kind != Kind.PERSON or match.was_thrown:
            continue
        for rival in match.rivals:
            if rival.kind == Kind.PERSON:
                meetings[rival.player_id].append((match.id, rival.rank == 1 and match.own.rank > 1))
    for winner_id, outcomes in meetings.items():
        streak = [match_id for match_id, _lost in takewhile(lambda outcome: outcome[1], outcomes)]
        if len(streak) >= SHORTEST_STREAK:
            yield Finding(winner_id, streak)


def repeated_absences(matches: Sequence[PlayedMatch]) -> Iterator[Finding]:
    """The player kept others waiting until a seat was forfeited, then sat down again and did the same."""
    abandoned = [match for match in matches if match.own.forfeit in ABSENCES and match.rivals]
    if len(abandoned) < FEWEST_ABSENCES:
        return
    first_end = min(match.finished_at for match in abandoned)
    if any(match.started_at > first_end for match in abandoned):
        yield Finding(None, [match.id for match in abandoned])


# Each is given the matches latest first.
PATTERNS: dict[CaseKind, Callable[[Sequence[PlayedMatch]], Iterator[Finding]]] = {
    CaseKind.THROWN: thrown_matches,
    CaseKind.LOSING_STREAK: losing_streaks,
    CaseKind.ABSENCES: repeated_absences,
}
