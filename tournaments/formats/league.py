"""League rounds. Each group follows its schedule, and is reseated only if the players or past rounds differ from it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from random import Random

from tournaments.formats import local_search, swiss
from tournaments.formats.schedules import MOST_SEATS, Schedule, full_length, schedule
from tournaments.formats.seats import Clashes, SeatHistory, keep_apart, snake, table_sizes
from tournaments.formats.values import (
    MOST_ROUNDS_AT_ONCE,
    Bye,
    Draw,
    Event,
    Pairing,
    Player,
    Reason,
    Round,
    Slot,
    Stage,
)

Seated = list[list[Player]]


def group_sizes(settings: Stage, players: int, min_seats: int = 2) -> Counter[int]:
    """How many groups have each size at the start."""
    groups = _group_count(settings, players, min_seats)
    size, larger = divmod(players, groups)
    return +Counter({size + 1: larger, size: groups - larger})


def _group_count(settings: Stage, players: int, min_seats: int) -> int:
    return max(1, min(settings.groups, players // min_seats))


def length(settings: Stage, members: int) -> int:
    rounds = settings.rounds or full_length(members, settings.table_size)
    return min(rounds, MOST_ROUNDS_AT_ONCE) if settings.at_once else rounds


def planned(settings: Stage, members: int, min_seats: int = 2) -> Schedule:
    """A group's schedule, or none if it has to be drawn round by round."""
    rounds = length(settings, members)
    fits = table_sizes(members, settings.table_size, min_seats) == table_sizes(members, settings.table_size)
    if members < 2 or members * rounds > MOST_SEATS or not fits:
        return ()
    return schedule(members, settings.table_size, rounds, settings.matches_per_table)


def prepare_schedules(settings: Stage, players: int) -> None:
    """Make the groups' schedules now. They are remembered, so that drawing the first round is quick."""
    for members in group_sizes(settings, players):
        planned(settings, members)


def groups_of(event: Event, stage: int, field: Sequence[Player]) -> Seated:
    """Players belong to the group in which they first sat. A newcomer joins the smallest."""
    group_of: dict[Player, int] = {}
    for played in reversed(event.rounds_of(stage)):
        group_of.update((p, group) for group, seated in _by_group(played).items() for table in seated for p in table)
    if not group_of:
        groups = snake(field, _group_count(event.stages[stage], len(field), event.min_seats))
        keep_apart(groups, Clashes(event.entrants))
        return groups
    groups = [[] for _ in range(max(group_of.values()))]
    for player in sorted(field, key=lambda player: player not in group_of):
        (groups[group_of[player] - 1] if player in group_of else min(groups, key=len)).append(player)
    return groups


def _by_group(played: Round) -> dict[int, Seated]:
    """Each group's tables in order, and then its byes."""
    seated = defaultdict(list)
    for table in sorted(played.tables, key=lambda table: Slot.read(table.slot)):
        seated[Slot.read(table.slot).level].append(list(table.players))
    for bye in played.byes:
        seated[Slot.read(bye.slot).level].append([bye.player])
    return seated


def draw(event: Event, stage: int, field: Sequence[Player], random: Random) -> Draw | None:
    league, drawn = _League(event, stage, random), Draw([], [])
    for group, members in enumerate(groups_of(event, stage, field), 1):
        seated = league.seat(group, members)
        drawn.tables.extend(seated)
        if seated:
            resting = league.active.intersection(members).difference(*(table.players for table in seated))
            unpaid = league.scheduled_rests(group, members)
            for player in members:
                if player in resting:
                    side = "rest" if player in unpaid else "group"
                    drawn.byes.append(Bye(player, str(Slot(side, group, 0))))
    return drawn if drawn.tables else None


