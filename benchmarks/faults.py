"""Tournaments played through a long series of faults, on two of each of the Procfile's processes.

    python -m benchmarks.faults [--faults 200] [--seed 1] [--only storm|redis|database|size]

It exits with an error if anything was lost, made twice or left stuck. The timings are measured after the storm.
"""

import argparse
import os
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime
from random import Random
from typing import Any

import psutil

from tests.harness.servers import wait_until
from tests.system.faults import mishaps, storm
from tests.system.faults.league import new_tournament
from tests.system.faults.scenes import GAME, PAIR, Duel
from tests.system.faults.stack import TWO_OF_EACH, Stack, running

KINDS = mishaps.MISHAPS | mishaps.WORSE_MISHAPS
NEED_REDIS = ("Redis", "messages")


def plan(faults: int, random: Random) -> list[tuple[list[str], float]]:
    """A third of the spells have two faults at once; one in fifteen is long enough to count as an outage."""
    spells: list[tuple[list[str], float]] = []
    weights = [3 if name in mishaps.MISHAPS else 1 for name in KINDS]
    while sum(len(names) for names, _ in spells) < faults:
        names = random.choices(list(KINDS), weights, k=random.choice([1, 1, 2]))
        if len(names) == 1 or _can_coincide(*names):
            spells.append((names, 6 if random.random() < 1 / 15 else random.uniform(0.05, 1)))
    return spells


def _can_coincide(one: str, other: str) -> bool:
    """A dead Redis cannot be flushed, and without beat there may be no message to tamper with."""
    both = f"{one} {other}"
    on_redis = [name for name in (one, other) if name.endswith(NEED_REDIS)]
    return one != other and len(on_redis) < 2 and not ("messages" in both and "every beat" in both)


def _announced(spells: list[tuple[list[str], float]]) -> Iterator[tuple[list[Any], float]]:
    for number, (names, seconds) in enumerate(spells, 1):
        print(f"{time.strftime('%X')} {number}/{len(spells)}: {' and '.join(names)}, {seconds:.1f} s", file=sys.stderr)
        yield [KINDS[name] for name in names], seconds


def weather_storm(stack: Stack, staff: str, faults: int, seed: int) -> None:
    spells, began = plan(faults, Random(seed)), time.monotonic()
    league = storm.play_through(stack, staff, _announced(spells), seed)
    records = storm.audit(league)
    struck = Counter(name for names, _ in spells for name in names)
    print(f"{struck.total()} faults in {len(spells)} spells and {time.monotonic() - began:.0f} s, seed {seed}:")
    print("  " + ", ".join(f"{name} {struck[name]}" for name in KINDS))
    print(f"{len(league.events)} tournaments, {len(records)} matches, {len(league.acknowledged)} acknowledged moves")
    print(f"Nothing lost, doubled or set aside; {len(stack.output.splitlines())} lines of log", flush=True)


def timed(call: Callable[[], Any], status: int | None = None) -> float:
    began = time.perf_counter()
    reply = call()
    assert status is None or reply.status_code == status, reply.text
    return time.perf_counter() - began


def time_without_redis(stack: Stack, staff: str, pair: list[str]) -> None:
    for name in ("kill Redis", "freeze Redis"):
        duels, accepted, resolved = [Duel(stack, staff, pair) for _ in range(20)], [], []
        with KINDS[name](stack):
            for duel in duels:
                accepted.append(timed(duel.move, 201))
                resolved.append(timed(duel.wait_for_the_referee))
        print(f"{name}: slowest of 20 moves accepted in {max(accepted):.3f} s, and resolved in {max(resolved):.2f} s")


@contextmanager
def postgres_silent(stack: Stack) -> Iterator[None]:
    """Its connections are gone and new ones get no answer, as when its machine is unreachable."""
    postmaster = psutil.Process(stack.postgres.process.pid)
    postmaster.send_signal(signal.SIGSTOP)
    try:
        for backend in postmaster.children():
            if "127.0.0.1" in " ".join(backend.cmdline()):
                backend.terminate()
        time.sleep(0.5)
        yield
    finally:
        postmaster.send_signal(signal.SIGCONT)


