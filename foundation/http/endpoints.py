"""`@endpoint`: an API method declares its query, body and reply in its signature, and the schema follows.

    @endpoint("Rename a club", find=own_club)
    def post(self, request: Request, club: Club, query: DryRun, body: NewName) -> ClubState: ...

`query` and `body` are msgspec Structs. The reply is a Struct, `Page[Struct]`, `Reply[Struct]`, `CsvFile` or None.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, wraps
from types import NoneType
from typing import Any, Generic, TypeVar, get_args, get_origin, get_type_hints

import msgspec
from django.http import HttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.views import APIView

from foundation.http import json_api, unknown_input

Shape = TypeVar("Shape")
Method = Callable[..., Any]

KEY_PARAMETER = OpenApiParameter(
    "Idempotency-Key",
    str,
    OpenApiParameter.HEADER,
    description="Any text of yours. The same request with the same key counts once.",
)


@dataclass
class Reply(Generic[Shape]):
    """A reply whose status or headers vary."""

    data: Shape
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


class _NoBody(msgspec.Struct):
    pass


class CsvFile(HttpResponse):
    def __init__(self, contents: bytes, file_name: str) -> None:
        headers = {"Content-Disposition": content_disposition_header(True, file_name)}
        super().__init__(contents, content_type="text/csv; charset=utf-8", headers=headers)


def endpoint(
    summary: str,
    *,
    statuses: Sequence[int] = (200,),
    check: Callable[[Request], None] | None = None,
    find: Callable[[Request, str], object] | None = None,
    idempotency_key: bool = False,
    body: Any = None,
    documented_body: Any = None,
    operation_id: str | None = None,
) -> Callable[[Method], Method]:
    """Read the method's input, write its reply, and describe both in the schema.

    statuses: those of success. The first is used unless the method returns a `Reply`.
    check: refuses a caller who may not use the route. It runs before any input is read.
    find: likewise, and turns the path's `id` into the argument that follows `request`.
    idempotency_key: the method reads the `Idempotency-Key` header.
    body: the body's type, for a method that is made in a loop and so cannot annotate it.
    documented_body: what the schema shows, for a method that reads its body piece by piece.
    """

    def decorate(method: Method) -> Method:
        hints = get_type_hints(method)
        body_type = body or hints.get("body")
        query_type = hints.get("query")
        reply_type = hints["return"]

        parameters = _query_parameters(query_type) if query_type else []
        if get_origin(reply_type) is json_api.Page:
            parameters += _query_parameters(json_api.PageQuery)
        known_parameters = {parameter.name for parameter in parameters}
        if idempotency_key:
            parameters.append(KEY_PARAMETER)

        @wraps(method)
        def handle(view: APIView, request: Request, **arguments: Any) -> HttpResponse:
            if check:
                check(request)
            found = [find(request, arguments.pop("id"))] if find else []
            unknown_input.note_parameters(view.headers, request.query_params, known_parameters)
            if body_type:
                data = json_api.read_json(request)
                unknown_input.note_fields(view.headers, data, documented_body or body_type)
                arguments["body"] = json_api.read_value(data, body_type)
            elif not documented_body and request.method != "GET":
                with suppress(json_api.Unreadable):  # the route takes no body, so none is wrong
                    unknown_input.note_fields(view.headers, json_api.read_json(request), _NoBody)
            if query_type:
                arguments["query"] = json_api.read_query(request, query_type)
            return _response(method(view, request, *found, **arguments), statuses[0])

        describe = extend_schema(
            summary=summary,
            operation_id=operation_id,
            parameters=parameters,
            request=documented_body or body_type,
            responses=_responses(reply_type, statuses),
        )
        return describe(handle)

    return decorate


def _response(result: object, status: int) -> HttpResponse:
    if result is None:
        return HttpResponse(status=204)
    if isinstance(result, HttpResponse):
        return result
    if isinstance(result, Reply):
        return json_api.json_response(result.data, result.status, result.headers)
    return json_api.json_response(result, status)


def _responses(reply_type: Any, statuses: Sequence[int]) -> dict[Any, Any]:
    if reply_type is NoneType:
        return {204: None}
    if reply_type is CsvFile:
        return {(200, "text/csv"): str}
    if get_origin(reply_type) is Reply:
        reply_type = get_args(reply_type)[0]
    if get_origin(reply_type) is json_api.Page:
        reply_type = _named_page(get_args(reply_type)[0])
    if get_origin(reply_type) is dict:
        reply_type = dict
    return dict.fromkeys(statuses, reply_type)


@cache
def _named_page(item: Any) -> type:
    """In the schema, `Page[MatchState]` is named `MatchStatePage`."""
    return msgspec.defstruct(f"{item.__name__}Page", [("results", list[item]), ("next", str | None)])


def _query_parameters(query_type: type[msgspec.Struct]) -> list[OpenApiParameter]:
    _, components = msgspec.json.schema_components([query_type], ref_template="{name}")
    query = components[query_type.__name__]
    parameters = []
    for name, schema in query["properties"].items():
        # A parameter is never null: it is left out.
        for choice in schema.pop("anyOf", ()):
            if choice != {"type": "null"}:
                schema |= choice
        if "$ref" in schema:
            schema["enum"] = components[schema.pop("$ref")]["enum"]
        if "enum" in schema:
            schema["type"] = "string"
        schema.pop("default", None)
        description = schema.pop("description", "")
        parameters.append(OpenApiParameter(name, schema, required=name in query["required"], description=description))
    return parameters
