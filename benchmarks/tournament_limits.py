"""What each of a tournament's settings costs at its usual size, at ten times that, and at its maximum.

python -m benchmarks.tournament_limits

Each cell is the CPU-seconds of previewing the plan, saving it, and opening its page, in this process.
"""

import time
from collections.abc import Callable
from typing import Any

from benchmarks.in_process import site_in_this_process

Settings = dict[str, Any]
LIMIT = {"round_limit": 86_400}
MOST_PREVIEWED = 20_000


def event(capacity: int, format: str, table_size: int, stages: int = 1, **stage: int) -> Settings:
    return {"capacity": capacity, "stages": [{"format": format, "table_size": table_size, **LIMIT, **stage}] * stages}


FIELDS = (32, 320, 100_000)
INPUTS: dict[str, tuple[tuple[int, int, int], Callable[[int], Settings]]] = {
    "capacity, Swiss": (FIELDS, lambda size: event(size, "swiss", 4, rounds=5)),
    "capacity, league of twos": (FIELDS, lambda size: event(size, "league", 2)),
    "capacity, league of fours": (FIELDS, lambda size: event(size, "league", 4)),
    "capacity, double elimination": (FIELDS, lambda size: event(size, "double_elimination", 2)),
    "capacity, 7 of 8 go on": (FIELDS, lambda size: event(size, "double_elimination", 8, advance=7)),
    "rounds, Swiss": ((5, 50, 200), lambda size: event(32, "swiss", 4, rounds=size)),
    "rounds, league": ((5, 50, 200), lambda size: event(10, "league", 4, rounds=size)),
    "groups": ((4, 40, 1_000), lambda size: event(14 * size + 1, "league", 4, groups=size)),
    "cut": ((8, 80, 100_000), lambda size: event(100_000, "knockout", 4, cut=size)),
    "matches_per_table": ((2, 20, 64), lambda size: event(32, "league", 4, matches_per_table=size)),
    "stages of 100,000": ((1, 2, 5), lambda size: event(100_000, "league", 2, stages=size)),
    "round_limit": ((86_400, 864_000, 366 * 86_400), lambda size: event(100_000, "league", 2, round_limit=size)),
    "min_players": (FIELDS, lambda size: event(size, "knockout", 2) | {"capacity": None, "min_players": size}),
    "fill_to": ((8, 80, 256), lambda size: event(256, "league", 4) | {"fill_to": size}),
    "description": ((200, 2_000, 5_000), lambda size: event(32, "knockout", 2) | {"description": "a " * (size // 2)}),
}


def measure() -> None:
    from django.test import Client

    from tests.harness.play import Api, staff

    api = Api(staff())

    def cost(settings: Settings) -> str:
        plan = {"name": "Limits", "game": "wriggle", "starts_at": "2900-01-01T00:00:00Z", **settings}
        players = min(MOST_PREVIEWED, settings["capacity"] or settings["min_players"])
        began = time.process_time()
        preview = api.post("tournaments/preview/", plan | {"players": players})
        saved = api.post("tournaments/", plan)
        page = Client().get(f"/tournaments/{saved.json()['id']}/")
        assert (preview.status_code, page.status_code) == (200, 200), preview.content
        return f"{time.process_time() - began:.2f}"

    cost(event(2, "knockout", 2))  # loads the code and the templates
    print("| Input | Sizes | Usual | Larger | Maximum |\n|---|---|---|---|---|")
    for name, (sizes, settings_for) in INPUTS.items():
        costs = [cost(settings_for(size)) for size in sizes]
        print(f"| {name} | {', '.join(map(str, sizes))} | {' | '.join(costs)} |", flush=True)


if __name__ == "__main__":
    with site_in_this_process():
        measure()
