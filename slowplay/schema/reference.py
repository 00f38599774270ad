"""The API reference: the schema as pages, one for the routes and one for each game."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_safe

from games.boards import presenter_of
from games.catalogue import OFFERINGS
from slowplay.schema.document import ERRORS, GROUPS, document
from slowplay.schema.games import name_of
from slowplay.schema.structs import COMPONENTS, Schema

BOUNDS = {"minimum": "≥", "maximum": "≤", "minLength": "length ≥", "maxLength": "length ≤", "maxItems": "items ≤"}


@dataclass(frozen=True)
class Field:
    name: str
    kind: str
    optional: bool
    about: str


@dataclass(frozen=True)
class Writer:
    """Words parts of the schema as HTML. `elsewhere` has the page of each shape that is not on this one."""

    elsewhere: dict[str, str]

    def kind(self, schema: Schema) -> str:
        if name := schema.get("$ref", "").removeprefix(COMPONENTS):
            return format_html('<a href="{}#{}">{}</a>', self.elsewhere.get(name, ""), name, name)
        if choices := schema.get("anyOf") or schema.get("oneOf"):
            return format_html_join(" | ", "{}", ([self.kind(choice)] for choice in choices))
        if values := schema.get("enum") or ("const" in schema and [schema["const"]]):
            return format_html_join(" | ", "<code>{}</code>", ([json.dumps(value)] for value in values))
        if schema.get("items"):
            return format_html("[{}]{}", self.kind(schema["items"]), _bounds(schema))
        if isinstance(each := schema.get("additionalProperties"), dict) and each:
            return format_html("{{string: {}}}", self.kind(each))
        if fields := schema.get("properties"):
            pairs = ((name, self.kind(field)) for name, field in fields.items())
            return format_html("{{{}}}", format_html_join(", ", "{}: {}", pairs))
        return format_html("{}{}", schema.get("format") or schema.get("type", "any"), _bounds(schema))

    def fields(self, schema: Schema) -> list[Field]:
        return [
            Field(name, self.kind(field), name not in schema.get("required", ()), _about(field))
            for name, field in schema.get("properties", {}).items()
        ]

    def shape(self, name: str) -> dict[str, Any]:
        schema = _shapes()[name]
        choices = self.kind(schema) if schema.keys() & {"anyOf", "oneOf", "enum"} else ""
        return {"name": name, "about": _about(schema), "fields": self.fields(schema), "choices": choices}

    def route(self, path: str, method: str, operation: Schema) -> dict[str, Any]:
        parameters = [one for one in operation.get("parameters", ()) if one["in"] != "path"]
        return {
            "id": operation["operationId"],
            "group": operation["tags"][0],
            "method": method.upper(),
            "path": path.removeprefix("/api/v1/"),
            "summary": _prose(operation.get("summary", "")),
            "about": _about(operation),
            "public": {} in operation.get("security", [{}]),
            "parameters": [Field(_as_sent(one), self.kind(one["schema"]), True, _about(one)) for one in parameters],
            "body": self._content(operation.get("requestBody", {})),
            "replies": [
                (code, self._content(reply)) for code, reply in operation["responses"].items() if code not in ERRORS
            ],
        }

    def _content(self, message: Schema) -> str:
        for media, content in message.get("content", {}).items():
            kind = self.kind(content["schema"])
            return kind if media == "application/json" else format_html("{} <code>{}</code>", kind, media)
        return ""


@require_safe
def routes_page(request: HttpRequest) -> HttpResponse:
    writer = Writer({name: reverse("api-game", args=[game]) for game in OFFERINGS for name in _shapes_of(game)})
    routes = [
        writer.route(path, method, operation)
        for path, operations in document()["paths"].items()
        for method, operation in operations.items()
    ]
    context = {
        "routes": sorted(routes, key=lambda route: (*GROUPS, route["group"]).index(route["group"])),
        "errors": [(status, _prose(text)) for status, text in ERRORS.items() if status.isdecimal()],
        "shapes": [writer.shape(name) for name in sorted(_shapes()) if name not in writer.elsewhere],
    }
    return render(request, "games/bots/reference.html", context | _games())


@require_safe
def game_page(request: HttpRequest, game: str) -> HttpResponse:
    if game not in OFFERINGS:
        raise Http404
    shapes = [Writer({}).shape(name) for name in _shapes_of(game)]
    context = {"game": game, "name": presenter_of(game).name, "shapes": shapes}
    return render(request, "games/bots/reference_game.html", context | _games())


def _games() -> dict[str, Any]:
    return {"games": [(game, presenter_of(game).name) for game in OFFERINGS]}


def _shapes() -> dict[str, Schema]:
    shapes: dict[str, Schema] = document()["components"]["schemas"]
    return shapes


def _shapes_of(game: str) -> Iterable[str]:
    """In the order in which a reader meets them."""
    return dict.fromkeys(_mentioned({"$ref": name_of(OFFERINGS[game].rules, "Match")}))


def _mentioned(part: object) -> Iterator[str]:
    if isinstance(part, dict) and "$ref" in part:
        yield (name := part["$ref"].removeprefix(COMPONENTS))
        yield from _mentioned(_shapes()[name])
    elif isinstance(part, dict | list):
        for inner in part.values() if isinstance(part, dict) else part:
            yield from _mentioned(inner)


def _as_sent(parameter: Schema) -> str:
    return f"?{parameter['name']}=" if parameter["in"] == "query" else f"{parameter['name']}:"


def _bounds(schema: Schema) -> str:
    return "".join(f", {sign} {schema[bound]}" for bound, sign in BOUNDS.items() if bound in schema)


def _about(schema: Schema) -> str:
    default = "" if schema.get("default") in (None, [], {}) else f" Default: `{json.dumps(schema['default'])}`."
    return _prose(schema.get("description", "") + default)


def _prose(text: str) -> str:
    return mark_safe(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text)))
