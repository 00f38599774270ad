"""What a roster or an organiser's act costs at its usual size, at ten times that, and at its maximum.

python -m benchmarks.act_limits [--only roster] [--most 2000]

Each cell is the queries, the CPU-seconds of this process, and the part of those spent in the longest transaction.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from unittest import mock

from benchmarks.in_process import site_in_this_process

Request = Callable[[], Any]
ROWS = (30, 300, 20_000)
FIELDS = (32, 320, 10_000)
AT_ONCE = (6, 60, 64)


class Inputs:
    """Each method sets a scene of the given size, and returns the request to measure."""

    def __init__(self, accounts: int) -> None:
        from accounts.models import User

        people = [User(username=f"member{number}", email=f"member{number}@example.org") for number in range(accounts)]
        self._people = User.objects.bulk_create(people, batch_size=2000)

    def roster_of_accounts(self, size: int, *, by_staff: bool) -> Request:
        return self._roster(self._names(size), by_staff=by_staff)

    def roster_of_addresses(self, size: int, *, by_staff: bool) -> Request:
        return self._roster([f"stranger{number}@example.org" for number in range(size)], by_staff=by_staff)

    def roster_of_strangers(self, size: int, **settings: str) -> Request:
        return self._roster([f"Stranger {number}" for number in range(size)], by_staff=False, **settings)

    def seeds(self, size: int) -> Request:
        return self._act(self._event(size), "reseed", players=self._names(size)[::-1])

    def team(self, size: int, *, members: int | None = None) -> Request:
        return self._act(self._event(size), "keep-apart", players=self._names(members or size), team="Reds")

    def form(self, size: int, *, name: str, **settings: str) -> Request:
        """On a reviewed round, which each newcomer changes."""
        from django.test import Client

        event = self._event(8, review_rounds=True, late_entry=True, **settings)
        self._act(event, "start")()
        client = Client()
        client.force_login(event.organiser)
        values = {"names": "\n".join(self._names(8 + size)[8:]), "count": size, "level": "easy"}
        return partial(client.post, f"/organise/{event.pk}/{name}/", values)

    def on_a_field(self, size: int) -> Iterator[tuple[str, Request]]:
        """Acts whose cost follows the number of entrants. Each leaves the scene for the next."""
        event = self._event(size)
        yield "start", self._act(event, "start")
        yield "announce, 2,000 characters", self._act(event, "announce", text="ab" * 1000)
        yield "remind", self._act(event, "remind")
        yield "adjust, 1,000 points", self._act(event, "adjust", player="member0", points=1000)
        yield "swiss-rounds, 200", self._act(event, "swiss-rounds", rounds=200)
        yield "extend, 366 days", self._act(event, "extend", seconds=366 * 86_400)
        yield "pause", self._act(event, "pause")
        yield "resume", self._act(event, "resume")
        yield "disqualify", self._act(event, "disqualify", player="member1")
        yield "cancel", self._act(event, "cancel")

    def _names(self, count: int) -> list[str]:
        return [person.username for person in self._people[:count]]

    def _event(self, entrants: int, *, by_staff: bool = True, **settings: Any) -> Any:
        from tests.harness import events, play

        organiser = play.staff() if by_staff else play.person(is_organiser=True)
        stage = events.swiss(4, 5, round_limit=7 * 86_400)
        return events.scheduled(stage, players=self._people[:entrants], organiser=organiser, **settings)

    def _roster(self, lines: list[str], **settings: Any) -> Request:
        from django.test.client import MULTIPART_CONTENT

        from tests.harness.play import Api

        event = self._event(0, **settings)
        roster = {"file": "\n".join(lines)}
        return partial(Api(event.organiser).post, f"tournaments/{event.pk}/roster/", roster, MULTIPART_CONTENT)

    def _act(self, event: Any, name: str, **body: Any) -> Request:
        from tests.harness.play import Api

        return partial(Api(event.organiser).post, f"tournaments/{event.pk}/{name}/", {"reason": "Measured.", **body})


SIZED: dict[str, tuple[tuple[int, int, int], Callable[[Inputs, int], Request]]] = {
    "roster of accounts, by staff": (ROWS, partial(Inputs.roster_of_accounts, by_staff=True)),
    "roster of accounts": (ROWS, partial(Inputs.roster_of_accounts, by_staff=False)),
    "roster of addresses, by staff": (ROWS, partial(Inputs.roster_of_addresses, by_staff=True)),
    "roster of addresses": (ROWS, partial(Inputs.roster_of_addresses, by_staff=False)),
    "roster of unknown names": (ROWS, Inputs.roster_of_strangers),
    "roster of guests": (ROWS, partial(Inputs.roster_of_strangers, mode="in_person")),
    "reseed all": (FIELDS, Inputs.seeds),
    "keep all apart": (FIELDS, Inputs.team),
    "keep two apart": (FIELDS, partial(Inputs.team, members=2)),
    "form: invite": (AT_ONCE, partial(Inputs.form, name="invite")),
    "form: add guests": (AT_ONCE, partial(Inputs.form, name="add-guests", mode="in_person")),
    "form: add bots": (AT_ONCE, partial(Inputs.form, name="add-bots")),
}


@contextmanager
def noting_transactions(seconds: list[float]) -> Iterator[None]:
    from django.db import connections

    connection = connections["default"]
    set_autocommit, began = connection.set_autocommit, 0.0

    def noting(is_on: bool, **options: bool) -> None:
        nonlocal began
        if is_on:
            seconds.append(time.process_time() - began)
        began = time.process_time()
        set_autocommit(is_on, **options)

    with mock.patch.object(connection, "set_autocommit", noting):
        yield


def cost(request: Request) -> str:
    from django.db import connection

    queries, transactions = 0, [0.0]

    def counting(execute: Callable[..., Any], *arguments: Any) -> Any:
        nonlocal queries
        queries += 1
        return execute(*arguments)

    began = time.process_time()
    with connection.execute_wrapper(counting), noting_transactions(transactions):
        reply = request()
    seconds = time.process_time() - began
    if reply.status_code not in (200, 302) or getattr(reply, "templates", None):
        raise RuntimeError(f"{reply.status_code}: {reply.text[:500]}")
    return f"{queries:,} / {seconds:.2f} / {max(transactions):.2f}"


def measure(only: str, most: int) -> None:
    inputs = Inputs(min(most, ROWS[-1]))
    cost(inputs.roster_of_accounts(2, by_staff=True))  # loads the code
    print("| Input | Sizes | Usual | Larger | Maximum |\n|---|---|---|---|---|")
    for name, (stated, scene) in SIZED.items():
        if only in name:
            sizes = [min(size, most) for size in stated]
            print_row(name, sizes, [cost(scene(inputs, size)) for size in sizes])
    if only in "acts on a field":
        sizes = [min(size, most) for size in FIELDS]
        for steps in zip(*(inputs.on_a_field(size) for size in sizes), strict=True):
            print_row(steps[0][0], sizes, [cost(request) for _name, request in steps])


def print_row(name: str, sizes: list[int], costs: list[str]) -> None:
    print(f"| {name} | {', '.join(map(str, sizes))} | {' | '.join(costs)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", default="", help="the rows with this in their name; `field` for the acts on a field")
    parser.add_argument("--most", type=int, default=ROWS[-1], help="no size is above this (at least 100)")
    options = parser.parse_args()
    with site_in_this_process():
        measure(options.only, options.most)
