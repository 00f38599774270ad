"""`slowplay rate`: ratings from a results file, with no site."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from foundation.spreadsheets import Unreadable
from ratings.files import COMMAND_LIMITS, AmbiguousDates, DateOrder, Results, read_results
from ratings.files.offline import leaderboard_lines, rate_matches
from ratings.management.progress import with_progress_bar

MOST_PROBLEMS_SHOWN = 50


class Command(BaseCommand):
    help = "Rate a results file (match, played_at, player, rank) with no database, and print the leaderboard."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="CSV or xlsx, one row for each player of each match")
        parser.add_argument(
            "--predictions", type=Path, metavar="OUT.csv", help="write each pair's chance, as given before its match"
        )
        parser.add_argument("--skip-problems", action="store_true", help="leave out faulty matches rather than stop")
        order = parser.add_mutually_exclusive_group()
        for name, example in ("day-first", "1 February"), ("month-first", "2 January"):
            order.add_argument(f"--{name}", dest="order", action="store_const", const=name, help=f"01/02 is {example}")

    def handle(self, *args: Any, file: Path, predictions: Path | None, skip_problems: bool, **options: Any) -> None:
        results = read(file, options["order"])
        self.report_problems(results)
        if not results.matches:
            raise CommandError(f"{file} has no match that can be rated.")
        if results.problems and not skip_problems:
            raise CommandError(f"Nothing was rated. Mend {file}, or add --skip-problems to rate the rest.")
        if predictions and predictions.exists() and predictions.samefile(file):
            raise CommandError("The predictions would overwrite the results. Give them a file of their own.")
        matches = with_progress_bar(results.matches, len(results.matches), "Rating")
        try:
            pool, accuracy = rate_matches(matches, predictions)
        except OSError as error:
            raise CommandError(f"{predictions} cannot be written: {error.strerror}.") from None
        self.stdout.write("\n".join(leaderboard_lines(pool, accuracy, results.matches[-1].played_at)))

    def report_problems(self, results: Results) -> None:
        for problem in results.problems[:MOST_PROBLEMS_SHOWN]:
            self.stderr.write(f"line {problem.line}: {problem.detail}")
        if len(results.problems) > MOST_PROBLEMS_SHOWN:
            self.stderr.write(f"… and {len(results.problems) - MOST_PROBLEMS_SHOWN} more.")


def read(file: Path, order: DateOrder | None) -> Results:
    try:
        COMMAND_LIMITS.check_size(file.stat().st_size)
        with file.open("rb") as opened:  # a pipe has no size, so the read is bounded too
            return read_results(opened.read(COMMAND_LIMITS.size + 1), date_order=order, limits=COMMAND_LIMITS)
    except OSError as error:
        raise CommandError(f"{file} cannot be read: {error.strerror}.") from None
    except AmbiguousDates as question:
        raise CommandError(f"{file}: {question.detail} Add --day-first or --month-first.") from None
    except Unreadable as error:
        raise CommandError(f"{file}: {error.detail}") from None
