"""From a player's move at a duplicate table until they can choose again, against three `normal` house bots.

python -m benchmarks.tap_to_choice [--deals 12] [--game pets]

It moves through the API on loopback, and waits as the page does. The network and the browser's work are not in it.
"""

import argparse
from datetime import UTC, datetime, timedelta
from random import Random
from time import perf_counter

import httpx

from benchmarks.load import stack
from benchmarks.load.league import percentiles
from games.catalogue import OFFERINGS


def start(api: httpx.Client, game: str, deals: int) -> list[str]:
    stage = {"format": "duplicate", "table_size": 4, "matches_per_table": deals, "round_limit": 3_600}
    plan = {
        "name": "Taps",
        "game": game,
        "options": dict(OFFERINGS[game].rules.short_options),
        "starts_at": (datetime.now(UTC) + timedelta(hours=1)).isoformat(),
        "stages": [stage],
        "min_players": 1,
    }
    path = f"tournaments/{api.post('tournaments/', json=plan).raise_for_status().json()['id']}/"
    api.post(f"{path}entries/", json={}).raise_for_status()
    api.post(f"{path}start/", json={}).raise_for_status()
    return list(api.get(f"{path}rounds/").json()["results"][0]["tables"][0]["matches"])


def next_choice(api: httpx.Client, match_id: str) -> dict:
    """Wait until there is something to choose, or the match is over."""
    match = api.get(f"matches/{match_id}/").json()
    while not match["legal"] and match["status"] == "playing":
        api.get(api.base_url.join(f"/matches/{match_id}/"), params={"after": match["version"]})  # as its page waits
        match = api.get(f"matches/{match_id}/").json()
    return dict(match)


def waits_in(api: httpx.Client, match_id: str, random: Random) -> list[float]:
    waits = []
    match = next_choice(api, match_id)
    while match["legal"]:
        began = perf_counter()
        move = {"turn": match["turn"], "action": random.choice(match["legal"])}
        api.post(f"matches/{match_id}/moves/", json=move).raise_for_status()
        match = next_choice(api, match_id)
        if match["legal"]:
            waits.append(perf_counter() - began)
    return waits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=12)
    parser.add_argument("--game", choices=list(OFFERINGS))
    arguments = parser.parse_args()
    with stack.postgres() as database, stack.site_on(database) as site:
        api, random = site.api(site.tokens("staff", "--staff")[0]), Random(1)
        for game in [arguments.game] if arguments.game else OFFERINGS:
            waits = []
            for match_id in start(api, game, arguments.deals):
                waits += waits_in(api, match_id, random)
            figures = "median {p50_ms:.0f} ms, 99th percentile {p99_ms:.0f} ms".format(**percentiles(waits))
            print(f"{game}: {len(waits)} taps, {figures}")


if __name__ == "__main__":
    main()
