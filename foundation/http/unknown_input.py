"""The API accepts body fields and query parameters that it does not know, and names them in a reply header."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from typing import Any
from urllib.parse import quote

from msgspec import inspect

FIELDS_HEADER = "Ignored-Fields"
PARAMETERS_HEADER = "Ignored-Parameters"
# Proxies refuse long headers.
MOST_NAMES = 10
LONGEST_NAME = 100

# Each known field, with the fields known inside it. None allows anything.
KnownFields = dict[str, "KnownFields"] | None


def note_parameters(headers: dict[str, str], given: Iterable[str], known: set[str]) -> None:
    _name_in_header(headers, PARAMETERS_HEADER, (name for name in given if name not in known))


def note_fields(headers: dict[str, str], data: object, shape: Any) -> None:
    if isinstance(shape, type):
        _name_in_header(headers, FIELDS_HEADER, _unknown_fields(data, _fields_of(shape), ""))


def _name_in_header(headers: dict[str, str], header: str, names: Iterable[str]) -> None:
    distinct = dict.fromkeys(names)
    quoted = [quote(name[:LONGEST_NAME])[:LONGEST_NAME] for name in islice(distinct, MOST_NAMES)]
    if quoted:
        headers[header] = ", ".join(quoted)


def _unknown_fields(data: object, known: KnownFields, prefix: str) -> Iterator[str]:
    if known is None:
        return
    if isinstance(data, list):
        for item in data:
            yield from _unknown_fields(item, known, prefix)
    elif isinstance(data, dict):
        for name, value in data.items():
            if name not in known:
                yield prefix + name
            elif known[name] is not None:
                yield from _unknown_fields(value, known[name], f"{prefix}{name}.")


@cache
def _fields_of(shape: type) -> KnownFields:
    return _known_in(inspect.type_info(shape))


def _known_in(shape: inspect.Type) -> KnownFields:
    match shape:
        case inspect.StructType():
            known = {field.encode_name: _known_in(field.type) for field in shape.fields}
            if shape.tag_field:
                known[shape.tag_field] = None
            return known
        case inspect.Metadata():
            return _known_in(shape.type)
        case inspect.CollectionType():
            return _known_in(shape.item_type)
        case inspect.UnionType():
            merged: dict[str, KnownFields] = {}
            for choice in shape.types:
                merged |= _known_in(choice) or {}
            return merged or None
    return None
