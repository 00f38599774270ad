"""What a tournament will be like, worked out from its plan alone, before anyone has entered."""

from collections import Counter
from datetime import datetime, timedelta
from itertools import groupby
from math import ceil
from typing import Any, Literal

from django.utils.translation import gettext as _
from msgspec import Struct

from games.catalogue import rules_of
from games.rules.chance import SeededChance
from games.rules.contract import Game
from games.rules.position import Position
from tournaments import formats
from tournaments.policy import durations, plans
from tournaments.policy.plans import TournamentPlan

# The likely end supposes that people answer in a quarter of their clock, but within four hours, and bots at once.
ANSWER_SHARE, SLOWEST_ANSWER, BOT_ANSWER = 0.25, 4 * 3_600, 0.2
SHORTEST_TURN_FOR_PEOPLE = 20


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
    visits: int  # by a player who is in every round; one visit serves all of a table's matches
    likely_seconds: int


class PlanWarning(Struct):
    code: Literal["limit_too_tight", "turn_too_short", "no_latest_end", "cut_too_large"]
    detail: str
    stage: int | None = None  # from 1


class Outlook(Struct):
    players: int
    stages: list[StageOutlook]
    visits: int
    likely_end: datetime
    latest_end: datetime | None
    warnings: list[PlanWarning]


def outlook_of(plan: TournamentPlan, players: int) -> Outlook:
    """For this many entrants. Refuses an impossible plan as `creating.create` would."""
    plan = plans.checked(plan)
    rules, players = rules_of(plan.game), max(2, min(players, plan.capacity or players), plan.fill_to or 0)
    stages = formats.read_stages(plan.stages, rules.min_seats, rules.max_seats)
    outlines = formats.outline(stages, players, rules.min_seats)
    looks = [_stage(plan, rules, stage, outline) for stage, outline in zip(stages, outlines, strict=True)]
    longest = durations.longest_run(stages, players, rules.min_seats)
    likely = timedelta(seconds=min(durations.LONGEST, sum(look.likely_seconds for look in looks)))
    return Outlook(
        players,
        looks,
        sum(look.visits for look in looks),
        plan.starts_at + likely,
        plan.starts_at + longest if longest else None,
        _warnings(plan, rules, stages, outlines),
    )


def _stage(plan: TournamentPlan, rules: Game[Any], stage: formats.Stage, outline: formats.StageOutline) -> StageOutlook:
    rounds: list[RoundOutlook] = []
    largest: Counter[int] = Counter()  # rounds, by the size of their largest table
    for shape, alike in groupby(outline.rounds):
        length = len(list(alike))
        tables = [TableCount(seats, count) for seats, count in sorted(Counter(shape.sizes).items(), reverse=True)]
        rounds += [RoundOutlook(tables, shape.byes, shape.if_needed)] * length
        if tables and not shape.if_needed:
            largest[tables[0].seats] += length
    visits, seconds = 0.0, 0.0
    for seats, count in largest.items():
        visits += count * _visits(plan, rules, seats)
        seconds += count * min(_match_seconds(plan, rules, seats), stage.round_limit or durations.LONGEST)
    return StageOutlook(stage.format, outline.players, rounds, outline.repeats, ceil(visits), ceil(seconds))


def _visits(plan: TournamentPlan, rules: Game[Any], seats: int) -> float:
    return rules.visits(seats, rules.settle(seats, plan.options))


def _answer_seconds(plan: TournamentPlan) -> float:
    return BOT_ANSWER if plan.admits == "bots" else min(plan.clock.per_turn * ANSWER_SHARE, SLOWEST_ANSWER)


def _match_seconds(plan: TournamentPlan, rules: Game[Any], seats: int) -> float:
    """Seats that move in turn wait for each other; those that move together, only for the slowest."""
    table, _events = Position.deal(rules, seats, rules.settle(seats, plan.options), SeededChance("0" * 64))
    waits = seats if len(table.to_move) <= 1 else sum(1 / seat for seat in range(1, seats + 1))
    return _visits(plan, rules, seats) * waits * _answer_seconds(plan)


def _warnings(
    plan: TournamentPlan, rules: Game[Any], stages: tuple[formats.Stage, ...], outlines: list[formats.StageOutline]
) -> list[PlanWarning]:
    warnings = []
    for number, (stage, outline) in enumerate(zip(stages, outlines, strict=True), 1):
        seats = min(stage.table_size, outline.players)
        visits = _visits(plan, rules, seats)
        if stage.round_limit and stage.round_limit / seats < visits * _answer_seconds(plan):
            detail = _(
                "Stage %(stage)d: a match needs each player about %(visits)d times, and their share of the round limit "
                "is too small for that. Lengthen the limit or shorten the match."
            )
            warnings.append(PlanWarning("limit_too_tight", detail % {"stage": number, "visits": ceil(visits)}, number))
        if stage.cut and stage.cut > outline.players:
            detail = _("Stage %(stage)d: the cut is larger than the field, so everyone will go on.")
            warnings.append(PlanWarning("cut_too_large", detail % {"stage": number}, number))
    if plan.admits != "bots" and plan.clock.per_turn < SHORTEST_TURN_FOR_PEOPLE:
        warnings.append(PlanWarning("turn_too_short", _("People will struggle with less than 20 seconds a turn.")))
    if not all(stage.round_limit for stage in stages):
        detail = _("Without a round limit in every stage, no end date can be promised.")
        warnings.append(PlanWarning("no_latest_end", detail))
    return warnings
