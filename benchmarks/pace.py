"""How a preset suits people who visit morning and evening, by playing whole tournaments in simulated time.

python -m benchmarks.pace [--presets daily week season evening] [--games pets] [--zones 1 3] [--events 5]
"""

import argparse
from collections import Counter
from itertools import product
from statistics import median

import time_machine

from benchmarks.in_process import site_in_this_process

ZONES = ["Asia/Bangkok", "Europe/Berlin", "America/New_York"]  # the organiser lives in the first
HEADINGS = [
    "Preset",
    "Game",
    "Zones",
    "Days: median",
    "Range",
    "Fewest tables of four",
    "Seats forfeited",
    "Tables stopped",
    "Turns missed",
    "Visits with a turn",
    "Such visits each",
    "Foretold: days",
    "Visits",
    "Warnings",
]


def measure(preset: str, game: str, zones: int, wanted: argparse.Namespace) -> list[object]:
    from benchmarks import pace_event
    from tournaments.queries.outlook import outlook_of

    plan = pace_event.plan_for(preset, game, ZONES[0])
    days, fewest_tables = [], []
    counts: Counter[str] = Counter()
    for event in range(wanted.events):
        seed = f"{wanted.seed}/{game}/{zones}/{event}"
        with time_machine.travel(pace_event.CREATED, tick=False):
            outcome = pace_event.Simulation(plan, wanted.people, ZONES[:zones], wanted.orders, seed).run()
        days.append(outcome.days)
        fewest_tables.append(outcome.fewest_tables)
        counts += outcome.counts
    outlook = outlook_of(plan, wanted.people)
    return [
        preset,
        game,
        zones,
        f"{median(days):.1f}",
        f"{min(days):.1f}–{max(days):.1f}",
        min(fewest_tables),
        share(counts["seats forfeited"], counts["seats"]),
        share(counts["tables stopped"], counts["tables"]),
        share(counts["turns missed"], counts["turns missed"] + counts["turns taken"]),
        share(counts["visits with a turn"], counts["visits"]),
        f"{counts['visits with a turn'] / (wanted.events * wanted.people):.1f}",
        f"{(outlook.likely_end - plan.starts_at).total_seconds() / 86_400:.1f}",
        outlook.visits,
        ", ".join(sorted({warning.code for warning in outlook.warnings})),
    ]


def share(part: int, whole: int) -> str:
    return f"{part / whole:.1%}" if whole else "–"


def print_row(cells: list[object] | list[str]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--presets", nargs="+", default=["daily", "week", "season", "evening"])
    parser.add_argument("--games", nargs="+", default=["pets", "wriggle", "kaeng"])
    parser.add_argument("--zones", nargs="+", type=int, choices=[1, 2, 3], default=[1, 3])
    parser.add_argument("--events", type=int, default=5, help="for each row")
    parser.add_argument("--people", type=int, default=32)
    parser.add_argument("--orders", type=float, default=0.5, help="the share of people who leave standing orders")
    parser.add_argument("--seed", default="0", help="of the visits and the players' choices; deals are always fresh")
    wanted = parser.parse_args()
    with site_in_this_process():
        print_row(HEADINGS)
        print_row(["---"] * len(HEADINGS))
        for preset, game, zones in product(wanted.presets, wanted.games, wanted.zones):
            print_row(measure(preset, game, zones, wanted))


if __name__ == "__main__":
    main()
