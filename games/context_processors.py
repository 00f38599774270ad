"""Tells every page how many turns await the reader."""

from typing import Any

from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from games.queries.match_state import awaited_seats


def waiting_turns(request: HttpRequest) -> dict[str, Any]:
    def count() -> int:
        user = getattr(request, "user", None)
        return awaited_seats().filter(player_id=user.pk).count() if user and user.is_authenticated else 0

    return {"waiting_turns": SimpleLazyObject(count)}
