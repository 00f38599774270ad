from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from foundation.db.migrating import needing_database
from slowplay.operations.backups import back_up


class Command(BaseCommand):
    help = "Write the whole site to a new file, while it runs. The file holds live seeds and the secret key."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE.zip")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if file.exists():
            raise CommandError(f"{file} already exists; choose a new name.")
        try:
            with needing_database():
                manifest = back_up(file)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {sum(manifest.rows.values()):,} rows to {file}. Keep it secret.")
