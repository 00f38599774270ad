"""Ratings and their history, in a player's export."""

from typing import Any

from django.db.models import F, Q
from django.dispatch import receiver

from accounts.lifecycle.export import Part
from accounts.models import User
from accounts.signals import export_requested
from ratings.models import Change, Import, Player, Rating

LINES_A_PART = 5000


@receiver(export_requested)
def add_to_export(user: User, part: Part, **_: Any) -> dict[str, Any]:
    return {"ratings": ratings(user, part)}


def ratings(user: User, part: Part) -> dict[str, Any]:
    current = Rating.objects.filter(Q(player__user=user) | Q(player__user__owner=user)).order_by("pk")
    changes = Change.objects.filter(player__user=user).order_by("pk")
    result = {"game": F("ledger"), "match": F("result__label"), "played_at": F("result__played_at")}
    history = changes.values("before", "after", "place", "table_size", **result)
    return {
        "current": list(
            current.values("rating", "deviation", "matches", game=F("ledger"), name=F("player__user__username"))
        ),
        "history": list(part.share_of(history, LINES_A_PART)),
        "uploaded_files": list(
            Import.objects.filter(uploaded_by=user).order_by("pk").values("file_name", "uploaded_at", game=F("ledger"))
        ),
        "names_in_imported_results": list(Player.objects.filter(linked_to__user=user).values_list("name", flat=True)),
    }
