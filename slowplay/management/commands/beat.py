from typing import Any

from django.core.management import BaseCommand

from slowplay.server import processes
from slowplay.server.workers import WorkerThreads


class Command(BaseCommand):
    help = "Run the scheduler until stopped. Two are as correct as one. Needs PostgreSQL and Redis."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        processes.check_can_run_apart()
        processes.warn_of_unchecked_certificate()
        WorkerThreads([], with_beat=True).run_until_stopped()
