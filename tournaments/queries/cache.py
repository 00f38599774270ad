"""What takes a whole tournament to work out, kept between one request and the next."""

from collections.abc import Callable
from typing import TypeVar

import msgspec
from django.core.cache import cache

from tournaments.models import Tournament

Item = TypeVar("Item")

LARGE = 500  # rows or tables
LARGE_FILE = 50_000  # bytes
KEPT_SECONDS, LAG_SECONDS = 3_600, 30


def large_file(tournament: Tournament, name: str, write: Callable[[], bytes]) -> bytes:
    """A large file is kept only briefly, because it holds names, which change while the tournament does not."""
    key = f"file:{tournament.pk}:{name}"
    kept_version, content = cache.get(key, (None, b""))
    if kept_version != tournament.version:
        content = write()
        if len(content) > LARGE_FILE:
            cache.set(key, (tournament.version, content), LAG_SECONDS)
    return bytes(content)


def until_it_changes(
    tournament: Tournament, name: str, shape: type[list[Item]], work_out: Callable[[], list[Item]], may_lag: bool
) -> list[Item]:
    """A large tournament changes with every result, so a page may lag a little until it is over."""
    version, status = Tournament.objects.values_list("version", "status").get(pk=tournament.pk)
    key = f"kept:{tournament.pk}:{status}:{name}"
    kept_version, content = cache.get(key, (None, b""))
    if kept_version == version or (may_lag and content and cache.get(f"{key}:will-do")):
        return msgspec.msgpack.decode(content, type=shape)
    items = work_out()
    cache.set(key, (version, msgspec.msgpack.encode(items)), KEPT_SECONDS)
    cache.set(f"{key}:will-do", len(items) > LARGE and not tournament.is_over, LAG_SECONDS)
    return items
