"""A player's own complaints, in their export. Those about them are left out, since they would show who complained."""

from typing import Any

from django.dispatch import receiver

from accounts.models import User
from accounts.signals import export_requested


@receiver(export_requested)
def add_to_export(user: User, **_: Any) -> dict[str, Any]:
    complaints = []
    for case in user.complaints.select_related("player").prefetch_related("matches").order_by("pk"):
        complaint = {
            "player": case.player.username if case.player else None,
            "matches": [match.pk for match in case.matches.all()],
            "text": case.text,
            "made_at": case.opened_at,
            "closed_at": case.closed_at,
        }
        complaints.append(complaint)
    return {"complaints": complaints}
