"""How long a move and a house bot's answer take while somebody else uses the site heavily.

python -m benchmarks.neighbours [--database sqlite] [--neighbour replays] [--size 0.1] [--seconds 12] [--profile]

A row in which moves or answers are too slow is followed by its profile: where the time of the slowest went.
"""

import argparse
import asyncio
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from random import Random
from time import monotonic
from typing import Any

import httpx
import psutil

from benchmarks.load import stack, traces
from benchmarks.load.league import percentiles
from benchmarks.load.neighbours import PATIENCE, Neighbourhood, client
from benchmarks.load.traces import Wait
from tests.harness.servers import Redis
from tests.harness.site import MANAGE, Site

NEIGHBOURS = ["replays", "preview", "bracket", "swiss", "experts"]  # the experts play on afterwards, so they come last
PLAYERS = ["ana", "bo", "chi", "dao"]
THINKING_SECONDS = 0.2
SLOW_MOVE_MS, SLOW_ANSWER_MS = 250, 1000  # at the 99th percentile


@dataclass
class Timings:
    began: float = field(default_factory=monotonic)
    acknowledged: list[Wait] = field(default_factory=list)
    answered: list[Wait] = field(default_factory=list)
    failed: int = 0

    @property
    def are_too_slow(self) -> bool:
        for waits, limit in ((self.acknowledged, SLOW_MOVE_MS), (self.answered, SLOW_ANSWER_MS)):
            if waits and percentiles([wait.seconds for wait in waits])["p99_ms"] > limit:
                return True
        return False


class Player:
    """A person who plays Power Hungry Pets against a `normal` house bot, one match after another."""

    def __init__(self, url: str, name: str, token: str) -> None:
        self._api = client(url, token)
        self._name = name
        self._random = Random(name)

    async def play(self, timings: Timings, stop: asyncio.Event) -> None:
        state = None
        while not stop.is_set():
            try:
                state = await self._move(state or await self._first_turn(), timings)
            except httpx.HTTPError:
                timings.failed += 1
                state = None
            await asyncio.sleep(THINKING_SECONDS)

    async def _first_turn(self) -> Any:
        while not (turns := await self._inbox(wait=0)):
            table = {"game": "pets", "seats": [self._name, "house:normal"], "options": {"tokens": 5}}
            match = (await self._api.post("matches/", json=table)).raise_for_status().json()
            await self._next_turn(match["id"])
        return turns[0]

    async def _move(self, state: Any, timings: Timings) -> Any:
        """Returns the player's next turn, or None if the match is over."""
        move = {"turn": state["turn"], "action": self._random.choice(state["legal"])}
        path = f"matches/{state['id']}/moves/"
        began, request = monotonic(), f"POST /api/v1/{path}"
        try:
            reply = await self._api.post(path, json=move)
        finally:
            timings.acknowledged.append(Wait(began, monotonic(), request))
        reply.raise_for_status()
        following = await self._next_turn(state["id"])
        # One turn on, the bot has not moved: the round ended, or the card asks for a second choice.
        if following and following["turn"] > state["turn"] + 1:
            timings.answered.append(Wait(began, monotonic(), request))
        return following

    async def _next_turn(self, match_id: str) -> Any:
        give_up = monotonic() + PATIENCE
        while monotonic() < give_up:
            for turn in await self._inbox(wait=0.5):
                if turn["id"] == match_id:
                    return turn
            if (await self._api.get(f"matches/{match_id}/")).raise_for_status().json()["status"] == "finished":
                return None
        raise httpx.TimeoutException("The house bot did not answer.")

    async def _inbox(self, wait: float) -> Any:
        return (await self._api.get(f"turns/?wait={wait}")).raise_for_status().json()["results"]


async def measure(players: list[Player], others: Neighbourhood, names: list[str], seconds: float) -> Timings:
    timings, stop = Timings(), asyncio.Event()
    others.begin(seconds)
    playing = asyncio.gather(*(player.play(timings, stop) for player in players))
    await asyncio.gather(asyncio.sleep(seconds), *(getattr(others, name)() for name in names))
    stop.set()
    await playing
    return timings


