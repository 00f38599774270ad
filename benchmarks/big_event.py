"""How soon after its start time a large tournament's first round is seated and dealt.

python -m benchmarks.big_event [--entrants 10000] [--game pets] [--table-size 4] [--database sqlite]
"""

import argparse
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any

import httpx

from benchmarks.load import traces
from benchmarks.neighbours import site_on
from tests.harness.site import MANAGE, Site

TURN = 3_600
MAKE_ACCOUNTS = """
from accounts.models import User
people = [User(username=f"player{{n}}", email=f"player{{n}}@example.org") for n in range({count})]
User.objects.bulk_create(people, batch_size=2000)
"""


def timed(what: str, request: Callable[[], httpx.Response]) -> Any:
    began = time.perf_counter()
    reply = request().raise_for_status()
    print(f"{what}: {time.perf_counter() - began:.2f} s")
    return reply.json()


def first_results(api: httpx.Client, path: str) -> Any:
    while not (results := api.get(path).raise_for_status().json()["results"]):
        time.sleep(0.2)
    return results


def measure(site: Site, entrants: int, game: str, table_size: int) -> None:
    site.command("shell", "-c", MAKE_ACCOUNTS.format(count=entrants))
    api = site.api(*site.tokens("staff", "--staff"))
    stages = [{"format": "swiss", "table_size": table_size, "rounds": 5, "round_limit": 7 * 86_400}]
    plan = {"name": "Big", "game": game, "starts_at": "2999-01-01T00:00:00Z", "stages": stages}
    plan["clock"] = {"per_turn": TURN}
    path = f"tournaments/{api.post('tournaments/', json=plan).json()['id']}/"
    roster = "\n".join(["name", *(f"player{number}" for number in range(entrants))])
    timed(f"entering {entrants} from a roster", lambda: api.post(f"{path}roster/", files={"file": roster}))

    starts_at = datetime.now(UTC) + timedelta(seconds=2)
    api.patch(path, json={"starts_at": starts_at.isoformat()}).raise_for_status()
    began = time.monotonic()
    [drawn] = first_results(api, f"{path}rounds/")
    first_results(api, f"matches/?player={drawn['tables'][-1]['players'][0]}")
    seen_at = datetime.now(UTC)
    print(f"the last table is dealt {(seen_at - starts_at).total_seconds():.1f} s after the start time")
    time.sleep(1)  # for the site to write its last spans
    print(f"the longest transactions meanwhile, in ms: {traces.longest_transactions(traces.read(site.home, began))}")

    [played] = timed("reading the round", lambda: api.get(f"{path}rounds/"))["results"]
    seated = {name for table in played["tables"] for name in table["players"]}
    last = api.get(f"matches/{played['tables'][-1]['matches'][0]}/").json()
    print(f"{len(seated)} seated at {len(played['tables'])} tables; the last table's match is {last['status']}")
    left = (datetime.fromisoformat(last["deadline"]) - seen_at).total_seconds()
    print(f"its first turn had used {TURN - left:.1f} s by the time it could be seen")
    for when in "first", "again":
        timed(f"a page of standings, {when}", lambda: api.get(f"{path}standings/"))
    timed("cancelling", lambda: api.post(f"{path}cancel/", json={"reason": "Measured."}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entrants", type=int, default=10_000)
    parser.add_argument("--game", default="pets")
    parser.add_argument("--table-size", type=int, default=4)
    parser.add_argument("--database", choices=["sqlite", "postgres"], default="postgres")
    wanted = parser.parse_args()
    with site_on(wanted.database, MANAGE) as site:
        measure(site, wanted.entrants, wanted.game, wanted.table_size)


if __name__ == "__main__":
    main()
