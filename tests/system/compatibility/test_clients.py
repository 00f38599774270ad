"""A program written against a release's OpenAPI schema keeps working."""

import copy

import pytest

from tests.harness.play import Api
from tests.system.compatibility.release import RELEASES, read_json

TIGHTER = {"minimum": max, "minLength": max, "minItems": max, "maximum": min, "maxLength": min, "maxItems": min}


def _fewest(attempts):
    failed = []
    for problems in attempts:
        if not problems:
            return []
        failed.append(problems)
    return min(failed, key=len)


class Comparison:
    def __init__(self, old, new):
        self.old, self.new = old, new

    def breaks(self):
        for path, operations in self.old["paths"].items():
            for method, old in operations.items():
                new = self.new["paths"].get(path, {}).get(method)
                problems = self._of_operation(old, new) if new else ["is gone"]
                yield from (f"{method} {path} {problem}" for problem in problems)

    def _of_operation(self, old, new):
        yield from self._of_shape(self._parameters(old), self._parameters(new), "query", sent=True)
        for kind, body in old.get("requestBody", {}).get("content", {}).items():
            now = new.get("requestBody", {}).get("content", {}).get(kind)
            yield from self._of_shape(body["schema"], now["schema"], "body", sent=True) if now else [f"refuses {kind}"]
        for status, reply in old["responses"].items():
            for kind, body in reply.get("content", {}).items():
                now = new["responses"].get(status, {}).get("content", {}).get(kind)
                yield from (
                    self._of_shape(body["schema"], now["schema"], status, sent=False) if now else [f"lost {status}"]
                )

    def _parameters(self, operation):
        given = operation.get("parameters", [])
        required = [one["name"] for one in given if one.get("required")]
        return {"type": "object", "properties": {one["name"]: one["schema"] for one in given}, "required": required}

    def _of_shape(self, old, new, where, sent):
        """Each thing that could be sent still can be; each thing that was received still has its fields."""
        candidates = self._choices(new, self.new)
        for choice in self._choices(old, self.old):
            attempts = (list(self._of_choice(choice, candidate, where, sent)) for candidate in candidates)
            yield from _fewest(attempts)

    def _choices(self, shape, document):
        if "$ref" in shape:
            return self._choices(document["components"]["schemas"][shape["$ref"].rpartition("/")[2]], document)
        choices = shape.get("anyOf") or shape.get("oneOf")
        return [leaf for choice in choices for leaf in self._choices(choice, document)] if choices else [shape]

    def _of_choice(self, old, new, where, sent):
        if old.get("type") != new.get("type") or not set(old.get("enum", ())) <= set(
            new.get("enum", old.get("enum", ()))
        ):
            yield f"{where} has another type, or lost a value"
            return
        for bound, tighter in TIGHTER.items():
            if sent and bound in new and (bound not in old or tighter(old[bound], new[bound]) != old[bound]):
                yield f"{where} has a tighter {bound}"
        before, after = set(old.get("required", ())), set(new.get("required", ()))
        yield from (
            f"{where}.{name} changed whether it is required" for name in (after - before if sent else before - after)
        )
        for name, field in old.get("properties", {}).items():
            now = new.get("properties", {}).get(name)
            yield from (
                [f"{where}.{name} is gone"] if now is None else self._of_shape(field, now, f"{where}.{name}", sent)
            )
        if isinstance(old.get("items"), dict):
            yield from self._of_shape(old["items"], new.get("items", {}), f"{where}[]", sent)


@pytest.mark.django_db
@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_the_api_only_grows(release):
    assert list(Comparison(read_json(release / "openapi.json.gz"), Api().get("schema/").json()).breaks()) == []


@pytest.mark.parametrize(
    "spoil",
    [
        lambda schema: schema["paths"].pop("/api/v1/me/"),
        lambda schema: schema["components"]["schemas"]["Me"]["properties"].pop("name"),
        lambda schema: schema["components"]["schemas"]["Me"]["properties"]["name"].update(type="integer"),
        lambda schema: schema["components"]["schemas"]["NewMatch"]["required"].append("rated"),
        lambda schema: schema["components"]["schemas"]["Clock"]["properties"]["per_turn"].update(minimum=60),
    ],
)
def test_a_break_is_noticed(spoil):
    old = read_json(RELEASES[0] / "openapi.json.gz")
    spoil(new := copy.deepcopy(old))
    assert any(Comparison(old, new).breaks())
