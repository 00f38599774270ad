"""`slowplay rebuild_ratings`: a rebuild by hand."""

from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from foundation.refusals import Refusal
from games.catalogue import OFFERINGS
from ratings.ledger import rebuilding, storage
from ratings.management.progress import with_progress_bar
from ratings.models import Ledger
from ratings.queries.leaderboards import check_game


class Command(BaseCommand):
    help = "Work out the ratings afresh from the ledger. The site can stay up meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("games", nargs="*", metavar="GAME", help="every game if none is named")

    def handle(self, *args: Any, games: list[str], verbosity: int, **options: Any) -> None:
        try:
            games = [check_game(game) for game in games or OFFERINGS]
        except Refusal as refusal:
            raise CommandError(refusal.detail) from None
        for game in games:
            rebuilding.rebuild_now(game, with_progress_bar)
            if verbosity:
                self.stdout.write(f"{game}: {storage.calibration_of(Ledger.objects.get(game=game)).matches:,} rated")
