"""Small scenes, for looking at one fault at a time."""

from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager

import httpx

from games.catalogue import OFFERINGS
from tests.harness.servers import wait_until

PAIR = ["ana", "ben"]
GAME = next(iter(OFFERINGS))
MOST_WAITS = 20  # for one account, by default


@contextmanager
def waiting_requests(url, token):
    """Futures of requests that the server is known to hold, since it has refused one more."""
    client = httpx.Client(headers={"Authorization": f"Bearer {token}"}, timeout=90, trust_env=False, verify=False)
    with client, ThreadPoolExecutor(MOST_WAITS + 1) as threads:
        waits = {threads.submit(client.get, f"{url}/api/v1/turns/?wait=60") for _ in range(MOST_WAITS + 1)}
        refused = next(as_completed(waits))
        assert refused.result().status_code == 429
        yield waits - {refused}


class Duel:
    """A match between two bots that move only when told to."""

    def __init__(self, stack, staff, tokens):
        self.stack, self.tokens = stack, tokens
        self.path = f"matches/{stack.call('POST', 'matches/', staff, json={'game': GAME, 'seats': PAIR})['id']}/"
        self.look()

    def look(self):
        self.token = self.tokens[self.stack.call("GET", self.path)["to_move"][0]]
        self.state = self.stack.call("GET", self.path, self.token)

    def move(self):
        """One try."""
        move = {"turn": self.state["turn"], "action": self.state["legal"][0]}
        return self.stack.request("POST", f"{self.path}moves/", self.token, json=move)

    def wait_for_the_referee(self):
        def is_applied():
            state = self.stack.call("GET", self.path, self.token)
            return (state["turn"], state["to_move"]) != (self.state["turn"], self.state["to_move"])

        wait_until(is_applied, "the move to be applied")
