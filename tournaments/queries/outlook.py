"""What a tournament will be like, worked out from its plan alone, before anyone has entered."""

from collections import Counter
from datetime import datetime, timedelta
from itertools import groupby
from math import ceil
from typing import Literal

from django.utils.translation import gettext as _
from msgspec import Struct

from games.catalogue import rules_of
from tournaments import formats
from tournaments.formats import duplicate
from tournaments.models import Mode
from tournaments.policy import durations, plans
from tournaments.policy.plans import TournamentPlan
from tournaments.queries.match_timing import LEAST_DEMANDING_FIRST, Attendance, MatchTiming

SHORTEST_TURN_FOR_PEOPLE = 20
FEWEST_ON_A_DEAL = 4  # entrants; with fewer, a pool adds more luck than it is worth


class TableCount(Struct):
    seats: int
    count: int


class RoundOutlook(Struct):
    tables: list[TableCount]  # largest first
    byes: int
    if_needed: bool


class StageOutlook(Struct):
    format: str
    players: int
    rounds: list[RoundOutlook]
    repeats: int  # meetings of pairs who have met before, which cannot be avoided
    visits: int  # by a player who is in every round; one visit serves all their open matches
    likely_seconds: int


class PlanWarning(Struct):
    code: Literal[
        "limit_too_tight", "clock_too_tight", "turn_too_short", "no_latest_end", "cut_too_large", "pool_too_large"
    ]
    detail: str
    stage: int | None = None  # from 1


class Outlook(Struct):
    players: int
    stages: list[StageOutlook]
    visits: int
    attendance: Attendance  # how often the most demanding stage needs a player
    seconds_for_each_turn: int  # what a player can afford there, by the turn clock and the bank together
    likely_end: datetime
    latest_end: datetime | None
    warnings: list[PlanWarning]


def outlook_of(plan: TournamentPlan, players: int) -> Outlook:
    """For this many entrants. Refuses an impossible plan as `creating.create` would."""
    plan = plans.checked(plan)
    rules = rules_of(plan.game)
    players = max(2, min(players, plan.capacity or players), plan.fill_to or 0)
    stages = formats.read_stages(plan.stages, rules.min_seats, rules.max_seats)
    outlines = formats.outline(stages, players, rules.min_seats)
    looks, timings, warnings = [], [], []
    for number, (stage, outline) in enumerate(zip(stages, outlines, strict=True), 1):
        seats = max(rules.min_seats, min(stage.table_size, outline.players))
        timings.append(MatchTiming.of(plan, stage, seats))
        looks.append(_stage(plan, stage, outline))
        warnings += _stage_warnings(number, stage, outline, timings[-1])
    longest = durations.longest_run(stages, players, rules.min_seats)
    likely = timedelta(seconds=min(durations.LONGEST, sum(look.likely_seconds for look in looks)))
    warnings += _plan_warnings(plan, stages, timings)
    if plan.mode == Mode.IN_PERSON:  # no clock runs, so only the shape of the event can be wrong
        longest = None
        warnings = [warning for warning in warnings if warning.code == "cut_too_large"]
    return Outlook(
        players=players,
        stages=looks,
        visits=sum(look.visits for look in looks),
        attendance=max((timing.attendance for timing in timings), key=LEAST_DEMANDING_FIRST.index),
        seconds_for_each_turn=ceil(min(timing.time_for_each_turn for timing in timings)),
        likely_end=plan.starts_at + likely,
        latest_end=plan.starts_at + longest if longest else None,
        warnings=warnings,
    )


