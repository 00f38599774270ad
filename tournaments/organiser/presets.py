"""Starting points for a new tournament. They suit every game, and name none."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import msgspec
from django.utils.translation import gettext_lazy as _

from games.catalogue import OFFERINGS
from tournaments.organiser.fields import Text
from tournaments.policy.plans import TournamentPlan

MINUTE, HOUR, DAY = 60, 3_600, 86_400
USUAL = "daily"
STARTING_HOUR = 19


@dataclass(frozen=True)
class Preset:
    name: Text
    summary: Text
    days_ahead: int
    settings: dict[str, Any]


def _swiss(rounds: int, limit: int, matches: int = 1) -> dict[str, Any]:
    return {"format": "swiss", "table_size": 4, "rounds": rounds, "round_limit": limit, "matches_per_table": matches}


def _knockout(cut: int, limit: int, matches: int = 1) -> dict[str, Any]:
    return {"format": "knockout", "table_size": 4, "cut": cut, "round_limit": limit, "matches_per_table": matches}


def _duplicate(deals: int, limit: int) -> dict[str, Any]:
    return {
        "format": "duplicate",
        "table_size": 4,
        "matches_per_table": deals,
        "pool": "auto",
        "round_limit": limit,
        "tiebreaks": [],
    }


PRESETS = {
    "daily": Preset(
        _("Twice a day"),
        _("A visit each morning and evening. Four tables at once, with two days a turn."),
        3,
        {
            "stages": [{"format": "league", "table_size": 4, "rounds": 4, "at_once": True, "round_limit": 21 * DAY}],
            "clock": {"per_turn": 2 * DAY},
        },
    ),
    "evening": Preset(
        _("An evening"),
        _("Everyone online together. Three rounds and a final, a minute a turn."),
        1,
        {
            "stages": [_swiss(3, 30 * MINUTE), _knockout(4, 30 * MINUTE)],
            "clock": {"per_turn": MINUTE},
            "allows_rest": False,
            "late_entry": True,
        },
    ),
    "club": Preset(
        _("Club night"),
        _("In person, with real cards. Three rounds of 40 minutes, and guests need no account."),
        1,
        {
            "mode": "in_person",
            "stages": [_swiss(3, 40 * MINUTE)],
            "admits": "people",
            "late_entry": True,
            "options": {},
        },
    ),
    "week": Preset(
        _("A week"),
        _("A few visits a day. Three rounds, with four hours a turn."),
        3,
        {"stages": [_swiss(3, 56 * HOUR, 2)], "clock": {"per_turn": 4 * HOUR}, "late_entry": True},
    ),
    "season": Preset(
        _("A few months"),
        _("A day a turn. Six rounds, then a knockout of the best eight."),
        7,
        {"stages": [_swiss(6, 14 * DAY, 3), _knockout(8, 14 * DAY, 3)], "clock": {"per_turn": DAY}, "late_entry": True},
    ),
    "duplicate": Preset(
        _("Duplicate"),
        _("Twelve deals against house bots, scored against those who had the same cards. Three days, no waiting."),
        1,
        {"stages": [_duplicate(12, 3 * DAY)], "late_entry": True, "min_players": 1, "rated": False},
    ),
    "bots": Preset(
        _("Bots"),
        _("Programs only. Ten seconds a turn, and eight matches a table."),
        1,
        {
            "stages": [_swiss(7, 10 * MINUTE, 8)],
            "clock": {"per_turn": 10},
            "allows_rest": False,
            "admits": "bots",
            "fill_to": 8,
        },
    ),
}


def plan_from(preset: Preset, zone: str, now: datetime) -> TournamentPlan:
    day = now.astimezone(ZoneInfo(zone)) + timedelta(days=preset.days_ahead)
    game, offering = next(iter(OFFERINGS.items()))
    usual = {
        "name": "",
        "game": game,
        "options": dict(offering.rules.short_options),
        "starts_at": day.replace(hour=STARTING_HOUR, minute=0, second=0, microsecond=0),
        "time_zone": zone,
    }
    return msgspec.convert(usual | preset.settings, TournamentPlan)