def time_without_database(stack: Stack, staff: str, pair: list[str]) -> None:
    def ask(path: str) -> float:
        return timed(lambda: stack.request("GET", path, pair[0]), 503)

    for name, fault in {"crashed": mishaps.postgres_crashed, "silent": postgres_silent}.items():
        duel = Duel(stack, staff, pair)
        with fault(stack), ThreadPoolExecutor(50) as callers:
            times = list(callers.map(ask, [duel.path, "/"] * 100))
        resumed = timed(duel.move, 201) + timed(duel.wait_for_the_referee)
        print(f"PostgreSQL {name}, 50 callers: slowest of 200 503s {max(times):.2f} s; resolved {resumed:.2f} s after")


def outlast_a_clock(stack: Stack, staff: str, pair: list[str]) -> None:
    stage = {"format": "swiss", "table_size": 2, "rounds": 1, "round_limit": 600}
    rounds = f"tournaments/{new_tournament(stack, staff, PAIR, GAME, stage, per_turn=5)}/rounds/"

    def limit() -> float:
        return datetime.fromisoformat(stack.call("GET", rounds)["results"][0]["ends_at"]).timestamp()

    before, [match] = limit(), stack.call("GET", rounds)["results"][0]["tables"][0]["matches"]
    with mishaps.postgres_crashed(stack):
        time.sleep(10)
    wait_until(lambda: limit() > before, "the round's limit to move")
    assert stack.query("SELECT sum(timeouts) FROM games_seat WHERE match_id = %s", match) == [(0,)]
    print(f"PostgreSQL down for 10 s, a 5 s clock: no timeout; the round's limit moved by {limit() - before:.1f} s")


def time_giving_back(stack: Stack, staff: str, pair: list[str], size: int = 100_000) -> None:
    """On copies of one match's live rows, which is all that giving back touches."""
    match = Duel(stack, staff, pair).state["id"]
    for table, key in [("games_livematch", ""), ("games_liveseat", ", 'id', -10 * n - number")]:
        copy = f"jsonb_populate_record(one, jsonb_build_object('match_id', 'copy' || n{key}))"
        source = f"{table} one, generate_series(1, {size}) n, {copy} copy WHERE one.match_id = %s"
        stack.query(f"INSERT INTO {table} SELECT copy.* FROM {source} RETURNING 1", match)

    def deadline() -> float:
        return float(stack.query("SELECT deadline FROM games_livematch WHERE match_id = 'copy1'")[0][0])

    before = deadline()
    with mishaps.redis_frozen(stack):
        time.sleep(6)
    took = timed(lambda: wait_until(lambda: time.sleep(0.1) or deadline() > before, "the time to be given back"))
    given = deadline()
    time.sleep(took + 3)
    assert deadline() == given, "giving back was taken for another outage"
    print(f"Redis frozen for 6 s, {size} open matches: {given - before:.1f} s given back, once, in {took:.1f} s")


TIMINGS: dict[str, list[Callable[[Stack, str, list[str]], None]]] = {
    "redis": [time_without_redis],
    "database": [time_without_database, outlast_a_clock],
    "size": [time_giving_back],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=["storm", *TIMINGS])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, running(home, TWO_OF_EACH) as stack:
        [staff] = stack.site.tokens("judge", "--staff")
        pair = stack.site.tokens(*PAIR, "--bot")
        if options.only in (None, "storm"):
            weather_storm(stack, staff, options.faults, options.seed)
        for timing in [one for name, ones in TIMINGS.items() if options.only in (None, name) for one in ones]:
            stack.wait_until_at_work()
            timing(stack, staff, pair)
    print(f"Load average at the end: {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
