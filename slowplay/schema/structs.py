"""Teaches drf-spectacular to describe msgspec Structs and our tokens. Importing this module is enough."""

from collections.abc import Iterable, Iterator
from inspect import cleandoc
from typing import Any

import msgspec
from drf_spectacular.extensions import OpenApiAuthenticationExtension, OpenApiSerializerExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent
from msgspec import inspect

Schema = dict[str, Any]

COMPONENTS = "#/components/schemas/"


def reference(name: str) -> Schema:
    return {"$ref": COMPONENTS + name}


def components_of(shapes: Iterable[type]) -> dict[str, Schema]:
    """The shapes, and all that they hold, by name."""
    _, components = msgspec.json.schema_components(list(shapes), ref_template=COMPONENTS + "{name}")
    for schema in components.values():
        if "description" in schema:
            schema["description"] = cleandoc(schema["description"])
    _tuples_to_lists(components)
    return components


def _tuples_to_lists(part: object) -> None:
    """msgspec writes a tuple as `prefixItems` with `"items": false`, which client generators cannot read."""
    if isinstance(part, list):
        for inner in part:
            _tuples_to_lists(inner)
    elif isinstance(part, dict):
        if items := part.pop("prefixItems", None):
            are_alike = all(item == items[0] for item in items)
            part["items"] = items[0] if are_alike else {"anyOf": items}
        _tuples_to_lists(list(part.values()))


def _structs_in(shape: inspect.Type) -> Iterator[inspect.StructType]:
    if isinstance(shape, inspect.StructType):
        yield shape
    fields = (field.type for field in getattr(shape, "fields", ()))
    held = (getattr(shape, part, None) for part in ("item_type", "value_type", "type"))
    for inner in (*fields, *getattr(shape, "types", ()), *filter(None, held)):
        yield from _structs_in(inner)


def _mark_times(struct: inspect.StructType, schema: Schema) -> None:
    """msgspec names the format only of a time that must have an offset, which all of ours have."""
    for field in struct.fields:
        if any(isinstance(one, inspect.DateTimeType) for one in getattr(field.type, "types", [field.type])):
            either = schema["properties"][field.encode_name]
            next(one for one in either.get("anyOf", [either]) if one["type"] == "string")["format"] = "date-time"


class StructSchema(OpenApiSerializerExtension):  # type: ignore[no-untyped-call]
    target_class = "msgspec.Struct"
    match_subclasses = True

    def get_name(self, auto_schema: AutoSchema, direction: Any) -> str:
        return str(self.target.__name__)

    def get_identity(self, auto_schema: AutoSchema, direction: Any) -> Any:
        return self.target

    def map_serializer(self, auto_schema: AutoSchema, direction: Any) -> Schema:
        components = components_of([self.target])
        structs = {struct.cls.__name__: struct for struct in _structs_in(inspect.type_info(self.target))}
        for name in structs.keys() & components.keys():
            _mark_times(structs[name], components[name])
        own = components.pop(self.target.__name__)
        for name, schema in components.items():
            # With its class as its identity, a second Struct of the same name draws a warning.
            identity = structs[name].cls if name in structs else name
            component = ResolvedComponent(name, ResolvedComponent.SCHEMA, schema, identity)  # type: ignore[no-untyped-call]
            auto_schema.registry.register_on_missing(component)
        return own


class BearerSchema(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "accounts.auth.bearer.BearerAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
