"""`slowplay rate`: ratings from a results file, with no site."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from foundation.spreadsheets import Unreadable
from ratings.files import COMMAND_LIMITS, AmbiguousDates, Answers, Results, ResultsFile, UnclearColumns, WhichGame
from ratings.files.offline import leaderboard_lines, rate_matches
from ratings.files.roles import ROLES, role_named
from ratings.management.progress import with_progress_bar

MOST_PROBLEMS_SHOWN = 50
DATE_ORDERS = {
    "day-first": "01/02/03 is 1 February 2003",
    "month-first": "01/02/03 is 2 January 2003",
    "year-first": "01/02/03 is 3 February 2001",
}
ROLE_LIST = f"{', '.join(ROLES)}, or a place such as 2nd"


class Command(BaseCommand):
    help = "Rate a club's results file with no database, and print the leaderboard."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="CSV, a workbook, or a BG Stats export")
        parser.add_argument(
            "--predictions", type=Path, metavar="OUT.csv", help="write each pair's chance, as given before its match"
        )
        parser.add_argument("--skip-problems", action="store_true", help="leave out faulty matches rather than stop")
        parser.add_argument(
            "--column",
            dest="columns",
            action="append",
            type=role_and_heading,
            metavar="ROLE=HEADING",
            help=f"say what a column is: {ROLE_LIST}. HEADING+HEADING joins two. Repeat a role for each seat",
        )
        parser.add_argument("--lowest-wins", action="store_true", help="the lowest score is the best")
        parser.add_argument("--game", default="", metavar="NAME", help="the game to take from a file of several")
        order = parser.add_mutually_exclusive_group()
        for name, example in DATE_ORDERS.items():
            order.add_argument(f"--{name}", dest="order", action="store_const", const=name, help=example)

    def handle(self, *args: Any, file: Path, predictions: Path | None, skip_problems: bool, **options: Any) -> None:
        answers = Answers(options["order"], options["columns"] or (), options["lowest_wins"], options["game"])
        results = read(file, answers)
        if not results.has_dates:
            self.stderr.write("No dates were found, so the matches are taken in the file's order.")
        self.report_problems(results)
        if not results.matches:
            raise CommandError(f"{file} has no match that can be rated.")
        if results.problems and not skip_problems:
            raise CommandError(f"Nothing was rated. Mend {file}, or add --skip-problems to rate the rest.")
        if predictions and predictions.exists() and predictions.samefile(file):
            raise CommandError("The predictions would overwrite the results. Give them a file of their own.")
        matches = with_progress_bar(results.matches, len(results.matches), "Rating")
        try:
            population, accuracy = rate_matches(matches, predictions)
        except OSError as error:
            raise CommandError(f"{predictions} cannot be written: {error.strerror}.") from None
        self.stdout.write("\n".join(leaderboard_lines(population, accuracy, results.matches[-1].played_at)))

    def report_problems(self, results: Results) -> None:
        for problem in results.problems[:MOST_PROBLEMS_SHOWN]:
            self.stderr.write(f"line {problem.line}: {problem.detail}")
        if len(results.problems) > MOST_PROBLEMS_SHOWN:
            self.stderr.write(f"… and {len(results.problems) - MOST_PROBLEMS_SHOWN} more.")


def role_and_heading(text: str) -> tuple[str, str]:
    role, _, heading = (part.strip() for part in text.partition("="))
    if not heading:
        raise ArgumentTypeError(f"write “{text}” as ROLE=HEADING, such as player=Name")
    try:
        return role_named(role.lower()), heading
    except Unreadable as error:
        raise ArgumentTypeError(f"{error.detail} The roles are {ROLE_LIST}.") from None


def read(file: Path, answers: Answers) -> Results:
    try:
        COMMAND_LIMITS.check_size(file.stat().st_size)
        with file.open("rb") as opened:  # a pipe has no size, so the read is bounded too
            results_file = ResultsFile(opened.read(COMMAND_LIMITS.size + 1), answers, COMMAND_LIMITS)
        return results_file.read()
    except OSError as error:
        raise CommandError(f"{file} cannot be read: {error.strerror}.") from None
    except AmbiguousDates as question:
        flags = " or ".join(f"--{order}" for order in question.choices)
        raise CommandError(f"{file}: {question.detail} Add {flags}.") from None
    except WhichGame as question:
        games = "".join(f"\n  {game}" for game in question.games)
        raise CommandError(f"{file}: {question.detail} Add --game NAME, with one of these:{games}") from None
    except UnclearColumns as question:
        raise CommandError(f"{file}: {question.detail}\n{how_to_name_columns(results_file)}") from None
    except Unreadable as error:
        raise CommandError(f"{file}: {error.detail}") from None


def how_to_name_columns(results_file: ResultsFile) -> str:
    lines = [f"Add --column ROLE=HEADING. The roles are {ROLE_LIST}. So far the columns are read as:"]
    for column in results_file.columns:
        lines.append(f"  {column.role}={column.heading}  ({', '.join(column.examples)})")
    return "\n".join(lines)