def _stage(plan: TournamentPlan, stage: formats.Stage, outline: formats.StageOutline) -> StageOutlook:
    rounds: list[RoundOutlook] = []
    for shape, alike in groupby(outline.rounds):
        tables = [TableCount(seats, count) for seats, count in sorted(Counter(shape.sizes).items(), reverse=True)]
        rounds += [RoundOutlook(tables, shape.byes, shape.if_needed)] * len(list(alike))
    if stage.is_duplicate:  # one visit is enough, and somebody will leave it to the last moment
        return StageOutlook(stage.format, outline.players, rounds, 0, 1, stage.round_limit or 0)
    played = [one for one in rounds if one.tables and not one.if_needed]
    side_by_side = [played] if stage.at_once and played else [[one] for one in played]
    # Rounds that are alike are worked out once, since a league may have thousands.
    visits, seconds = 0.0, 0.0
    for together, repeats in groupby(side_by_side):
        count = len(list(repeats))
        timing = MatchTiming.of(plan, stage, together[0].tables[0].seats)
        all_tables = sum(size.count for one in together for size in one.tables)
        visits += count * timing.visits(len(together) * stage.matches_per_table)
        seconds += count * timing.round_seconds(all_tables * stage.matches_per_table)
    return StageOutlook(stage.format, outline.players, rounds, outline.repeats, ceil(visits), ceil(seconds))


def _stage_warnings(
    number: int, stage: formats.Stage, outline: formats.StageOutline, timing: MatchTiming
) -> list[PlanWarning]:
    warnings = []
    pool = duplicate.pool_of(stage, outline.players)
    if pool > 1 and pool * FEWEST_ON_A_DEAL > outline.players:
        detail = _("Stage %(stage)d: with so large a pool, few players will share each deal. Make it smaller.")
        warnings.append(PlanWarning("pool_too_large", detail % {"stage": number}, number))
    if timing.limit_is_too_short:
        warnings.append(PlanWarning("limit_too_tight", _tight_limit_in_words(number, timing), number))
    if stage.cut and stage.cut > outline.players:
        detail = _("Stage %(stage)d: the cut is larger than the field, so everyone will go on.")
        warnings.append(PlanWarning("cut_too_large", detail % {"stage": number}, number))
    return warnings


def _tight_limit_in_words(number: int, timing: MatchTiming) -> str:
    if timing.attendance == "online":
        detail = _(
            "Stage %(stage)d: a match needs each player about %(visits)d times, and their share of the round limit "
            "is too small for that. Lengthen the limit or shorten the match."
        )
        return detail % {"stage": number, "visits": ceil(timing.terms.turns)}
    detail = _(
        "Stage %(stage)d: people who visit morning and evening would forfeit about %(forfeited)s of their matches, "
        "and the limit would stop about %(stopped)s. Lengthen the limit or shorten the match."
    )
    pace = timing.twice_a_day
    return detail % {"stage": number, "forfeited": f"{pace.forfeited:.0%}", "stopped": f"{pace.stopped:.0%}"}


def _plan_warnings(
    plan: TournamentPlan, stages: tuple[formats.Stage, ...], timings: list[MatchTiming]
) -> list[PlanWarning]:
    warnings = []
    paces = [timing.twice_a_day for timing in timings if timing.attendance == "more"]
    if hurried := [pace for pace in paces if pace.clock_is_too_short]:
        worst = max(hurried, key=lambda pace: pace.forfeited)
        detail = _(
            "People who visit morning and evening would miss about %(missed)s of their turns, and forfeit about "
            "%(forfeited)s of their matches. Give them longer for each turn."
        )
        shares = {"missed": f"{worst.missed:.0%}", "forfeited": f"{worst.forfeited:.0%}"}
        warnings.append(PlanWarning("clock_too_tight", detail % shares))
    if plan.admits != "bots" and plan.clock.per_turn < SHORTEST_TURN_FOR_PEOPLE:
        warnings.append(PlanWarning("turn_too_short", _("People will struggle with less than 20 seconds a turn.")))
    if not all(stage.round_limit for stage in stages):
        detail = _("Without a round limit in every stage, no end date can be promised.")
        warnings.append(PlanWarning("no_latest_end", detail))
    return warnings
