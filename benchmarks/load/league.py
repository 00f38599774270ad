"""Bots that keep a number of two-seat matches going, the three games in turn, at default options."""

import asyncio
from dataclasses import dataclass, field
from itertools import count, cycle
from random import Random
from time import perf_counter
from typing import Any, Literal

from msgspec import Struct

from benchmarks.load.client import Connection


class Turn(Struct):
    id: str
    turn: int
    legal: list[dict[str, Any]]


class Inbox(Struct):
    results: list[Turn]
    moves: list[dict[str, Any]] = []


# batches: all moves to `moves/`, then the inbox. singly: each move to its match, then the inbox.
# combined: one move to `turns/`, whose reply is the inbox.
Way = Literal["batches", "singly", "combined"]


@dataclass
class LeagueMatch:
    seats: list[str]
    last_heard: float
    # The turn and sending time of each move that has not yet been seen resolved.
    unseen: list[tuple[int, float]] = field(default_factory=list)


class League:
    """A move counts when a later turn of its match shows in an inbox, or its match reads as finished."""

    def __init__(self, port: int, staff_token: str, bots: dict[str, str], games: list[str]) -> None:
        self._port, self._staff_token, self._bots, self._games = port, staff_token, bots, cycle(games)
        self._tables: dict[str, LeagueMatch] = {}
        self._random = Random(1)
        self._moves = 0
        self._waits: list[float] = []

    async def run(self, *, tables: int, way: Way, warm_up: float, seconds: float, pause: float = 0) -> dict[str, float]:
        staff = await Connection(self._port, self._staff_token).open()
        names = list(self._bots)
        for _, number in zip(range(tables), count()):
            await self._open_table(staff, [names[number % len(names)], names[(number + 1) % len(names)]])
        tasks = [asyncio.create_task(self._play(token, way, pause)) for token in self._bots.values()]
        tasks.append(asyncio.create_task(self._replace_finished(staff)))
        try:
            await self._watch(tasks, warm_up)
            self._moves, self._waits, began = 0, [], perf_counter()
            await self._watch(tasks, seconds)
            return {"moves_per_s": self._moves / (perf_counter() - began), **percentiles(self._waits)}
        finally:
            for task in tasks:
                task.cancel()

    async def _watch(self, tasks: list[asyncio.Task[None]], seconds: float) -> None:
        failed, _ = await asyncio.wait(tasks, timeout=seconds, return_when=asyncio.FIRST_EXCEPTION)
        for task in failed:
            task.result()

    async def _open_table(self, staff: Connection, seats: list[str]) -> None:
        match = await staff.post("matches/", {"game": next(self._games), "seats": seats})
        self._tables.setdefault(match["id"], LeagueMatch([], perf_counter())).seats = seats

    async def _play(self, token: str, way: Way, pause: float) -> None:
        line = await Connection(self._port, token).open()
        try:
            turns: list[Turn] = []
            while True:
                turns = await self._answer(line, turns, way)
                for turn in turns:
                    self._see(turn)
                await asyncio.sleep(pause)
        finally:
            line.close()

    async def _answer(self, line: Connection, turns: list[Turn], way: Way) -> list[Turn]:
        """Gives the next turns."""
        if way == "combined":
            inbox = await line.post("turns/?wait=30", {"moves": [self._move(turn) for turn in turns[:1]]}, Inbox)
            check_stored(inbox.moves)
            return inbox.results
        if way == "singly":
            for turn in turns:
                move = self._move(turn)
                await line.post(f"matches/{move.pop('match')}/moves/", move)
        elif turns:
            reply = await line.post("moves/", {"moves": [self._move(turn) for turn in turns]})
            check_stored(reply["results"])
        return (await line.get("turns/?wait=30", Inbox)).results

    def _move(self, turn: Turn) -> dict[str, Any]:
        self._tables[turn.id].unseen.append((turn.turn, perf_counter()))
        return {"match": turn.id, "turn": turn.turn, "action": self._choose(turn.legal)}

    def _choose(self, legal: list[dict[str, Any]]) -> dict[str, Any]:
        """Mostly not the actions that cut a round short, so that matches last about as long as people's do."""
        action = self._random.choice(legal)
        hasty = action["type"] == "call" or action.get("card") == 10
        return self._choose(legal) if hasty and self._random.random() < 0.9 else action

    def _see(self, turn: Turn) -> None:
        table = self._tables.setdefault(turn.id, LeagueMatch([], 0))
        table.last_heard = perf_counter()
        resolved = [sent for number, sent in table.unseen if number < turn.turn]
        if resolved:
            self._moves += len(resolved)
            self._waits.append(table.last_heard - max(resolved))  # in a simultaneous turn, from the last to move
            table.unseen = [move for move in table.unseen if move[0] >= turn.turn]

    async def _replace_finished(self, staff: Connection) -> None:
        while True:
            await asyncio.sleep(0.02)
            recent = self._waits[-500:] or [0]
            silent_since = perf_counter() - max(0.05, 3 * sum(recent) / len(recent))
            for match_id, table in list(self._tables.items()):
                if not table.unseen or max(table.last_heard, table.unseen[-1][1]) > silent_since:
                    continue
                table.last_heard = perf_counter()
                if (await staff.get(f"matches/{match_id}/"))["status"] == "finished":
                    self._moves += len(self._tables.pop(match_id).unseen)
                    await self._open_table(staff, table.seats[::-1])


def check_stored(outcomes: list[dict[str, Any]]) -> None:
    for outcome in outcomes:
        if outcome["status"] != 201:
            raise RuntimeError(f"a move was refused: {outcome}")


def percentiles(seconds: list[float]) -> dict[str, float]:
    ordered = sorted(seconds)
    return {f"p{share}_ms": 1000 * ordered[len(ordered) * share // 100] for share in (50, 99)}
