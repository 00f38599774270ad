"""One tournament played through the real services, jumping from each visit or timer to the next. See `pace.py`."""

import heapq
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count
from random import Random
from typing import Any
from zoneinfo import ZoneInfo

import time_machine
from django.db.models import Min, Sum
from msgspec.structs import replace

from accounts.models import User
from games.bots.sight import Sight
from games.catalogue import offering_of, rules_of
from games.models import Ending, LiveMatch, LiveSeat, Match, Seat
from games.play import moves, standing_orders
from games.queries import match_state
from games.queries.schemas import MatchState
from games.referee import resolving
from games.rules.pets.cards import AIMED_AT_RIVALS, CHARMER, CRYSTAL_BALL, GUESSES, KING
from tournaments.actions import creating
from tournaments.actions.entering import entries
from tournaments.director import sweep
from tournaments.log import Intent
from tournaments.models import Table
from tournaments.organiser import presets
from tournaments.policy import pace
from tournaments.policy.plans import TournamentPlan

CREATED = datetime(2027, 1, 4, 12, tzinfo=UTC)
# Both last for the round or deal in which they are given.
KAENG_ORDERS = {"shed_above": 12, "call_at": 5}
WRIGGLE_ORDERS = {"grabs": [{"up_to_snakes": 3, "count": 4}, {"up_to_snakes": 6, "count": 2}], "bank_at": 8}

_numbers = count(1)


@dataclass
class Outcome:
    days: float = 0
    fewest_tables: int = 0  # of any one player
    counts: Counter[str] = field(default_factory=Counter)


def plan_for(preset: str, game: str, zone: str) -> TournamentPlan:
    plan = presets.plan_from(presets.PRESETS[preset], zone, CREATED)
    return replace(plan, name="Pace", game=game, options=dict(rules_of(game).short_options))


class Simulation:
    def __init__(self, plan: TournamentPlan, people: int, zones: list[str], orders_share: float, seed: str) -> None:
        self.random = Random(seed)
        self.counts: Counter[str] = Counter()
        organiser = User.objects.create(username=f"organiser{next(_numbers)}", is_organiser=True)
        self.tournament = creating.create(plan, Intent(organiser, CREATED))
        self.people = []
        for index in range(people):
            person = User.objects.create(username=f"player{next(_numbers)}", time_zone=zones[index % len(zones)])
            entries.enter(self.tournament, Intent(person, CREATED))
            self.people.append(person)
        leaving_orders = self.random.sample(self.people, round(people * orders_share))
        self.leave_orders = {person.pk for person in leaving_orders}

    def run(self) -> Outcome:
        visits = heapq.merge(*(self._visits_of(person) for person in self.people))
        with time_machine.travel(self.tournament.starts_at, tick=False) as clock:
            self._run_timers(self.tournament.starts_at)
            timer = self._next_timer()
            for visited_at, player_id in visits:
                while timer and timer <= visited_at:
                    clock.move_to(timer)
                    self._run_timers(timer)
                    timer = self._next_timer()
                if self.tournament.is_over:
                    break
                clock.move_to(visited_at)
                if self._visit(player_id, visited_at):
                    self._direct(visited_at)
                    timer = self._next_timer()
        return self._outcome()

    def _visits_of(self, person: User) -> Iterator[tuple[datetime, int]]:
        midnight = CREATED.astimezone(ZoneInfo(person.time_zone)).replace(hour=0)
        for seconds in pace.visit_times(pace.TWICE_A_DAY, Random(self.random.random())):
            moment = (midnight + timedelta(seconds=seconds)).astimezone(UTC)
            if moment >= self.tournament.starts_at:
                yield moment, person.pk

    def _next_timer(self) -> datetime | None:
        soonest = LiveMatch.objects.aggregate(soonest=Min("wake_at"))["soonest"]
        return None if soonest is None else datetime.fromtimestamp(soonest + 0.001, UTC)

    def _run_timers(self, now: datetime) -> None:
        while resolving.resolve_timers(now, expired_by=now.timestamp()):
            pass
        self._direct(now)

    def _direct(self, now: datetime) -> None:
        while sweep.direct_due(now):
            pass
        self.tournament.refresh_from_db(fields=["status", "started_at", "finished_at"])

    def _visit(self, player_id: int, now: datetime) -> bool:
        """A visit takes no time, and lasts until no table waits. Says whether any did."""
        self.counts["visits"] += 1
        waiting = match_state.inbox(player_id)
        had_a_turn = bool(waiting)
        self.counts["visits with a turn"] += had_a_turn
        while waiting:
            moves.submit_moves([self._move(player_id, state) for state in waiting], now)
            resolving.resolve_moves(now)
            self.counts["turns taken"] += len(waiting)
            waiting = match_state.inbox(player_id)
        if had_a_turn and player_id in self.leave_orders:
            self._leave_orders(player_id, now)
        return had_a_turn

    def _move(self, player_id: int, state: MatchState) -> moves.SubmittedMove:
        assert state.seat is not None
        sight = Sight(state.seat, len(state.seats), state.options, state.view, state.legal)
        sight = sight.knowing(match_state.events_of(state.id, state.seat))
        action = offering_of(state.game).bots["normal"](sight, self.random)
        return moves.SubmittedMove(player_id, state.id, state.turn, action)

    def _leave_orders(self, player_id: int, now: datetime) -> None:
        seats = LiveSeat.objects.filter(player_id=player_id, has_orders=False, left_at=None)
        for match_id in seats.values_list("match_id", flat=True):
            if orders := self._orders_for(match_id, player_id):
                standing_orders.give(player_id, match_id, orders, now)

    def _orders_for(self, match_id: str, player_id: int) -> dict[str, Any] | None:
        if self.tournament.game != "pets":
            return {"kaeng": KAENG_ORDERS, "wriggle": WRIGGLE_ORDERS}[self.tournament.game]
        return _pets_orders(match_state.state_of(match_id, player_id), self.random)

    def _outcome(self) -> Outcome:
        tournament, counts = self.tournament, self.counts
        assert tournament.finished_at
        matches = Match.objects.filter(fixture__round__tournament=tournament)
        seats = Seat.objects.filter(match__in=matches)
        tables = Table.objects.filter(round__tournament=tournament)
        counts["seats"] = seats.count()
        counts["seats forfeited"] = seats.exclude(forfeit="").count()
        counts["turns missed"] = seats.aggregate(missed=Sum("timeouts"))["missed"]
        counts["tables"] = tables.count()
        counts["tables stopped"] = tables.filter(fixtures__match__ending=Ending.LIMIT).distinct().count()
        tables_of: Counter[int] = Counter()
        for players in tables.values_list("players", flat=True):
            tables_of.update(players if len(players) >= 4 else [])
        days = (tournament.finished_at - tournament.starts_at) / timedelta(days=1)
        return Outcome(days, min(tables_of[person.pk] for person in self.people), counts)


def _pets_orders(state: MatchState, random: Random) -> dict[str, Any] | None:
    """Play the card in hand unless a lower one is drawn."""
    assert state.seat is not None
    if state.view["out"][state.seat] or state.view["hand"] == [KING]:
        return None
    [card] = state.view["hand"]
    action = {"type": "play", "card": card}
    if card in (*AIMED_AT_RIVALS, CHARMER):
        rivals = [seat for seat, is_out in enumerate(state.view["out"]) if seat != state.seat and not is_out]
        action["target"] = random.choice(rivals)
    if card == CRYSTAL_BALL:
        action["guess"] = random.choice(GUESSES)
    return {"action": action, "unless_drawn": list(range(card))}
