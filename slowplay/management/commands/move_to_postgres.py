import subprocess
import tempfile
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import connection

from foundation.db.migrating import migrate
from games.clocks import outages
from slowplay.operations.backups import back_up
from slowplay.server.supervisor import own_command, own_environment


class Command(BaseCommand):
    help = "Copy this stopped SQLite site into an empty PostgreSQL database. The SQLite file stays as it is."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("url", metavar="URL", help="postgres://user:password@host:5432/name")

    def handle(self, *args: Any, url: str, **options: Any) -> None:
        if connection.vendor != "sqlite":
            raise CommandError("Run this without DATABASE_URL, so that it reads the SQLite site.")
        if not url.startswith("postgres"):
            raise CommandError("The address must look like postgres://user:password@host:5432/name.")
        migrate()
        if outages.is_site_up():
            raise CommandError("The site is running, and moves made from now on would be left behind. Stop it first.")
        with tempfile.TemporaryDirectory() as folder:
            back_up(copy := Path(folder) / "site.zip")
            if subprocess.call(own_command("restore", str(copy)), env=own_environment(DATABASE_URL=url)):
                raise CommandError("Nothing was moved.")
        self.stdout.write("Now start the site with DATABASE_URL set to that address.")
