"""What 5,000 waiting bots cost, and whether other requests notice them.

python -m benchmarks.waiting [--clients 5000]
"""

import argparse
import asyncio
import resource
from time import perf_counter

import psutil
import psycopg
import uvloop

from benchmarks.load import stack
from benchmarks.load.client import Connection
from benchmarks.load.league import percentiles
from tests.harness.site import Site

CONNECTIONS = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"


async def time_reads(line: Connection, match_id: str) -> str:
    waits = []
    for _ in range(300):
        began = perf_counter()
        await line.get(f"matches/{match_id}/")
        waits.append(perf_counter() - began)
    return "median {p50_ms:.1f} ms, 99th percentile {p99_ms:.1f} ms".format(**percentiles(waits))


def footprint(site: Site) -> str:
    web = psutil.Process(site.process.pid)
    megabytes = [process.memory_full_info().pss / 2**20 for process in (web, *web.children(recursive=True))]
    with psycopg.connect(site.environment["DATABASE_URL"]) as database:
        [(connections,)] = database.execute(CONNECTIONS)
    return f"{sum(megabytes):.0f} MB in all ({megabytes[0]:.0f} MB web), {connections} database connections"


async def until_idle(site: Site) -> None:
    web = psutil.Process(site.process.pid)
    for _ in range(40):
        web.cpu_percent()
        await asyncio.sleep(1)
        if web.cpu_percent() < 10:
            return


async def measure(site: Site, staff_token: str, tokens: list[str]) -> None:
    staff = await Connection(site.port, staff_token).open()
    match_id = (await staff.post("matches/", {"game": "pets", "seats": ["staff", "house:easy"]}))["id"]
    print(f"alone: {footprint(site)}; reading a match: {await time_reads(staff, match_id)}")
    lines = [await Connection(site.port, token).open() for token in tokens]
    waits = [asyncio.create_task(line.get("turns/?wait=60")) for line in lines]
    await until_idle(site)
    reads = await time_reads(staff, match_id)
    print(f"{sum(not wait.done() for wait in waits)} waiting: {footprint(site)}; reading a match: {reads}")
    began = perf_counter()
    await staff.post("matches/", {"game": "pets", "seats": ["bot0", "house:easy"]})
    print(f"one of them given {len((await waits[0])['results'])} turn in {1000 * (perf_counter() - began):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=5000)
    clients = parser.parse_args().clients
    resource.setrlimit(resource.RLIMIT_NOFILE, (clients + 500, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    with stack.postgres() as database, stack.site_on(database) as site:
        [staff], tokens = site.tokens("staff", "--staff"), site.tokens(*(f"bot{n}" for n in range(clients)), "--bot")
        uvloop.run(measure(site, staff, tokens))


if __name__ == "__main__":
    main()