class _League:
    def __init__(self, event: Event, stage: int, random: Random) -> None:
        self.settings, self.rounds, self.min_seats = event.stages[stage], event.rounds_of(stage), event.min_seats
        self.active, self.random = event.active, random
        self.clashes, self.seats = Clashes(event.entrants, self.rounds), SeatHistory(event.rounds)
        self.opening = _by_group(self.rounds[0]) if self.rounds else {}
        self.evens_out_groups = event.evens_out_groups and self.settings.groups > 1

    def scheduled_rests(self, group: int, members: list[Player]) -> set[Player]:
        """Who sits out a round and gets no point. That is fair only if all in the group sit out equally often."""
        starters = self._starters(group, members)
        if not self.evens_out_groups or length(self.settings, len(starters)) % len(starters):
            return set()
        plan = planned(self.settings, len(starters), self.min_seats)
        if not plan:
            return set()
        lineup = self._lineup(plan, starters)
        return set(lineup) - {lineup[at] for table in plan[len(self.rounds)] for at in table}

    def _starters(self, group: int, members: list[Player]) -> list[Player]:
        return [player for table in self.opening.get(group, ()) for player in table] or members

    def seat(self, group: int, members: list[Player]) -> list[Pairing]:
        starters = self._starters(group, members)
        here = [player for player in members if player in self.active]
        if len(self.rounds) >= length(self.settings, len(starters)) or len(here) < self.min_seats:
            return []
        plan = planned(self.settings, len(starters), self.min_seats)
        lineup = self._lineup(plan, starters)
        due = [[lineup[at] for at in table] for table in plan[len(self.rounds)]] if plan else []
        left = [[player for player in table if player in self.active] for table in due]
        holds = bool(plan) and set(here) <= set(starters) and self._holds(plan, lineup, left)
        seating = [table for table in left if len(table) > 1] if holds else self._reseat(here, left, len(starters))
        if not (holds and left == due):
            seating = [list(self.seats.order(table, self.settings.matches_per_table)) for table in seating]
        reason = Reason("schedule" if holds else "reseated")
        return [
            Pairing(tuple(table), str(Slot("group", group, number)), reasons=(reason, *self.clashes.reasons(table)))
            for number, table in enumerate(seating, 1)
        ]

    def _lineup(self, plan: Schedule, starters: list[Player]) -> list[Player]:
        """The player for each number in the schedule. Once round 1 exists, it fixes this, whatever the seeds."""
        if not plan:
            return starters
        if not self.rounds:
            return _apart(plan, starters, self.clashes)
        numbers = dict.fromkeys([*(at for table in plan[0] for at in table), *range(len(starters))])
        return [player for _, player in sorted(zip(numbers, starters, strict=True))]

    def _holds(self, plan: Schedule, lineup: list[Player], left: Seated) -> bool:
        """Whether the scheduled tables still have valid sizes, and add no repeat meeting that was not planned."""
        sizes = [len(table) for table in left]
        if max(sizes) < 2 or (self.settings.table_size > 2 and min(sizes) < max(self.min_seats, max(sizes) - 1)):
            return False
        meant = Clashes()
        for table in (table for played in plan[: len(self.rounds)] for table in played):
            meant.meet([lineup[at] for at in table])
        pairs = (pair for table in left for pair in combinations(table, 2))
        return all(self.clashes.met[a].get(b, 0) <= meant.met[a].get(b, 0) for a, b in pairs)

    def _reseat(self, here: list[Player], left: Seated, starters: int) -> Seated:
        sizes = table_sizes(len(here), self.settings.table_size, self.min_seats)
        resting = set(swiss.choose_byes(here, sizes, self.rounds, self.clashes))
        points = {player: 0.0 for player in here if player not in resting}
        if self.settings.table_size > 2:
            return local_search.improve(_refill(left, list(points), sizes), self.clashes, points, self.random)
        seating = swiss.seat(list(points), sizes, self.clashes, points, self.seats, self.random)
        single = length(self.settings, starters) <= full_length(starters, 2)
        return [] if single and all(b in self.clashes.met[a] for a, b in combinations(here, 2)) else seating


def _refill(left: Seated, players: list[Player], sizes: list[int]) -> Seated:
    """Keep the fullest of the scheduled tables, and give their empty seats to everyone else."""
    playing = set(players)
    fullest = sorted(([p for p in table if p in playing] for table in left), key=len, reverse=True)
    kept = [table[:size] for table, size in zip(fullest + [[]] * len(sizes), sizes, strict=False)]
    loose = iter(sorted(playing.difference(*kept)))
    return [table + [next(loose) for _ in range(size - len(table))] for table, size in zip(kept, sizes, strict=True)]


def _apart(plan: Schedule, starters: list[Player], clashes: Clashes, tries: int = 200_000) -> list[Player]:
    """Give those who should be kept apart numbers that seldom meet, where the league is short enough to have any."""
    lineup = list(starters)
    if clashes.labels.keys().isdisjoint(starters):
        return lineup
    company: list[list[int]] = [[] for _ in lineup]
    for table in (table for played in plan for table in played):
        for at in table:
            company[at] += [other for other in table if other != at]

    def cost(*numbers: int) -> int:
        return sum(clashes.against(lineup[at], [lineup[other] for other in company[at]]) for at in numbers)

    for a in [*range(len(lineup))] * 2:
        for b in range(len(lineup)):
            if tries <= 0 or not cost(a):
                break
            before, tries = cost(a, b), tries - len(company[a])
            lineup[a], lineup[b] = lineup[b], lineup[a]
            if cost(a, b) >= before:
                lineup[a], lineup[b] = lineup[b], lineup[a]
    return lineup
