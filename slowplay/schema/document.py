"""The whole schema, built once in a process."""

import threading
from functools import cache
from http import HTTPStatus

from django.utils import translation
from drf_spectacular.generators import SchemaGenerator
from rest_framework.request import Request
from rest_framework.views import APIView

from foundation.http.endpoints import endpoint
from foundation.http.json_api import Error
from games.catalogue import OFFERINGS
from slowplay.schema.games import add_games
from slowplay.schema.structs import Schema, components_of, reference
from tournaments.formats import Stage

ERRORS = {
    "400": "The request cannot be read.",
    "401": "The token is missing or unknown.",
    "403": "You may not do this.",
    "404": "There is no such thing.",
    "409": "This cannot be done as things stand.",
    "413": "The body is too large.",
    "422": "The request can be read, but asks for what is impossible.",
    "429": "A limit is reached. Wait for `Retry-After` seconds.",
    "default": "Any other error.",
}
# A route's group is the first word of its path, or the one given here.
GROUPS = ("play", "matches", "tournaments", "ratings", "site")
_GROUP_OF = {"turns": "play", "moves": "play", "queue": "matches", "me": "site", "games": "site", "schema": "site"}
_ERROR_FIELDS = {
    "legal": {"type": "array", "items": reference("Action"), "description": "With `illegal_action`."},
    "limit": {"type": "string", "description": "With `rate_limited`: which one."},
}
_building = threading.Lock()  # drf-spectacular keeps its state in globals


def document() -> Schema:
    """Shared by all callers, who must not change it."""
    with _building:
        return _build(tuple(OFFERINGS))


@cache
def _build(games: tuple[str, ...]) -> Schema:
    """`games` keys the cache."""
    with translation.override("en"):
        schema: Schema = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    shapes = schema["components"]["schemas"]
    add_games(shapes)
    _add_stages(shapes)
    shapes |= components_of([Error])
    shapes["Error"]["properties"] |= _ERROR_FIELDS
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            _complete(path, method, operation)
    return schema


def _add_stages(shapes: dict[str, Schema]) -> None:
    """The API reads stages as plain objects, so that it can word their faults itself."""
    for shape in shapes.values():
        if (stages := shape.get("properties", {}).get("stages", {})).get("items") == {"type": "object"}:
            stages["items"] = reference("Stage")
    shapes |= components_of([Stage])
    shapes["Stage"]["description"] = "One stage of a tournament. A Swiss needs `rounds`."


def _complete(path: str, method: str, operation: Schema) -> None:
    operation["tags"] = [_GROUP_OF.get(tag, tag) for tag in operation["tags"]]
    for status, response in operation["responses"].items():
        response["description"] = response.get("description") or HTTPStatus(int(status)).phrase
    for status in _errors_of(path, method, operation):
        operation["responses"][status] = _error_response(status)
    for parameter in operation.get("parameters", ()):
        if (parameter["in"], parameter["name"]) == ("path", "game"):
            parameter["schema"] = {"type": "string", "enum": list(OFFERINGS)}


def _errors_of(path: str, method: str, operation: Schema) -> list[str]:
    statuses = {"400", "401", "429", "default", *(status for status in operation["responses"] if status in ERRORS)}
    if "{" in path:
        statuses.add("404")
    if method != "get":
        statuses |= {"403", "409", "422"}
    if "requestBody" in operation:
        statuses.add("413")
    return sorted(statuses)


def _error_response(status: str) -> Schema:
    response: Schema = {"description": ERRORS[status], "content": {"application/json": {"schema": reference("Error")}}}
    if status == "429":
        response["headers"] = {"Retry-After": {"required": True, "schema": {"type": "integer", "minimum": 1}}}
    return response


class SchemaView(APIView):
    @endpoint("This description of the API, as OpenAPI 3.1")
    def get(self, request: Request) -> Schema:
        return document()
