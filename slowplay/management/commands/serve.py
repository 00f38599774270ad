from typing import Any

from django.core.management import BaseCommand, CommandParser
from django.utils import timezone

from foundation.jobs.registry import QUEUES
from slowplay.demo import set_up as set_up_demo
from slowplay.server import debugging, processes
from slowplay.server.supervisor import WorkerProcesses
from slowplay.server.web import WebServer
from slowplay.server.workers import WorkerThreads


class Command(BaseCommand):
    help = "Migrate, then run the site, the workers and the scheduler until stopped."

    def add_arguments(self, parser: CommandParser) -> None:
        processes.add_address_arguments(parser)
        parser.add_argument("--demo", action="store_true", help="add a sample season of events, and a way in")
        parser.add_argument("--debug", action="store_true", help="show debug pages, and restart when a file changes")

    def handle(self, *args: Any, host: str, port: int, demo: bool, debug: bool, **options: Any) -> None:
        if debug:
            debugging.check_is_private(host)
            arguments = ["--host", host, "--port", str(port)]
            debugging.serve_and_reload([*arguments, "--demo"] if demo else arguments, self.stdout)
            return
        listener = processes.open_site(host, port, self.stdout)
        if demo:
            self.stdout.write(f"\nOpen this link to sign in and play:\n\n    {set_up_demo(timezone.now())}\n\n")
            self.stdout.flush()
        else:
            processes.offer_first_admin_link(self.stdout)
        workers = WorkerProcesses() if processes.can_run_apart() else WorkerThreads(QUEUES, with_beat=True)
        workers.start()
        try:
            WebServer(each_second=workers.revive).serve_until_stopped(listener)
        finally:
            workers.stop()
