"""Allowed but costly uses of the site. Each lasts about as long as `Neighbourhood.begin` was told."""

import asyncio
import math
from collections import Counter
from datetime import UTC, datetime, timedelta
from time import perf_counter
from typing import Any

import httpx

PATIENCE = 45  # seconds for one request: longer than SQLite waits for its lock


def client(url: str, token: str = "", address: str = "") -> httpx.AsyncClient:
    headers = {"Authorization": f"Bearer {token}"} if token else {"X-Forwarded-For": address}
    base = f"{url}/api/v1/" if token else url
    return httpx.AsyncClient(base_url=base, headers=headers, timeout=PATIENCE, trust_env=False, verify=False)


class Neighbourhood:
    """`size` scales every count; at 1 they are 200 rounds, 100,000 places, 50 tables, 30 readers and 20,000 players."""

    def __init__(self, url: str, organiser_token: str, host_token: str, size: float) -> None:
        self._url = url
        self._organiser = client(url, organiser_token)
        self._host = client(url, host_token)
        self._size = size
        self._long_match = ""
        self._turns = 0
        self.begin(0)

    def begin(self, seconds: float) -> None:
        self._seconds = seconds
        self._ends_at = perf_counter() + seconds
        self.statuses: Counter[int] = Counter()
        self.slowest = 0.0

    def is_over(self) -> bool:
        return perf_counter() > self._ends_at

    async def play_long_match(self, tokens: dict[str, str]) -> int:
        """For the replays. Eight bots grab one piece a turn for 210 turns, and resign. Returns the moves made."""
        table = {"game": "wriggle", "seats": list(tokens), "options": {"target": 100}}
        match_id = (await self._set_up("matches/", table))["id"]
        self._long_match, path = match_id, f"matches/{match_id}/"
        seats = [client(self._url, token) for token in tokens.values()]
        while True:
            state = (await self._organiser.get(path)).raise_for_status().json()
            if state["status"] == "finished":
                return len((await self._organiser.get(f"{path}record/")).json()["moves"])
            if state["turn"] == self._turns:
                await asyncio.sleep(0.005)
                continue
            self._turns = state["turn"]
            if self._turns > self._scaled(210):
                await asyncio.gather(*(seat.post(f"{path}resign/") for seat in seats))
                continue
            move = {"turn": self._turns, "action": {"type": "grab", "count": 1}}
            sent = [seats[number].post(f"{path}moves/", json=move) for number in state["to_move"]]
            for reply in await asyncio.gather(*sent):
                reply.raise_for_status()

    async def swiss(self) -> None:
        """A long Swiss runs, is watched, and is cancelled."""
        stage = {"format": "swiss", "table_size": 8, "rounds": min(200, self._scaled(200))}
        event = f"tournaments/{(await self._set_up('tournaments/', _plan('wriggle', stage)))['id']}/"
        for _ in range(24):
            await self._set_up(f"{event}entries/", {"player": "house:easy"})
        await self._ask(self._organiser, "POST", f"{event}start/")
        async with client(self._url, address="192.0.2.250") as visitor:
            for _ in range(math.ceil(self._seconds)):  # counted from the start, however long entering took
                await self._ask(visitor, "GET", f"/{event}")
                await asyncio.sleep(1)
        await self._ask(self._organiser, "POST", f"{event}cancel/", {"reason": "The benchmark is over."})

    async def bracket(self) -> None:
        """An empty double elimination with a round limit and a huge capacity is saved again and again."""
        stage = {"format": "double_elimination", "table_size": 2, "round_limit": 86_400}
        plan = _plan("pets", stage) | {"capacity": self._scaled(100_000)}
        while not self.is_over():
            await self._ask(self._organiser, "POST", "tournaments/", plan)
            plan["capacity"] -= 1  # so that no cache has the answer
            await asyncio.sleep(2)

    async def experts(self) -> None:
        """One account opens tables of seven experts, and resigns each."""
        for _ in range(self._scaled(50)):
            table = {"game": "wriggle", "seats": ["host", *["house:expert"] * 7]}
            reply = await self._ask(self._host, "POST", "matches/", table)
            if reply and reply.is_success:
                await self._ask(self._host, "POST", f"matches/{reply.json()['id']}/resign/")

    async def replays(self) -> None:
        """Visitors step through the late turns of the long match, a page a second each."""

        async def read(number: int) -> None:
            step = self._turns - number
            await asyncio.sleep(number / readers)
            async with client(self._url, address=f"2001:db8:{number:x}::1") as visitor:
                while not self.is_over():
                    await self._ask(visitor, "GET", f"/matches/{self._long_match}/replay/?step={max(step, 0)}")
                    step -= 1
                    await asyncio.sleep(1)

        readers = self._scaled(30)
        await asyncio.gather(*map(read, range(readers)))

    async def preview(self) -> None:
        """A two-seat league of many players is previewed again and again."""
        plan = _plan("pets", {"format": "league", "table_size": 2}) | {"players": self._scaled(20_000, 20)}
        while not self.is_over():
            await self._ask(self._organiser, "POST", "tournaments/preview/", plan)
            plan["players"] -= 1
            await asyncio.sleep(2)

    def _scaled(self, count: int, least: int = 1) -> int:
        return max(least, round(count * self._size))

    async def _set_up(self, path: str, body: dict[str, Any]) -> Any:
        reply = await self._ask(self._organiser, "POST", path, body)
        if not (reply and reply.is_success):
            raise RuntimeError(f"POST {path}: {reply.text if reply else 'no answer'}")
        return reply.json()

    async def _ask(self, caller: httpx.AsyncClient, method: str, path: str, body: Any = None) -> httpx.Response | None:
        """A request with no answer in time is counted as status 0."""
        began = perf_counter()
        try:
            reply = await caller.request(method, path, json=body)
        except httpx.TimeoutException:
            reply = None
        self.statuses[reply.status_code if reply else 0] += 1
        self.slowest = max(self.slowest, perf_counter() - began)
        return reply


def _plan(game: str, stage: dict[str, Any]) -> dict[str, Any]:
    starts_at = datetime.now(UTC) + timedelta(days=7)
    return {"name": "Next door", "game": game, "stages": [stage], "starts_at": starts_at.isoformat()}
