"""What the arena prints."""

import json
from collections.abc import Sequence
from typing import Any

import msgspec
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from games.arena.contests import Contest
from games.arena.ranking import Standing
from games.arena.tally import BotScore, Estimate
from games.catalogue import rules_of

FIGURES = ("Head to head", "Wins", "Score", "ms a move", "95th %ile")


def as_json(contest: Contest, lines: Sequence[BotScore]) -> str:
    options = rules_of(contest.game).settle(contest.table_size, contest.options)
    report = {"game": contest.game, "options": options, "matches": contest.matches, "seed": contest.seed}
    if contest.is_league:
        report["seats"] = contest.seats
    return msgspec.json.encode(report | {"confidence": 0.95, "bots": lines}).decode()


def one_table(contest: Contest, lines: Sequence[BotScore]) -> str:
    table = _table(Column("Bot", overflow="fold"), *_figure_columns(FIGURES))
    for line in lines:
        table.add_row(Text(line.bot), *_figures(line))
    return f"{_title(contest)}, with 95% intervals. Ties count half.\n\n{_printed(table)}"


def league(contest: Contest, lines: Sequence[Standing]) -> str:
    figures = _figure_columns(("Head to head", "Wins", "ms a move", "Forfeits"))
    table = _table(Column("Place", justify="right"), Column("Bot", overflow="fold"), *figures, "Clearly ahead of")
    for line in sorted(lines, key=lambda line: line.rank):
        beaten = _places(sorted(lines[other].rank for other in line.ahead_of), lines)
        shares = _interval(line.share, ".1%"), f"{line.wins.mean:.1%}"
        table.add_row(str(line.rank), Text(line.bot), *shares, f"{line.mean_ms:.1f}", f"{line.forfeits:,}", beaten)
    each = min(line.matches for line in lines)
    parts = [
        f"{_title(contest)} at {contest.seats} seats, at least {each:,} for each bot, with 95% intervals. "
        "Ties count half.\n",
        _printed(table),
        "Only the gaps in the last column are beyond luck. More matches may show others.",
    ]
    parts += [_forfeits(line) for line in lines if line.failure]
    return "\n".join(parts)


def failure_with_position(bot: str, problem: str, match: dict[str, Any]) -> str:
    return f"{_failure(bot, problem, match)}\nThe position, as passed to choose(match):\n{position(match)}"


def position(match: dict[str, Any]) -> str:
    """JSON, with a line for each field."""
    fields = ",\n".join(f" {json.dumps(field)}: {json.dumps(value)}" for field, value in match.items())
    return f"{{\n{fields}\n}}"


def _failure(bot: str, problem: str, match: dict[str, Any] | None) -> str:
    if match is None:
        return f"{bot} {problem}"
    return f"In match {match['id']}, turn {match['turn']}, {bot} at seat {match['seat']} {problem}"


def _forfeits(line: Standing) -> str:
    assert line.failure
    fate = "was withdrawn, and forfeited" if line.withdrawn else "forfeited"
    cause = _failure(line.bot, line.failure.problem, line.failure.match)
    return f"\n{line.bot} {fate} {line.forfeits:,} of its {line.matches:,} matches.\n{cause}"


def _places(beaten: list[int], lines: Sequence[Standing]) -> str:
    """Such as "place 4, 7 down". A place that several share is named only if all of them are beaten."""
    everyone = [line.rank for line in lines]
    places = sorted({place for place in beaten if beaten.count(place) == everyone.count(place)})
    if not places:
        return "-"
    unbeaten = max(set(everyone) - set(places))
    single = [str(place) for place in places if place < unbeaten]
    rest = [place for place in places if place > unbeaten]
    if rest:
        single.append(f"{rest[0]} down" if len(rest) > 1 else str(rest[0]))
    return f"place {', '.join(single)}"


def _title(contest: Contest) -> str:
    return f"{rules_of(contest.game).name}, {contest.matches:,} {'match' if contest.matches == 1 else 'matches'}"


def _table(*columns: Column | str) -> Table:
    return Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)


def _figure_columns(names: Sequence[str]) -> list[Column]:
    return [Column(name, justify="right") for name in names]


def _figures(line: BotScore) -> list[str]:
    estimates = _interval(line.share, ".1%"), _interval(line.wins, ".1%"), _interval(line.score, ".1f")
    return [*estimates, f"{line.mean_ms:.1f}", f"{line.p95_ms:.1f}"]


def _printed(table: Table) -> str:
    paper = Console(width=120, color_system=None)
    with paper.capture() as captured:
        paper.print(table)
    return captured.get()


def _interval(estimate: Estimate, spec: str) -> str:
    bounds = "" if estimate.low is None else f" ({estimate.low:{spec}} to {estimate.high:{spec}})"
    return f"{estimate.mean:{spec}}{bounds}"
