"""Random settings for a small tournament. A new format needs an entry in `STAGE_KINDS`."""

from collections.abc import Callable
from datetime import timedelta
from typing import NamedTuple

from games.catalogue import rules_of

HOUR, DAY = 3_600, 86_400


class StageKind(NamedTuple):
    settings: Callable  # given the random numbers and the table size
    lives: int | None = None  # in a bracket, so many misses put a player out


def swiss(random, table_size):
    return {"rounds": random.randint(1, 3)}


def league(random, table_size):
    rounds = random.choice([None, 1, 2, 3])
    return {"rounds": rounds, "groups": random.choice([1, 2]), "at_once": random.random() < 0.5}


def knockout(random, table_size):
    return {"advance": random.randint(1, max(1, table_size - 2))}


def double_elimination(random, table_size):
    return knockout(random, table_size) | {"reset": random.random() < 0.8}


def duplicate(random, table_size):
    return {"rivals": "easy", "pool": random.choice([1, "auto", 2]), "round_limit": DAY}


STAGE_KINDS = {
    "swiss": StageKind(swiss),
    "league": StageKind(league),
    "knockout": StageKind(knockout, lives=1),
    "double_elimination": StageKind(double_elimination, lives=2),
    "duplicate": StageKind(duplicate),
}


def some_stages(random):
    has_limits = random.random() < 0.5
    stages, cut = [], 6
    for index in range(random.choice([1, 1, 1, 2, 2, 3])):
        format, table_size = random.choice(list(STAGE_KINDS)), random.choice([2, 2, 2, 3, 4])
        stage = {"format": format, "table_size": table_size, **STAGE_KINDS[format].settings(random, table_size)}
        if index or random.random() < 0.1:
            cut = stage["cut"] = random.randint(2, cut)
        if cut < 4:
            stage.pop("groups", None)
        if has_limits:
            stage["round_limit"] = DAY
        if random.random() < 0.15:
            stage["matches_per_table"] = 2
        stages.append(stage)
    return stages


def some_plan(random, now):
    stages = some_stages(random)
    first = stages[0]
    takes_late_entries = not (STAGE_KINDS[first["format"]].lives or "cut" in first or first.get("at_once"))
    return {
        "name": "Random cup",
        "game": "pets",
        "options": dict(rules_of("pets").short_options),
        "clock": {"per_turn": DAY},
        "starts_at": (now + timedelta(hours=2)).isoformat(),
        "stages": stages,
        "draft": random.random() < 0.1,
        "rated": random.random() < 0.6,
        "seeding": random.choice(["entry", "random", "rating"]),
        "review_rounds": random.random() < 0.4,
        "capacity": random.choice([None, None, 4, 5, 6]),
        "check_in": random.choice([None, None, None, HOUR, 3 * HOUR]),
        "invitation_only": random.random() < 0.15,
        "late_entry": takes_late_entries and random.random() < 0.5,
        "fill_to": 4 if random.random() < 0.1 else None,
        "fill_level": "easy",
        "allows_orders": random.random() < 0.8,
    }