def summary(waits: list[Wait]) -> str:
    seconds = [wait.seconds for wait in waits]
    if not seconds:
        return "none"
    return "{p50_ms:,.0f} / {p99_ms:,.0f} / {:,.0f} of {}".format(
        1000 * max(seconds), len(seconds), **percentiles(seconds)
    )


def profile(site: Site, timings: Timings) -> list[str]:
    spans = traces.read(site.home, since=timings.began)
    lines = []
    for label, waits in (("move", timings.acknowledged), ("answer", timings.answered)):
        if waits:
            slowest = max(waits, key=lambda wait: wait.seconds)
            lines.append(f"The slowest {label} took {1000 * slowest.seconds:,.0f}:")
            if label == "move":
                lines.append(f"- {traces.of_request(slowest, spans)}")
            lines += [f"- {line}" for line in traces.during(slowest, spans)]
    return lines + traces.totals(spans)


def megabytes(site: Site) -> float:
    web, total = psutil.Process(site.process.pid), 0
    for process in (web, *web.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / 2**20


async def report(site: Site, options: argparse.Namespace) -> None:
    host_token, *tokens = site.tokens("host", *PLAYERS)
    others = Neighbourhood(site.url, *site.tokens("organiser", "--staff"), host_token, options.size)
    players = [Player(site.url, name, token) for name, token in zip(PLAYERS, tokens, strict=True)]
    rows = {"none": [], **{name: [name] for name in NEIGHBOURS}, "all": NEIGHBOURS}
    if options.neighbour:
        rows = {options.neighbour: rows[options.neighbour]}
    if any("replays" in names for names in rows.values()):
        names = [f"eel{number}" for number in range(8)]
        moves = await others.play_long_match(dict(zip(names, site.tokens(*names, "--bot"), strict=True)))
        print(f"The replayed match has {moves:,} moves.", flush=True)
    await measure(players, others, [], seconds=2)  # the first moves load code
    print("Times are in ms: median / 99th percentile / worst, of so many.")
    print("| Neighbour | Move acknowledged | House bot's answer | Failed | Neighbour's replies | Its slowest | MB |")
    for label, names in rows.items():
        timings = await measure(players, others, names, options.seconds)
        replies = ", ".join(f"{count} × {status}" for status, count in sorted(others.statuses.items()))
        cells = [label, summary(timings.acknowledged), summary(timings.answered), timings.failed, replies]
        cells += [f"{1000 * others.slowest:,.0f}", f"{megabytes(site):,.0f}"]
        print("|", " | ".join(map(str, cells)), "|", flush=True)
        if not options.manage and (options.profile or timings.are_too_slow):
            await asyncio.sleep(0.5)  # for the site to write its last spans
            print("".join(f"\n    {line}" for line in profile(site, timings)), end="\n\n", flush=True)


@contextmanager
def site_on(database: str, program: list[str]) -> Iterator[Site]:
    with ExitStack() as undo:
        settings = dict(traces.SETTINGS) if program == MANAGE else {}
        if database == "postgres":
            redis = Redis().start()
            undo.callback(redis.stop)
            settings |= {"DATABASE_URL": undo.enter_context(stack.postgres()).url(), "REDIS_URL": redis.url}
        site = Site(undo.enter_context(tempfile.TemporaryDirectory()), program, **settings).start()
        undo.callback(site.stop)
        yield site


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--database", choices=["sqlite", "postgres"], help="default: both")
    parser.add_argument("--neighbour", choices=["none", *NEIGHBOURS, "all"], help="default: each in turn")
    parser.add_argument("--size", type=float, default=1, help="scales the neighbours (default: 1)")
    parser.add_argument("--seconds", type=float, default=12, help="for each neighbour (default: 12)")
    parser.add_argument("--profile", action="store_true", help="print the profile of every row")
    parser.add_argument("--manage", metavar="PATH", help="the manage.py of another checkout, to compare with")
    options = parser.parse_args()
    program = [sys.executable, options.manage] if options.manage else MANAGE
    for database in [options.database] if options.database else ["sqlite", "postgres"]:
        print(f"\nOn {database}:")
        with site_on(database, program) as site:
            asyncio.run(report(site, options))


if __name__ == "__main__":
    main()
