"""What takes a whole tournament to work out, kept between one request and the next."""

from collections.abc import Callable
from typing import TypeVar

import msgspec
from django.core.cache import cache

from tournaments.models import Tournament

Item = TypeVar("Item")

LARGE = 500  # rows or tables
KEPT_SECONDS, LAG_SECONDS = 3_600, 30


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
