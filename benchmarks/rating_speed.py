"""How fast ratings are rebuilt, read and given: python -m benchmarks.rating_speed rebuild stall leaderboard latency

It fills a site with made-up matches of four seats, on a throw-away PostgreSQL with fsync.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import django

from benchmarks.load.stack import postgres
from tests.harness.servers import wait_until
from tests.harness.site import MANAGE, Site


def rebuild(arguments: argparse.Namespace) -> None:
    """The whole command, start-up included, replacing every stored line."""
    began = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen([*MANAGE, "rebuild_ratings", arguments.game]).pid, 0)
    assert status == 0
    seconds, processor = time.perf_counter() - began, usage.ru_utime + usage.ru_stime
    print(
        f"rebuild: {seconds:.1f} s ({processor:.1f} s of its own processor time), peak {usage.ru_maxrss / 1024:.0f} MB"
    )


def stall(arguments: argparse.Namespace) -> None:
    """How long another writer waits for the ledger's lock during a rebuild. On SQLite every write waits so."""
    from django.db import transaction

    from ratings.ledger.writing import lock_ledgers

    rebuilding, waits = subprocess.Popen([*MANAGE, "rebuild_ratings", arguments.game]), []
    while rebuilding.poll() is None:
        waits.append(timed(transaction.atomic(lock_ledgers)))
        time.sleep(0.02)
    assert rebuilding.returncode == 0
    report("a writer's wait during a rebuild", waits)


def leaderboard(arguments: argparse.Namespace) -> None:
    """Whole requests to a real server over loopback, by a visitor."""
    from benchmarks.rating_site import establish_everyone
    from foundation.http.json_api import PAGE_SIZE

    board, rows = f"/ratings/{arguments.game}/", establish_everyone()
    print(f"players on the board: {rows:,}")
    pages = [board, f"{board}?page={rows // 50 + 1}", f"{board}?page=999999", f"{board}?q=p4242"]
    api = [f"/api/v1{board}", f"/api/v1{board}?all=1", f"/api/v1{board}?all=1&page={rows // PAGE_SIZE or 1}"]
    site = start_site()
    try:
        with site.api() as client:
            for path in [*pages, *api, "/players/p1/"]:
                report(path, [timed(lambda p=path: client.get(site.url + p).raise_for_status()) for _ in range(21)])
    finally:
        site.stop()


def latency(arguments: argparse.Namespace) -> None:
    """From sending the resignation that ends a match until the API shows the new rating."""
    site, run = start_site(), time.time_ns() % 10**9
    try:
        names = [f"r{run}-{number}" for number in range(20)]
        report("end of match to new rating", [
            resign_and_wait(site, arguments.game, name, token)
            for name, token in zip(names, site.tokens(*names), strict=True)
        ])  # fmt: skip
    finally:
        site.stop()


def resign_and_wait(site: Site, game: str, name: str, token: str) -> float:
    with site.api(token) as client:
        match = client.post("matches/", json={"game": game, "seats": [name, "house:easy"], "rated": True}).json()
        began = time.perf_counter()
        client.post(f"matches/{match['id']}/resign/").raise_for_status()
        wait_until(lambda: client.get(f"ratings/{game}/changes/{name}/").json()["results"], "the rating")
        return time.perf_counter() - began


def start_site() -> Site:
    return Site(os.environ["SLOWPLAY_HOME"], DATABASE_URL=os.environ["DATABASE_URL"]).start()


def timed(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def report(what: str, seconds: list[float]) -> None:
    median, first, worst = 1000 * statistics.median(seconds), 1000 * seconds[0], 1000 * max(seconds[1:])
    print(f"{what}: median {median:.0f} ms, first {first:.0f} ms, worst of the rest {worst:.0f} ms")


MEASURES = {measure.__name__: measure for measure in (rebuild, stall, leaderboard, latency)}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", metavar="|".join(MEASURES), help="with none, only fill the site")
    parser.add_argument("--matches", type=int, default=100_000)
    parser.add_argument("--players", type=int, default=102_000, help="of whom about 98%% get a seat by default")
    parser.add_argument("--home", type=Path, help="a data folder that outlasts the run")
    database = parser.add_mutually_exclusive_group()
    database.add_argument("--database-url", help="an empty database, or one that an earlier run filled")
    database.add_argument("--sqlite", dest="database_url", action="store_const", const="", help="in the data folder")
    arguments = parser.parse_args()
    if unknown := set(arguments.measures) - MEASURES.keys():
        parser.error(f"there is no measure named {unknown.pop()}")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    with ExitStack() as stack:
        home = arguments.home or stack.enter_context(tempfile.TemporaryDirectory())
        if (url := arguments.database_url) is None:
            url = stack.enter_context(postgres()).new_database("ratings")
        os.environ.update(SLOWPLAY_HOME=str(home), DATABASE_URL=url, REDIS_URL="")
        os.environ["DJANGO_SETTINGS_MODULE"] = "slowplay.settings"
        django.setup()
        from benchmarks.rating_site import fill_site

        arguments.game = fill_site(arguments.matches, arguments.players)
        for measure in arguments.measures:
            MEASURES[measure](arguments)


if __name__ == "__main__":
    main()
