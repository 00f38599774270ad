"""Each game's view, actions and events, which the API's own shapes hold as plain objects."""

from collections import defaultdict
from typing import Any

from games.catalogue import OFFERINGS
from games.referee.history import REFEREE_FACTS
from games.rules.contract import Game, Option
from slowplay.schema.structs import Schema, components_of, reference

_WHEN = {
    "turn": {"type": "integer", "description": "The turn that brought it about. The deal is turn 0."},
    "round": {"type": "integer"},
}
_NO_VIEW = {"type": "object", "maxProperties": 0, "description": "The view of a match that was never dealt."}


def name_of(game: Game[Any], part: str) -> str:
    return game.key.title() + part


def add_games(schemas: dict[str, Schema]) -> None:
    games = [offering.rules for offering in OFFERINGS.values()]
    for schema in schemas.values():
        _type_plain_objects(schema.get("properties", {}))
    added = _shapes_of(games) | {"NoView": _NO_VIEW, "Options": _options_of_any(games)}
    added |= _add_orders(schemas)
    for game in games:
        added |= _choices_of(game, schemas["MatchState"])
    for part in ("Action", "Event"):
        added[part] = {"anyOf": [reference(name_of(game, part)) for game in games]}
    added["View"] = {"anyOf": [*(reference(game.view_type.__name__) for game in games), reference("NoView")]}
    if twice := added.keys() & schemas.keys():
        raise ValueError(f"The API and a game both have a shape named {', '.join(twice)}.")
    schemas["MatchEvents"]["properties"]["results"]["items"] = reference("Event")
    # Client generators cannot mix `properties` with `oneOf`, so each game's match has all the fields.
    schemas["MatchState"] = {
        "description": "A match, whose `game` says which of these it is.",
        "oneOf": [reference(name_of(game, "Match")) for game in games],
    }
    schemas |= added


def _shapes_of(games: list[Game[Any]]) -> dict[str, Schema]:
    facts = dict.fromkeys([*(fact for game in games for fact in game.fact_types), *REFEREE_FACTS])
    shapes = components_of([*(shape for game in games for shape in (game.view_type, *game.action_types)), *facts])
    for fact in facts:
        event = shapes[fact.__name__]
        event["properties"] |= _WHEN
        event["required"] = sorted({*event["required"], *_WHEN})
    return shapes


def _add_orders(schemas: dict[str, Schema]) -> dict[str, Schema]:
    """Put every game's fields in one object, as with options. Returns the shapes that those fields hold."""
    held: dict[str, Schema] = {}
    for offering in OFFERINGS.values():
        if offering.orders is None:
            continue
        held |= components_of([offering.orders])
        own = held.pop(offering.orders.__name__)
        fields = {}
        for name, field in own["properties"].items():
            field.pop("default", None)  # a generated client would send it to the other games too
            fields[name] = field | {"description": f"In {offering.rules.name}. {own.get('description', '')}"}
        for shape in (schemas["NewOrders"], schemas["OrdersState"]):
            shape["properties"] = fields | shape["properties"]
    return held


def _choices_of(game: Game[Any], any_match: Schema) -> dict[str, Schema]:
    action, event, options = (name_of(game, part) for part in ("Action", "Event", "Options"))
    match = {
        "game": {"const": game.key},
        "options": reference(options),
        "view": {"anyOf": [reference(game.view_type.__name__), reference("NoView")]},
        "legal": {"type": "array", "items": reference(action)},
        "events": {"type": "array", "items": reference(event)},
    }
    return {
        action: {"oneOf": [reference(shape.__name__) for shape in game.action_types]},
        event: {"oneOf": [reference(shape.__name__) for shape in (*game.fact_types, *REFEREE_FACTS)]},
        options: {
            "type": "object",
            "properties": {option.name: _option(option) for option in game.options},
            "additionalProperties": False,
        },
        name_of(game, "Match"): {
            "type": "object",
            "description": f"A match of {game.name}. {any_match['description']}",
            "properties": any_match["properties"] | match,
            "required": any_match["required"],
        },
    }


def _options_of_any(games: list[Game[Any]]) -> Schema:
    """One object, since a generated client would take any game's options for the first game's, and drop the rest."""
    choices = defaultdict(list)
    for game in games:
        for option in game.options:
            schema = _option(option) | {"description": f"In {game.name}."}
            schema.pop("default", None)  # a generated client would send it to the other games too
            choices[option.name].append(schema)
    properties = {}
    for name, schemas in choices.items():
        properties[name] = schemas[0] if len(schemas) == 1 else {"anyOf": schemas}
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _option(option: Option) -> Schema:
    default = {} if option.default is None else {"default": option.default}
    if option.least is None:
        return {"type": "boolean", **default}
    return {"type": "integer", "minimum": option.least, "maximum": option.most, **default}


def _type_plain_objects(fields: dict[str, Schema]) -> None:
    """These names mean the same throughout the API."""
    for field, shape in {"action": "Action", "view": "View", "options": "Options"}.items():
        if fields.get(field, {}).get("type") == "object" and "additionalProperties" not in fields[field]:
            fields[field] = reference(shape)
    for field, shape in {"legal": "Action", "events": "Event"}.items():
        if fields.get(field, {}).get("items") == {"type": "object"}:
            fields[field]["items"] = reference(shape)
    if fields.get("game") == {"type": "string"}:
        fields["game"]["enum"] = list(OFFERINGS)
