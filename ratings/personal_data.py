"""Ratings and their history, in a player's export."""

from typing import Any

from django.db.models import F, Q
from django.dispatch import receiver

from accounts.models import User
from accounts.signals import export_requested
from ratings.models import Change, Player, Rating


@receiver(export_requested)
def add_to_export(user: User, **_: Any) -> dict[str, Any]:
    return {"ratings": ratings(user)}


def ratings(user: User) -> dict[str, Any]:
    current = Rating.objects.filter(Q(player__user=user) | Q(player__user__owner=user)).order_by("pk")
    changes = Change.objects.filter(player__user=user).order_by("pk")
    result = {"game": F("ledger"), "match": F("result__label"), "played_at": F("result__played_at")}
    return {
        "current": list(
            current.values("rating", "deviation", "matches", game=F("ledger"), name=F("player__user__username"))
        ),
        "history": list(changes.values("before", "after", "place", "table_size", **result)),
        "names_in_imported_results": list(Player.objects.filter(linked_to__user=user).values_list("name", flat=True)),
    }
