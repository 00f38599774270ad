import json
from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

import msgspec
from django.core.management.base import BaseCommand, CommandError
from rich import box
from rich.console import Console
from rich.progress import track
from rich.table import Column, Table
from rich.text import Text

from games.arena import pool
from games.arena.matches import BotFailed, Contest
from games.arena.tally import BotScore, Estimate, tally
from games.catalogue import OFFERINGS, rules_of
from games.rules.contract import BadSetup


class Command(BaseCommand):
    help = "Play bots against each other offline. Each deal is replayed with the seats rotated."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("game", metavar="GAME", help=", ".join(OFFERINGS))
        bots = "one for each seat: easy, normal, expert, random, or a Python file with choose(match)"
        parser.add_argument("bots", metavar="BOT", nargs="+", help=bots)
        parser.add_argument("--matches", type=int, default=100, metavar="N", help="default: 100")
        parser.add_argument("--option", type=_option, action="append", default=[], metavar="NAME=VALUE")
        parser.add_argument("--seed", type=int, default=0, help="another number gives other deals")
        parser.add_argument("--jobs", type=int, default=pool.cores(), help="processes; default: one for each core")
        patience = "how long your own bot may take over a move; default: 10; 0: no limit"
        parser.add_argument("--patience", type=float, default=10, metavar="SECONDS", help=patience)
        parser.add_argument("--json", action="store_true", dest="as_json", help="report in JSON")

    def handle(self, *args: Any, game: str, bots: list[str], jobs: int, as_json: bool, **flags: Any) -> None:
        contest = Contest(game, tuple(bots), flags["matches"], dict(flags["option"]), flags["seed"], flags["patience"])
        try:
            lines = _run(contest, jobs)
        except BadSetup as error:
            raise CommandError(str(error)) from None
        except BotFailed as failure:
            if as_json:
                self.stdout.write(json.dumps({"failure": vars(failure)}))
            raise CommandError(_account_of(failure)) from None
        except KeyboardInterrupt:
            raise CommandError("Interrupted.", returncode=130) from None
        self.stdout.write(_json(contest, lines) if as_json else _text(contest, lines))


def _option(text: str) -> tuple[str, object]:
    name, _, value = text.partition("=")
    try:
        return name, json.loads(value.lower())
    except (ValueError, RecursionError):
        raise ArgumentTypeError(f"write NAME=VALUE with a whole number, true or false, not {text!r:.40}") from None


def _run(contest: Contest, jobs: int) -> list[BotScore]:
    pool.check(contest)
    if jobs < 1:
        raise BadSetup("There must be at least one job.")
    screen = Console(stderr=True)
    bouts = pool.bouts_of(contest, jobs)
    shown = track(bouts, "Playing", contest.matches, console=screen, transient=True, disable=not screen.is_terminal)
    return tally(contest, list(shown))


def _account_of(failure: BotFailed) -> str:
    match = failure.match
    position = ",\n".join(f" {json.dumps(field)}: {json.dumps(value)}" for field, value in match.items())
    return (
        f"In match {match['id']}, turn {match['turn']}, {failure.bot} at seat {match['seat']} {failure.problem}\n"
        f"The position, as passed to choose(match):\n{{\n{position}\n}}"
    )


def _json(contest: Contest, lines: list[BotScore]) -> str:
    options = rules_of(contest.game).settle(len(contest.bots), contest.options)
    report = {"game": contest.game, "options": options, "matches": contest.matches, "seed": contest.seed}
    return msgspec.json.encode(report | {"confidence": 0.95, "bots": lines}).decode()


def _text(contest: Contest, lines: list[BotScore]) -> str:
    figures = (Column(name, justify="right") for name in ("Head to head", "Wins", "Score", "ms a move", "95th %ile"))
    table = Table(Column("Bot", overflow="fold"), *figures, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for line in lines:
        estimates = _interval(line.share, ".1%"), _interval(line.wins, ".1%"), _interval(line.score, ".1f")
        table.add_row(Text(line.bot), *estimates, f"{line.mean_ms:.1f}", f"{line.p95_ms:.1f}")
    paper = Console(width=120, color_system=None)
    with paper.capture() as captured:
        paper.print(table)
    played = f"{contest.matches:,} {'match' if contest.matches == 1 else 'matches'}"
    return f"{rules_of(contest.game).name}, {played}, with 95% intervals. Ties count half.\n\n{captured.get()}"


def _interval(estimate: Estimate, spec: str) -> str:
    bounds = "" if estimate.low is None else f" ({estimate.low:{spec}} to {estimate.high:{spec}})"
    return f"{estimate.mean:{spec}}{bounds}"
