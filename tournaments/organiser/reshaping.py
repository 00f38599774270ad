"""The tournament form's buttons that change the form and save nothing. Each rewrites the posted data."""

from collections.abc import Iterable, Mapping
from typing import Any

from django import forms

from tournaments.formats.settings import MOST_STAGES
from tournaments.organiser.fields import DurationInput
from tournaments.organiser.plan_form import PlanForm, stage_count
from tournaments.organiser.stage_form import StageForm
from tournaments.policy.plans import TournamentPlan

ADDED_STAGE = {"format": "knockout", "table_size": 4, "cut": 4}


def with_preset(data: Mapping[str, Any], left: TournamentPlan, chosen: TournamentPlan) -> dict[str, Any]:
    """The chosen preset's stages and clock. Any other setting follows it unless it was changed by hand."""
    old, new = (PlanForm(None, plan) for plan in (left, chosen))
    was, wanted = _as_posted(old), _as_posted(new)
    following = {name: value for name, value in wanted.items() if data.get(name, "") == was[name]}
    pace = _as_posted([new["per_turn"], new["stage_count"], *(field for stage in new.stages for field in stage)])
    return dict(data.items()) | following | pace


def with_stage_added(data: Mapping[str, Any]) -> dict[str, Any]:
    """Add a stage, with the round limit of the stage before it."""
    count, sent = stage_count(data), dict(data.items())
    if count == MOST_STAGES:
        return sent
    sent |= _as_posted(StageForm(None, count, ADDED_STAGE))
    for part in ("round_limit_amount", "round_limit_unit"):
        sent[f"stage{count}-{part}"] = sent.get(f"stage{count - 1}-{part}")
    return sent | {"stage_count": str(count + 1)}


def with_stage_removed(data: Mapping[str, Any], removed: str) -> dict[str, Any]:
    prefixes = [f"stage{index}" for index in range(stage_count(data))]
    kept = [prefix for prefix in prefixes if prefix != removed] or prefixes
    sent = {}
    for name, value in data.items():
        prefix, _dash, rest = name.partition("-")
        if prefix not in prefixes:
            sent[name] = value
        elif prefix in kept:
            sent[f"stage{kept.index(prefix)}-{rest}"] = value
    return sent | {"stage_count": str(len(kept))}


def _as_posted(fields: Iterable[forms.BoundField]) -> dict[str, str]:
    """What a browser would send for these fields, untouched."""
    sent: dict[str, Any] = {}
    for field in fields:
        widget, name = field.field.widget, field.html_name
        if isinstance(widget, DurationInput):
            sent[f"{name}_amount"], sent[f"{name}_unit"] = widget.decompress(field.initial)
        elif isinstance(widget, forms.CheckboxInput):
            sent[name] = "on" if field.initial else None
        elif isinstance(widget, forms.DateTimeInput):
            sent[name] = widget.format_value(field.initial)
        else:
            sent[name] = field.initial
    return {name: "" if value is None else str(value) for name, value in sent.items()}
