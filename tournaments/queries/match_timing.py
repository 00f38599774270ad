"""How long a plan's matches are likely to take, and how often they need a player."""

from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Literal

from games.catalogue import rules_of
from games.clocks import deadlines
from tournaments.formats import Stage
from tournaments.policy import pace
from tournaments.policy.plans import TournamentPlan

# How often a player must come. `online`: they stay at the table. `more`: two visits a day are too few.
Attendance = Literal["once_a_day", "twice_a_day", "more", "online"]
LEAST_DEMANDING_FIRST: tuple[Attendance, ...] = ("once_a_day", "twice_a_day", "more", "online")

LONGEST_ONLINE_TURN = 600
ONLINE_ANSWER, BOT_ANSWER = 15, 0.2  # seconds; supposed, not simulated


@dataclass(frozen=True)
class MatchTiming:
    """For the matches of one stage, at tables of one size."""

    terms: pace.TableTerms
    for_bots: bool
    is_duplicate: bool  # then nobody waits for anyone, and one visit is enough

    @classmethod
    def of(cls, plan: TournamentPlan, stage: Stage, seats: int) -> "MatchTiming":
        rules = rules_of(plan.game)
        turns = rules.visits(seats, rules.settle(seats, plan.options))
        limit = stage.round_limit or inf
        bank = limit * deadlines.bank_share(rules, seats)
        terms = pace.TableTerms(seats, turns, rules.seats_move_together, plan.clock.per_turn, limit, bank)
        return cls(terms, for_bots=plan.admits == "bots", is_duplicate=stage.is_duplicate)

    @property
    def twice_a_day(self) -> pace.Pace:
        return pace.estimate(self.terms, pace.TWICE_A_DAY)

    @cached_property
    def attendance(self) -> Attendance:
        if self.is_duplicate:
            return "once_a_day"
        if self.for_bots or self.terms.per_turn <= LONGEST_ONLINE_TURN:
            return "online"
        if not self.twice_a_day.suits:
            return "more"
        return "once_a_day" if pace.estimate(self.terms, pace.ONCE_A_DAY).suits else "twice_a_day"

    @property
    def is_daily(self) -> bool:
        return self.attendance in ("once_a_day", "twice_a_day")

    @property
    def time_for_each_turn(self) -> float:
        """What a player can afford, by the turn clock and the bank together."""
        if self.is_duplicate:
            return self.terms.limit / self.terms.turns
        return min(self.terms.per_turn, self.terms.bank / self.terms.turns)

    @property
    def limit_is_too_short(self) -> bool:
        if self.is_duplicate:
            return False
        if self.attendance == "online":
            return self.terms.bank < self.terms.turns * self._answer_seconds
        return self.twice_a_day.limit_is_too_short

    def round_seconds(self, matches: int) -> float:
        """Until the last of so many matches, played side by side, is over."""
        if self.is_daily:
            return self.twice_a_day.slowest_of(matches)
        waits = 1 if self.terms.together else self.terms.seats
        return min(self.terms.limit, self.terms.turns * waits * self._answer_seconds)

    def visits(self, matches: int) -> float:
        """How many visits find a turn waiting, for a player who has so many matches side by side."""
        if not self.is_daily:
            return self.terms.turns
        visits_a_day = len(pace.TWICE_A_DAY) * (1 - pace.SKIPPED)
        all_visits = max(self.terms.turns, visits_a_day * self.twice_a_day.slowest_of(1) / pace.DAY)
        chance_of_no_turn = (1 - self.terms.turns / all_visits) ** matches
        return all_visits * (1 - chance_of_no_turn)

    @property
    def _answer_seconds(self) -> float:
        if self.for_bots:
            return BOT_ANSWER
        if self.attendance == "online":
            return min(self.terms.per_turn / 2, ONLINE_ANSWER)
        return self.time_for_each_turn / 2
