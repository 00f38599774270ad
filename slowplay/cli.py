"""The `slowplay` command: Django's management commands under another name."""

import gc
import os
import secrets
import sys
from io import TextIOWrapper

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, execute_from_command_line

from foundation.db import batches
from slowplay import data_folder

# These touch no site, so they must work where no data folder can be made.
OFFLINE_COMMANDS = {"arena", "rate", "schedule", "show", "verify", "help", "--help", "-h", "version", "--version"}

OVERVIEW = """usage: slowplay COMMAND [--help]

Run a site
  serve              the site, its workers and its scheduler; try --demo or --debug
  web, worker, beat  the same as separate processes, on PostgreSQL and Redis
  token              print API tokens, creating the accounts
  backup, restore, move_to_postgres, rebuild_ratings

Offline
  verify             check match records
  arena              play bots against each other, or rank a league of them
  show               tell a saved match, or print what a bot saw at a turn
  rate               rate a file of results
  schedule           print a league schedule

`slowplay help` lists Django's commands too."""


def main() -> None:
    if sys.argv[1:] in ([], ["-h"], ["--help"]):
        print(OVERVIEW)
        return
    if isinstance(sys.stdout, TextIOWrapper):  # a name that the terminal cannot show is escaped, and stops no command
        sys.stdout.reconfigure(errors="backslashreplace")
    if sys.argv[1] in OFFLINE_COMMANDS:
        os.environ.setdefault("SLOWPLAY_SECRET_KEY", secrets.token_urlsafe(50))
    load_django(needs_data_folder=sys.argv[1] not in OFFLINE_COMMANDS)
    from foundation.db.migrating import needing_database

    try:
        with needing_database():
            execute_from_command_line(sys.argv)
    except CommandError as problem:
        sys.exit(f"slowplay: {problem}")


def load_django(*, needs_data_folder: bool) -> None:
    """Exits with a sentence if a setting is wrong."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "slowplay.settings")
    try:
        if needs_data_folder:
            data_folder.create()
        __import__(os.environ["DJANGO_SETTINGS_MODULE"])
    except ImproperlyConfigured as problem:
        sys.exit(f"slowplay: {problem}")
    # What is loaded now is never freed, so the garbage collector can skip it.
    gc.disable()
    django.setup()
    gc.freeze()
    gc.set_threshold(batches.USUAL_THRESHOLD)
    gc.enable()
