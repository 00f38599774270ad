"""Moves a second and wake-up time, over HTTP, beside boardgame.io.

    python -m benchmarks.throughput [--peer FOLDER] [--runs 3] [--only WORDS]

FOLDER holds the peer's bench.js with its packages installed. Each figure is the median of the runs, and each run
measures both products, one after the other, on the same PostgreSQL.
"""

import argparse
import json
import os
import subprocess
from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import Any

import uvloop

from benchmarks.load import stack
from benchmarks.load.league import League
from games.catalogue import OFFERINGS
from tests.harness.servers import Postgres, free_port

WARM_UP, SECONDS = 2.5, 8  # as the peer's
PEER_STORED, PEER_IN_MEMORY = "boardgame.io, PostgreSQL", "boardgame.io, in memory"
LOADS: dict[str, tuple[int, dict[str, Any]]] = {
    "4 bots that batch, 800 matches": (4, {"tables": 800, "way": "batches"}),
    "16 bots, a move and the inbox in one request": (16, {"tables": 16, "way": "combined"}),
    "16 bots, a move and the inbox apart": (16, {"tables": 16, "way": "singly"}),
    "light load: 2 bots, 1 match": (2, {"tables": 1, "way": "singly", "pause": 0.02}),
}


def ours(database: Postgres, bots: int, load: dict[str, Any]) -> dict[str, float]:
    with stack.site_on(database) as site:
        names = [f"bot{number}" for number in range(bots)]
        [staff], tokens = site.tokens("staff", "--staff"), site.tokens(*names, "--bot")
        league = League(site.port, staff, dict(zip(names, tokens, strict=True)), list(OFFERINGS))
        return uvloop.run(league.run(warm_up=WARM_UP, seconds=SECONDS, **load))


def peer(folder: Path, database_url: str) -> dict[str, float]:
    environment = {**os.environ, "PEER_DATABASE_URL": database_url, "PEER_PORT": str(free_port())}
    output = subprocess.check_output(["node", "bench.js"], cwd=folder, env=environment, timeout=120)
    return json.loads(output.splitlines()[-1])


def report(runs: dict[str, list[dict[str, float]]]) -> None:
    print(f"{'':46} moves/s  p50 ms  p99 ms  x peer on PostgreSQL  x peer in memory")
    for name, results in runs.items():
        line = "".join(f"{median(run[key] for run in results):8.0f}" for key in ("moves_per_s", "p50_ms", "p99_ms"))
        for rival in (PEER_STORED, PEER_IN_MEMORY) if PEER_STORED in runs else ():
            pairs = zip(results, runs[rival], strict=True)
            line += f"{median(mine['moves_per_s'] / theirs['moves_per_s'] for mine, theirs in pairs):20.2f}"
        print(f"{name:46}{line}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peer", type=Path, metavar="FOLDER")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", default="", metavar="WORDS", help="only the loads with these in their name")
    arguments = parser.parse_args()
    runs = defaultdict(list)
    with stack.postgres() as database:
        for run in range(arguments.runs):
            for name, (bots, load) in LOADS.items():
                if arguments.only in name:
                    runs[name].append(ours(database, bots, load))
            if arguments.peer:
                runs[PEER_STORED].append(peer(arguments.peer, database.new_database(f"peer{run}")))
                runs[PEER_IN_MEMORY].append(peer(arguments.peer, ""))
    report(runs)


if __name__ == "__main__":
    main()
