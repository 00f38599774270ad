import argparse
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from foundation.db.migrating import migrate
from foundation.jobs.registry import QUEUES
from slowplay.server import processes
from slowplay.server.workers import WorkerThreads


class Command(BaseCommand):
    help = "Migrate, then run a Celery worker for each queue until stopped. Needs PostgreSQL and Redis."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--queues", default=",".join(QUEUES), help="default: %(default)s")
        parser.add_argument("--beat", action="store_true", help="run the scheduler too")
        parser.add_argument("--parent", type=int, help=argparse.SUPPRESS)

    def handle(self, *args: Any, queues: str, beat: bool, parent: int | None, **options: Any) -> None:
        chosen = set(queues.replace(",", " ").split())
        if not chosen or chosen - set(QUEUES):
            raise CommandError(f"--queues takes some of {','.join(QUEUES)}, not {queues!r}.")
        if "mail" in chosen:  # commands written for 1.0.0 do not name it. It has a thread of its own
            chosen.add("chat")
        processes.check_can_run_apart()
        if parent is None:
            processes.warn_of_unchecked_certificate()
            migrate()
        WorkerThreads(chosen, with_beat=beat).run_until_stopped(parent)
