"""Whether the inbox, a move, the sweeps and the main pages slow down as the site fills.

    python -m benchmarks.growth [--sizes 10000 100000]

Two databases are filled with open four-seat matches and asked in turn, so that changes in load affect both alike.
"""

import argparse
import multiprocessing
import os
import tempfile
from collections.abc import Callable
from multiprocessing.connection import Connection
from statistics import median
from time import perf_counter

from benchmarks.load import stack

SAMPLES = 60
OWN_MATCHES = 30


def fill(size: int) -> None:
    from django.db import connection
    from django.utils import timezone

    from accounts.models import Kind, User
    from games.catalogue import OFFERINGS
    from games.setup.start import Terms, start_matches

    bots = User.objects.bulk_create(User(username=f"bot{number}", kind=Kind.BOT) for number in range(size // 5))
    games = list(OFFERINGS)
    for first in range(0, size, 1000):
        lineups = [
            [bots[(4 * number + seat) % len(bots)] for seat in range(4)] for number in range(first, first + 1000)
        ]
        start_matches(Terms(games[first // 1000 % len(games)]), lineups, timezone.now())
    connection.cursor().execute("VACUUM ANALYZE")


def probes() -> dict[str, Callable[[], object]]:
    from django.test import Client
    from django.utils import timezone

    from foundation.jobs.registry import JOBS
    from tests.harness import play

    me, rival = play.person(), play.person()
    matches = [play.start("wriggle", [me, rival], options={"target": 100}) for _ in range(OWN_MATCHES)]
    api, browser = play.Api(me), Client()
    browser.force_login(me)
    moves = ((player, match) for _ in range(SAMPLES) for match in matches for player in (me, rival))

    def page(path: str) -> Callable[[], object]:
        def get() -> None:
            if (status := browser.get(path).status_code) != 200:
                raise RuntimeError(f"{path}: {status}")

        return get

    return {
        "inbox": lambda: api.get("turns/"),
        "move, stored and resolved": lambda: play.move(*next(moves)),
        "every sweep": lambda: [job.work(timezone.now()) for job in JOBS.values()],
        **{path: page(path) for path in ("/", "/turns/", "/play/", "/tournaments/", "/ratings/")},
        "a board": page(matches[0].get_absolute_url()),
        "a profile": page(f"/players/{me.username}/"),
    }


def serve_probes(database_url: str, size: int, line: Connection) -> None:
    import django
    from django.test.utils import setup_test_environment

    from foundation.db.migrating import migrate

    with tempfile.TemporaryDirectory() as home:
        os.environ.update(DJANGO_SETTINGS_MODULE="slowplay.settings", SLOWPLAY_HOME=home, DATABASE_URL=database_url)
        django.setup()
        setup_test_environment()
        migrate()
        fill(size)
        calls = probes()
        line.send(list(calls))
        while name := line.recv():
            began = perf_counter()
            calls[name]()
            line.send(perf_counter() - began)


def compare(lines: list[Connection]) -> None:
    [names, _] = [line.recv() for line in lines]
    for name in names:
        samples = [[line.send(name) or line.recv() for line in lines] for _ in range(SAMPLES)]
        small, large = (1000 * median(times) for times in zip(*samples, strict=True))
        print(f"{name:28}{small:8.1f} ms{large:8.1f} ms{large / small:8.2f} times")
    for line in lines:
        line.send(None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs=2, default=[10_000, 100_000], help="multiples of 1,000")
    sizes = parser.parse_args().sizes
    with stack.postgres() as database:
        pipes = [multiprocessing.Pipe() for _ in sizes]
        sites = [
            multiprocessing.Process(
                target=serve_probes, args=(database.new_database(f"of{size}"), size, far), daemon=True
            )
            for size, (_, far) in zip(sizes, pipes, strict=True)
        ]
        for site, (_, far) in zip(sites, pipes, strict=True):
            site.start()
            far.close()
        compare([near for near, _ in pipes])
        for site in sites:
            site.join()


if __name__ == "__main__":
    main()
