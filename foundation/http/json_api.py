"""JSON in and out of the API. Bodies and replies are msgspec Structs: strict about types, and quick."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Generic, TypeVar

import msgspec
from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils.functional import Promise
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from foundation.refusals import Refusal

PAGE_SIZE = 100
MAX_JSON_DEPTH = 16

Shape = TypeVar("Shape")


class Error(msgspec.Struct):
    """`code` is stable; `detail` is for people. Some errors add fields."""

    code: str
    detail: str


class Unreadable(Refusal):
    """The request's body or query is not what the route takes."""


class PageQuery(msgspec.Struct):
    page: Annotated[int, msgspec.Meta(ge=1, le=10**6, description="From 1.")] = 1


class Page(msgspec.Struct, Generic[Shape]):
    results: Sequence[Shape]
    next: str | None


def _encode_other(value: object) -> str:
    if isinstance(value, str | Promise):
        return "".join(str(value))  # a plain str, also from a subclass
    raise NotImplementedError(type(value).__name__)


_encoder = msgspec.json.Encoder(enc_hook=_encode_other)


def json_response(data: object, status: int = 200, headers: dict[str, str] | None = None) -> HttpResponse:
    return HttpResponse(_encoder.encode(data), status=status, content_type="application/json", headers=headers)


class JsonRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(self, data: object, accepted_media_type: str | None = None, renderer_context: Any = None) -> bytes:
        return b"" if data is None else _encoder.encode(data)


class AlwaysJson(DefaultContentNegotiation):
    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


def read_json(request: Request) -> object:
    """The body as JSON, whatever its Content-Type claims; an empty one reads as `{}`."""
    if int(request.META.get("CONTENT_LENGTH") or 0) > settings.MAX_JSON_BYTES:
        raise Unreadable(413, "too_large", f"A JSON body may be at most {settings.MAX_JSON_BYTES // 1024} KB.")
    raw = request._request.body.removeprefix(b"\xef\xbb\xbf").strip() or b"{}"
    try:
        data = msgspec.json.decode(raw)
    except RecursionError:
        raise _too_deep() from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Unreadable(400, "malformed_json", f"The body is not valid JSON: {error}.") from None
    _check_contents(data)
    return data


def read_value(data: object, shape: type[Shape]) -> Shape:
    try:
        return msgspec.convert(data, shape)
    except msgspec.ValidationError as error:
        raise Unreadable(400, "invalid", f"{str(error)[:300]}.") from None


def read_query(request: Request, shape: type[Shape]) -> Shape:
    """Query parameters, of which an empty one counts as left out."""
    given = {name: value for name, value in request.query_params.items() if value}
    try:
        return msgspec.convert(given, shape, strict=False)
    except msgspec.ValidationError as error:
        raise Unreadable(400, "invalid", f"Bad query parameter: {str(error)[:300]}.") from None


def _check_contents(data: object) -> None:
    level = [data]
    for _ in range(MAX_JSON_DEPTH + 1):
        inner: list[object] = []
        for value in level:
            if isinstance(value, dict):
                inner += [*value, *value.values()]
            elif isinstance(value, list):
                inner += value
            elif isinstance(value, str) and "\0" in value:
                raise Unreadable(400, "invalid", "Text may not hold a NUL character.")
        if not (level := inner):
            return
    raise _too_deep()


def _too_deep() -> Refusal:
    return Unreadable(400, "too_deep", f"JSON may be nested at most {MAX_JSON_DEPTH} levels deep.")


def page_start(request: Request) -> int:
    return (read_query(request, PageQuery).page - 1) * PAGE_SIZE


def paged(
    request: Request, rows: Sequence[Any] | QuerySet[Any], present: Callable[[list[Any]], Sequence[Shape]]
) -> Page[Shape]:
    """One page of the rows. `present` turns them into replies all at once, so that it can batch its queries."""
    start = page_start(request)
    found = list(rows[start : start + PAGE_SIZE + 1])
    return page_of(request, present(found[:PAGE_SIZE]), has_more=len(found) > PAGE_SIZE)


def page_of(request: Request, results: Sequence[Shape], *, has_more: bool) -> Page[Shape]:
    if not has_more:
        return Page(results, None)
    next_page = read_query(request, PageQuery).page + 1
    return Page(results, replace_query_param(request.build_absolute_uri(), "page", next_page))
