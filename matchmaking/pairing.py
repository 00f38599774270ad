"""Who sits with whom, among players who want the same kind of table. Pure: no database, clock or chance."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

NEAR = 200  # rating points between a table's best and worst, at first
WIDENING = 20  # more points for each second of waiting
PATIENCE = 30  # seconds, after which any ratings will do
REPEAT_WAIT = 10  # seconds that the same company waits, if others of the queue are still at their tables
CHOICE_PER_SEAT = 4  # how many neighbours in rating are considered for each seat
LONGEST_SEARCH = 200  # neighbours looked at to find those


@dataclass(frozen=True)
class Seeker:
    id: int
    owner: int  # its own id, unless it is a bot that has an owner
    rating: float
    waited: float  # seconds
    is_bot: bool = False
    takes_outside_bots: bool = False
    takes_house_bots: bool = False  # it has waited as long as it chose to
    recent_company: Sequence[int] = ()  # latest last
    avoids: Collection[int] = ()  # the owners who have blocked its owner, or whom its owner has blocked


def may_sit_together(one: Seeker, other: Seeker) -> bool:
    """Every rule that keeps two players apart, however long they wait."""
    if one.owner == other.owner or other.owner in one.avoids or one.owner in other.avoids:
        return False
    if one.is_bot != other.is_bot:
        person = other if one.is_bot else one
        return person.takes_outside_bots
    return True


def pair(seekers: Sequence[Seeker], seats: int, *, others_are_playing: bool = False) -> list[list[Seeker]]:
    """The tables to start now, with each seeker at one at most. House bots are to fill those that are short."""
    line = _RatingLine(seekers)
    tables = []
    for first in _in_order_of_choosing(seekers):
        if first in line:
            table = _best_table(first, line.neighbours(first), seats)
            if len(table) == seats and _is_good_enough(table, others_are_playing):
                line.remove(table)
                tables.append(table)
    return tables + _tables_with_house_bots([seeker for seeker in seekers if seeker in line], seats)


def _tables_with_house_bots(seekers: Sequence[Seeker], seats: int) -> list[list[Seeker]]:
    willing = [seeker for seeker in seekers if seeker.takes_house_bots]
    line = _RatingLine(willing)
    tables = []
    for first in _in_order_of_choosing(willing):
        if first in line:
            table = _best_table(first, line.neighbours(first), seats)
            line.remove(table)
            tables.append(table)
    return tables


def _in_order_of_choosing(seekers: Sequence[Seeker]) -> list[Seeker]:
    """The order in which seekers choose their tables.

    First come those who have waited `PATIENCE` seconds. Next come those whose recent opponents are also
    waiting, so that they choose while new opponents are still free.
    """
    waiting = {seeker.id for seeker in seekers}

    def priority(seeker: Seeker) -> tuple[bool, bool, float]:
        return seeker.waited < PATIENCE, waiting.isdisjoint(seeker.recent_company), -seeker.waited

    return sorted(seekers, key=priority)


def _best_table(first: Seeker, neighbours: Iterable[Seeker], seats: int) -> list[Seeker]:
    """Add one player at a time: whoever is least familiar to the table and, among those, nearest in rating."""
    candidates = _candidates_for(first, neighbours, CHOICE_PER_SEAT * seats)
    table = [first]

    def cost(candidate: Seeker) -> tuple[int, float, float]:
        return _familiarity(candidate, table), abs(candidate.rating - first.rating), -candidate.waited

    while candidates and len(table) < seats:
        chosen = min(candidates, key=cost)
        table.append(chosen)
        candidates = [candidate for candidate in candidates if may_sit_together(chosen, candidate)]
    return table


def _candidates_for(first: Seeker, neighbours: Iterable[Seeker], most_owners: int) -> list[Seeker]:
    """Owners are counted, since one owner's bots can fill only one seat."""
    candidates = []
    owners = set()
    for neighbour in neighbours:
        if may_sit_together(first, neighbour):
            candidates.append(neighbour)
            owners.add(neighbour.owner)
            if len(owners) == most_owners:
                break
    return candidates


def _familiarity(seeker: Seeker, table: Sequence[Seeker]) -> int:
    """How much the seeker has met this table's players lately: 0 for not at all. Later meetings weigh more."""
    familiarity = 0
    for other in table:
        if other.id in seeker.recent_company or seeker.id in other.recent_company:
            familiarity += _memory_of(other, seeker) + _memory_of(seeker, other)
    return familiarity


def _memory_of(other: Seeker, seeker: Seeker) -> int:
    return sum(weight for weight, met in enumerate(seeker.recent_company, start=1) if met == other.id)


def _is_good_enough(table: Sequence[Seeker], others_are_playing: bool) -> bool:
    if any(seeker.takes_house_bots for seeker in table):
        return True  # a seeker's wait is over, and any players are better than house bots
    waited = max(seeker.waited for seeker in table)
    if others_are_playing and waited < REPEAT_WAIT and any(_familiarity(seeker, table) for seeker in table):
        return False
    ratings = [seeker.rating for seeker in table]
    return waited >= PATIENCE or max(ratings) - min(ratings) <= NEAR + WIDENING * waited


class _RatingLine:
    """The seekers who have no table yet, in order of rating. It is a linked list, so that leaving it is quick."""

    def __init__(self, seekers: Sequence[Seeker]) -> None:
        ordered = sorted(seekers, key=lambda seeker: (seeker.rating, -seeker.waited))
        ids = [seeker.id for seeker in ordered]
        self._below: dict[int, Seeker | None] = dict(zip(ids, [None, *ordered], strict=False))
        self._above: dict[int, Seeker | None] = dict(zip(ids, [*ordered[1:], None], strict=False))

    def __contains__(self, seeker: Seeker) -> bool:
        return seeker.id in self._below

    def neighbours(self, seeker: Seeker) -> Iterator[Seeker]:
        """Nearest in rating first."""
        below, above = self._below[seeker.id], self._above[seeker.id]
        for _ in range(LONGEST_SEARCH):
            if below and (not above or seeker.rating - below.rating <= above.rating - seeker.rating):
                yield below
                below = self._below[below.id]
            elif above:
                yield above
                above = self._above[above.id]
            else:
                return

    def remove(self, seekers: Iterable[Seeker]) -> None:
        for seeker in seekers:
            below, above = self._below.pop(seeker.id), self._above.pop(seeker.id)
            if below:
                self._above[below.id] = above
            if above:
                self._below[above.id] = below
