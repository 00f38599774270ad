import os
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from foundation.db.migrating import needing_database
from slowplay.operations.restoring import restore


class Command(BaseCommand):
    help = "Load a backup into a new database or data folder."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE.zip")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            with needing_database():
                manifest = restore(file)
        except OSError as error:
            raise CommandError(f"Cannot restore {file}: {error.strerror}.") from None
        self.stdout.write(f"Restored {sum(manifest.rows.values()):,} rows.")
        if os.environ.get("SLOWPLAY_SECRET_KEY") not in (None, "", manifest.secret_key):
            self.stdout.write("SLOWPLAY_SECRET_KEY is not the backup's key, so everyone will have to sign in again.")
