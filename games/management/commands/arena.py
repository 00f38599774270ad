import json
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from msgspec.structs import replace
from rich.console import Console
from rich.progress import track

from games.arena import reports, workers
from games.arena.contests import Contest
from games.arena.matches import BotFailed, Bout
from games.arena.ranking import standings
from games.arena.tally import tally
from games.catalogue import OFFERINGS
from games.rules.contract import BadSetup


class Command(BaseCommand):
    help = "Play bots against each other offline. Every bot plays each deal from every seat."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("game", metavar="GAME", help=", ".join(OFFERINGS))
        bots = "easy, normal, expert, random, or a Python file with choose(match); one for each seat, without --seats"
        parser.add_argument("bots", metavar="BOT", nargs="+", help=bots)
        seats = "rank any number of bots at tables of this size; a crash then costs only that bot"
        parser.add_argument("--seats", type=int, metavar="K", help=seats)
        parser.add_argument("--matches", type=int, default=100, metavar="N", help="in all; default: 100")
        parser.add_argument("--option", type=_option, action="append", default=[], metavar="NAME=VALUE")
        parser.add_argument("--seed", type=int, default=0, help="another number gives other deals")
        parser.add_argument("--jobs", type=int, default=workers.cores(), help="processes; default: one for each core")
        patience = "how long your own bot may take over a move; default: 10; 0: no limit"
        parser.add_argument("--patience", type=float, default=10, metavar="SECONDS", help=patience)
        parser.add_argument("--all-events", action="store_true", help="give bots the events of earlier rounds too")
        parser.add_argument("--save", type=Path, metavar="FILE.jsonl", help="keep the records, for `slowplay show`")
        parser.add_argument("--json", action="store_true", dest="as_json", help="report in JSON")

    def handle(self, *args: Any, game: str, bots: list[str], as_json: bool, **flags: Any) -> None:
        contest = Contest(
            game,
            tuple(bots),
            flags["matches"],
            options=dict(flags["option"]),
            seed=flags["seed"],
            patience=flags["patience"],
            seats=flags["seats"],
            all_events=flags["all_events"],
        )
        try:
            self.stdout.write(_run(contest, flags["jobs"], flags["save"], as_json))
        except BadSetup as error:
            raise CommandError(str(error)) from None
        except BotFailed as failure:
            if as_json:
                self.stdout.write(json.dumps({"failure": vars(failure)}))
            raise CommandError(reports.failure_with_position(failure.bot, failure.problem, failure.match)) from None
        except KeyboardInterrupt:
            raise CommandError("Interrupted.", returncode=130) from None


def _option(text: str) -> tuple[str, object]:
    name, _, value = text.partition("=")
    try:
        return name, json.loads(value.lower())
    except (ValueError, RecursionError):
        raise ArgumentTypeError(f"write NAME=VALUE with a whole number, true or false, not {text!r:.40}") from None


def _run(contest: Contest, jobs: int, save: Path | None, as_json: bool) -> str:
    workers.check(contest)
    if jobs < 1:
        raise BadSetup("There must be at least one job.")
    if save and save.suffix.lower() == ".py":  # `--save *.py` would otherwise overwrite the first bot
        raise BadSetup(f"--save would overwrite {save}. Name a file for the records, such as league.jsonl.")
    running = workers.Workers(contest, jobs, recorded=bool(save))
    screen = Console(stderr=True)
    with closing(running.bouts()) as played:
        kept = _saving(played, save) if save else played
        shown = track(kept, "Playing", contest.matches, console=screen, transient=True, disable=not screen.is_terminal)
        bouts = list(shown)
    if contest.is_league:
        table = standings(contest, bouts, running.withdrawn)
        return reports.as_json(contest, table) if as_json else reports.league(contest, table)
    lines = tally(contest, bouts)
    return reports.as_json(contest, lines) if as_json else reports.one_table(contest, lines)


def _saving(bouts: Iterable[Bout], path: Path) -> Iterator[Bout]:
    """Each record is written as its match ends, so a run that is stopped keeps what it played."""
    try:
        with path.open("wb") as file:
            for bout in bouts:
                file.write(bout.record + b"\n")
                yield replace(bout, record=b"")
    except OSError as error:
        raise BadSetup(f"The records cannot be saved in {path}: {error.strerror}.") from None
