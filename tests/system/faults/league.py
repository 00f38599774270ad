"""Outside bots that know only HTTP, and an organiser who keeps a tournament of each game running for them."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from random import Random
from typing import NamedTuple

from games.catalogue import OFFERINGS

BOTS = ["ada", "bix", "cog", "dot"]
HOUSE = ["house:easy", "house:normal"]
ROUNDS, TABLE_SIZE = 2, 3
PATIENT_CLOCK = 3600  # seconds: a stand-in's move is then a fault of the site's, however slow the machine


class Acknowledged(NamedTuple):
    match: str
    turn: int
    seat: int
    action: dict


def new_tournament(stack, staff, players, game, stage, per_turn):
    """Started at once. Not safe to repeat, so never called while a fault lasts."""
    plan = {
        "name": f"Stormy {game}",
        "game": game,
        "options": dict(OFFERINGS[game].rules.short_options),
        "clock": {"per_turn": per_turn},
        "starts_at": (datetime.now(UTC) + timedelta(days=1)).isoformat(),
        "stages": [stage],
    }
    event = stack.call("POST", "tournaments/", staff, json=plan)["id"]
    for player in players:
        stack.call("POST", f"tournaments/{event}/entries/", staff, json={"player": player})
    stack.call("POST", f"tournaments/{event}/start/", staff)
    return event


class League:
    def __init__(self, stack, staff, seed):
        self.stack, self.staff = stack, staff
        self.events = []
        self.acknowledged = []
        self._latest = {}
        self._random = Random(seed)
        self._over = threading.Event()
        self._threads = ThreadPoolExecutor(len(BOTS))

    def __enter__(self):
        tokens = self.stack.site.tokens(*BOTS, "--bot")
        self._bots = [self._threads.submit(self._play, token, Random(self._random.random())) for token in tokens]
        return self

    def __exit__(self, *error):
        self._over.set()
        self._threads.shutdown()

    def keep_busy(self):
        for game in OFFERINGS:
            if game not in self._latest or self._is_finished(self._latest[game]):
                stage = {"format": self._random.choice(["swiss", "league"]), "table_size": TABLE_SIZE, "rounds": ROUNDS}
                self._latest[game] = new_tournament(self.stack, self.staff, BOTS + HOUSE, game, stage, PATIENT_CLOCK)
                self.events.append(self._latest[game])

    def is_over(self):
        return all(map(self._is_finished, self._latest.values()))

    def _is_finished(self, event):
        for bot in self._bots:
            if bot.done():
                raise AssertionError("a bot stopped") from bot.exception()
        return self.stack.call("GET", f"tournaments/{event}/", self.staff)["status"] == "finished"

    def _play(self, token, random):
        while not self._over.is_set():
            states = self.stack.call("GET", "turns/?wait=1", token)["results"]
            moves = [Acknowledged(s["id"], s["turn"], s["seat"], random.choice(s["legal"])) for s in states]
            if moves:
                self._send(token, moves if random.random() < 0.5 else moves[:1])

    def _send(self, token, moves):
        """A move whose reply was lost is sent again, and must then be accepted as well."""
        bodies = [{"match": move.match, "turn": move.turn, "action": move.action} for move in moves]
        if len(moves) == 1:
            outcomes = [self.stack.call("POST", f"matches/{bodies[0].pop('match')}/moves/", token, json=bodies[0])]
        else:
            outcomes = self.stack.call("POST", "moves/", token, json={"moves": bodies})["results"]
        assert all(outcome["status"] in (200, 201) for outcome in outcomes), outcomes
        self.acknowledged += moves
