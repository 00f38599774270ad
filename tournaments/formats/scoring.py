"""Points and tie-breaks, recomputed from the results each time."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Literal

from msgspec import Struct

from tournaments.formats import duplicate
from tournaments.formats.duplicate import DealPoints
from tournaments.formats.table_results import POINT, counts, shares, totals
from tournaments.formats.values import Event, Pairing, Player, Round, Stage


class RoundPoints(Struct, frozen=True):
    """One round of one player's arithmetic. At a table, `points` is (`beat` + `tied` / 2) / number of `opponents`."""

    round: int
    kind: Literal["played", "bye", "absent", "void", "open"]
    points: float = 0
    slot: str | None = None
    rank: int | None = None
    opponents: tuple[Player, ...] = ()
    beat: tuple[Player, ...] = ()
    tied: tuple[Player, ...] = ()
    deals: tuple[DealPoints, ...] = ()  # in a duplicate stage, where `points` is their sum


class ScoreSheet(Struct):
    """One player's running totals in a stage. Points are in parts of a `POINT`."""

    seed: int
    points: int = 0
    adjustment: int = 0
    match_points: int = 0
    score: int = 0
    wins: int = 0
    lines: list[RoundPoints] = []


Sheets = dict[Player, ScoreSheet]


def score_sheets(event: Event, stage: int, field: Sequence[Player]) -> Sheets:
    sheets = {player: ScoreSheet(seed) for seed, player in enumerate(field, 1)}
    for played in event.rounds_of(stage):
        _score_round(sheets, played, event.stages[stage])
    for adjustment in event.adjustments:
        if adjustment.stage == stage and (sheet := sheets.get(adjustment.player)):
            sheet.adjustment += round(adjustment.points * POINT)
            sheet.points += round(adjustment.points * POINT)
    return sheets


def _score_round(sheets: Sheets, played: Round, settings: Stage) -> None:
    if settings.is_duplicate:
        _score_deals(sheets, played)
    else:
        for table in played.tables:
            _score_table(sheets, played.number, table)
    for bye in played.byes:
        sheets[bye.player].points += bye.points * POINT
        sheets[bye.player].lines.append(RoundPoints(played.number, "bye", bye.points, bye.slot))
    if not settings.is_bracket:
        # A league's smaller groups finish early, and those who wait for the others are not absent.
        waiting = set(played.field).difference(played.absent) if settings.format == "league" else set()
        for player in sheets.keys() - played.present - waiting:
            sheets[player].lines.append(RoundPoints(played.number, "absent"))


def _score_deals(sheets: Sheets, played: Round) -> None:
    """Each deal counts as soon as it is finished."""
    scored = duplicate.score_round(played)
    for table in played.tables:
        [player] = table.players
        sheet, deals = sheets[player], tuple(scored[player])
        points = round(sum(deal.exact_points for deal in deals) * POINT)
        sheet.points += points
        for match in table.matches:
            if outcome := duplicate.outcome_of(player, match):
                sheet.score += outcome.score
                sheet.wins += outcome.rank == 1
        kind: Literal["played", "open"] = "played" if table.is_over else "open"
        sheet.lines.append(RoundPoints(played.number, kind, points / POINT, table.slot, deals=deals))


def _score_table(sheets: Sheets, number: int, table: Pairing) -> None:
    if not counts(table):
        for player in table.players:
            others = tuple(other for other in table.players if other != player)
            sheets[player].lines.append(
                RoundPoints(number, "void" if table.is_over else "open", 0, table.slot, None, others)
            )
        return
    sums = totals(table)
    earned = {player: mine[0] for player, mine in sums.items()}
    for player, share in zip(earned, shares(list(earned.values())), strict=True):
        others = tuple([other for other in earned if other != player])
        beat = tuple([other for other in others if earned[other] < earned[player]])
        tied = tuple([other for other in others if earned[other] == earned[player]])
        sheet, rank = sheets[player], len(earned) - len(beat) - len(tied)
        sheet.points += share
        sheet.match_points += earned[player]
        sheet.score += sums[player][3]
        sheet.wins += rank == 1
        sheet.lines.append(RoundPoints(number, "played", share / POINT, table.slot, rank, others, beat, tied))


def points_per_round(group: Sequence[Player], sheets: Sheets) -> dict[Player, float]:
    """For comparing groups of different sizes. It leaves out byes, open tables and rounds after the group's last."""
    group_rounds: set[int] = set()
    for player in group:
        group_rounds.update(line.round for line in sheets[player].lines if line.kind != "absent")
    averages = {}
    for player in group:
        points, rounds = sheets[player].points, 0
        for line in sheets[player].lines:
            if line.kind == "bye":
                points -= round(line.points * POINT)
            elif line.kind != "open" and line.round in group_rounds:
                rounds += 1
        averages[player] = points / (max(1, rounds) * POINT)
    return averages


def _played(sheet: ScoreSheet) -> list[RoundPoints]:
    return [line for line in sheet.lines if line.kind == "played"]


def _opponents(sheet: ScoreSheet, sheets: Sheets, level: set[Player]) -> float:
    points = [sheets[other].points for line in _played(sheet) for other in line.opponents]
    return sum(points) / (len(points) * POINT) if points else 0


def _beaten(sheet: ScoreSheet, sheets: Sheets, level: set[Player]) -> float:
    lines = _played(sheet)
    halves = sum(sheets[other].points for line in lines for other in line.beat + line.beat + line.tied)
    return halves / (2 * POINT * sum(len(line.opponents) for line in lines)) if lines else 0


def _head_to_head(sheet: ScoreSheet, sheets: Sheets, level: set[Player]) -> float:
    if len(level) == 1:
        return 0
    return sum(
        1 if other in line.beat else -1
        for line in _played(sheet)
        for other in line.opponents
        if other in level and other not in line.tied
    )


# Each function's `level` is the players who tie with this one on every earlier measure.
MEASURES: dict[str, Callable[[ScoreSheet, Sheets, set[Player]], float]] = {
    "points": lambda sheet, sheets, level: sheet.points / POINT,
    "opponents": _opponents,
    "head_to_head": _head_to_head,
    "wins": lambda sheet, sheets, level: sheet.wins,
    "beaten": _beaten,
    "match_points": lambda sheet, sheets, level: sheet.match_points / POINT,
    "score": lambda sheet, sheets, level: sheet.score,
    "seed": lambda sheet, sheets, level: sheet.seed,
}


def measure(players: Sequence[Player], sheets: Sheets, names: Sequence[str]) -> dict[Player, list[float]]:
    """The value of each named measure, for players who are ranked against each other."""
    values: dict[Player, list[float]] = defaultdict(list)
    levels = [list(players)]
    for name in names:
        split = []
        for level in levels:
            among = set(level)
            found = {player: MEASURES[name](sheets[player], sheets, among) for player in level}
            for player, value in found.items():
                values[player].append(value)
            split += [list(equal) for _, equal in groupby(sorted(level, key=found.__getitem__), found.__getitem__)]
        levels = split
    return values
