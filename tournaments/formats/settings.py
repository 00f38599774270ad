"""Reading an event's stages from JSON, with errors that name the cause."""

from collections.abc import Mapping
from typing import Any

from foundation.text.phrases import gettext_noop
from tournaments.formats.values import (
    AUTO,
    DEFAULT_TIEBREAKS,
    DUPLICATE_TIEBREAKS,
    FORMATS,
    MOST_ROUNDS_AT_ONCE,
    RIVALS,
    TIEBREAKS,
    Stage,
)

MOST_STAGES = 5
RANGES = {
    "rounds": (1, 200),
    "cut": (2, 100_000),
    "groups": (1, 1_000),
    "matches_per_table": (1, 64),
    "round_limit": (5, 366 * 86_400),
    "pool": (1, 100),
}
ONLY_FOR = {
    "rounds": ("swiss", "league"),
    "advance": ("knockout", "double_elimination"),
    "groups": ("league",),
    "reset": ("double_elimination",),
    "at_once": ("league",),
    "rivals": ("duplicate",),
    "pool": ("duplicate",),
}
DEFAULTS = {"groups": 1, "reset": True, "at_once": False, "rivals": "normal", "pool": 1}
NEEDED = {"swiss": ("rounds",), "duplicate": ("round_limit",)}


class BadStages(ValueError):
    """`str()` is the English sentence, and `gettext(sentence) % values` the translated one."""

    def __init__(self, sentence: str, stage: int | None = None, field: str | None = None, **values: object) -> None:
        self.sentence, self.stage, self.field = sentence, stage, field
        self.values = {"stage": None if stage is None else stage + 1, "field": field, **values}
        super().__init__(sentence % self.values)


def read_stages(data: object, min_seats: int = 2, max_seats: int = 8) -> tuple[Stage, ...]:
    """Check a JSON list of stages against a game's seat range. A setting that is null counts as left out."""
    if not isinstance(data, list | tuple) or not 1 <= len(data) <= MOST_STAGES:
        raise BadStages(gettext_noop("The stages must be a list of 1 to %(most)s stages."), most=MOST_STAGES)
    stages = tuple(_read_stage(index, given, min_seats, max_seats) for index, given in enumerate(data))
    _check_cuts(stages)
    return stages


def _read_stage(index: int, data: object, min_seats: int, max_seats: int) -> Stage:
    if not isinstance(data, Mapping):
        raise BadStages(gettext_noop("Stage %(stage)s must be an object with a format and a table_size."), index)
    given = {name: value for name, value in data.items() if value is not None}
    _check_names(index, given)
    _check_range(index, given, "table_size", min_seats, max_seats)
    for name, (least, most) in RANGES.items():
        _check_range(index, given, name, least, most)
    _check_range(index, given, "advance", 1, given["table_size"] - 1)
    for name in "reset", "at_once":
        if not isinstance(given.get(name, True), bool):
            raise BadStages(gettext_noop("Stage %(stage)s: %(field)s must be true or false."), index, name)
    if given.get("at_once") and given.get("rounds", 0) > MOST_ROUNDS_AT_ONCE:
        sentence = gettext_noop("Stage %(stage)s: at most %(most)s rounds can be played at once.")
        raise BadStages(sentence, index, "rounds", most=MOST_ROUNDS_AT_ONCE)
    if given.get("rivals", DEFAULTS["rivals"]) not in RIVALS:
        sentence = gettext_noop("Stage %(stage)s: rivals must be one of: %(known)s.")
        raise BadStages(sentence, index, "rivals", known=", ".join(RIVALS))
    stage = Stage(**{**given, "tiebreaks": _tiebreaks_of(index, given)})
    if stage.is_bracket and min_seats > 2:
        raise BadStages(gettext_noop("Stage %(stage)s: a bracket needs a game that two can play."), index, "format")
    return stage


def _check_names(index: int, given: Mapping[str, Any]) -> None:
    for name in given:
        if name not in Stage.__struct_fields__:
            sentence = gettext_noop("Stage %(stage)s has no setting “%(name)s”. The settings are: %(known)s.")
            raise BadStages(sentence, index, name=str(name)[:40], known=", ".join(Stage.__struct_fields__))
    if given.get("format") not in FORMATS:
        sentence = gettext_noop("Stage %(stage)s: the format must be one of: %(known)s.")
        raise BadStages(sentence, index, "format", known=", ".join(FORMATS))
    for name in ("table_size", *NEEDED.get(given["format"], ())):
        if name not in given:
            raise BadStages(gettext_noop("Stage %(stage)s needs a value for %(field)s."), index, name)
    for name, formats in ONLY_FOR.items():
        if given["format"] not in formats and given.get(name, DEFAULTS.get(name)) != DEFAULTS.get(name):
            sentence = gettext_noop("Stage %(stage)s: %(field)s applies only to these formats: %(known)s.")
            raise BadStages(sentence, index, name, known=", ".join(formats))


def _check_range(index: int, given: Mapping[str, Any], name: str, least: int, most: int) -> None:
    if name not in given or (type(given[name]) is int and least <= given[name] <= most):
        return
    if name == "pool":
        if given[name] == AUTO:
            return
        sentence = gettext_noop("Stage %(stage)s: pool must be “auto” or a whole number from %(least)s to %(most)s.")
    elif name == "table_size":
        sentence = gettext_noop("Stage %(stage)s: table_size must be %(least)s to %(most)s, as the game seats so many.")
    elif name == "advance":
        sentence = gettext_noop("Stage %(stage)s: advance must be %(least)s to %(most)s, fewer than a table seats.")
    else:
        sentence = gettext_noop("Stage %(stage)s: %(field)s must be a whole number from %(least)s to %(most)s.")
    raise BadStages(sentence, index, name, least=least, most=most)


def _tiebreaks_of(index: int, given: Mapping[str, Any]) -> tuple[str, ...]:
    """A duplicate stage has none unless they are named. It drops those that could split nobody."""
    if given["format"] != "duplicate":
        return _read_tiebreaks(index, given.get("tiebreaks", DEFAULT_TIEBREAKS))
    named = _read_tiebreaks(index, given.get("tiebreaks", ()))
    return tuple(name for name in named if name in DUPLICATE_TIEBREAKS)


def _read_tiebreaks(index: int, names: object) -> tuple[str, ...]:
    if isinstance(names, list | tuple) and all(name in TIEBREAKS for name in names) and len(set(names)) == len(names):
        return tuple(names)
    sentence = gettext_noop("Stage %(stage)s: tiebreaks must be a list of these, each at most once: %(known)s.")
    raise BadStages(sentence, index, "tiebreaks", known=", ".join(TIEBREAKS))


def _check_cuts(stages: tuple[Stage, ...]) -> None:
    left = None
    for index, stage in enumerate(stages):
        if left and stage.cut and stage.cut > left:
            sentence = gettext_noop("Stage %(stage)s: the cut is %(cut)s, but an earlier cut leaves only %(left)s.")
            raise BadStages(sentence, index, "cut", cut=stage.cut, left=left)
        left = stage.cut or left
        if left and stage.groups * 2 > left:
            sentence = gettext_noop("Stage %(stage)s: %(left)s players are too few for %(groups)s groups.")
            raise BadStages(sentence, index, "groups", groups=stage.groups, left=left)
