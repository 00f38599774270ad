"""Wishes for tables, in a player's export."""

from typing import Any

from django.db.models import F, Q
from django.dispatch import receiver

from accounts.models import User
from accounts.signals import export_requested
from matchmaking.models import Wish
from matchmaking.wishes import WishTerms


@receiver(export_requested)
def add_to_export(user: User, **_: Any) -> dict[str, Any]:
    wishes = Wish.objects.filter(Q(player=user) | Q(player__owner=user)).order_by("pk")
    rows = wishes.values(*WishTerms.__dataclass_fields__, "made_at", "ending", name=F("player__username"))
    return {"queue": list(rows)}
