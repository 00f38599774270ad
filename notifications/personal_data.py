"""Notices and push devices, in a player's export."""

from typing import Any
from urllib.parse import urlsplit

from django.dispatch import receiver

from accounts.models import User
from accounts.signals import export_requested
from notifications import preferences
from notifications.models import Preferences, QueuedNotice, Subscription


@receiver(export_requested)
def add_to_export(user: User, **_: Any) -> dict[str, Any]:
    return {"notices": notices(user)}


def notices(user: User) -> dict[str, Any]:
    """A subscription's endpoint and keys are secrets, so only its service is named."""
    browsers = Subscription.objects.filter(user=user).order_by("pk")
    language = Preferences.objects.filter(user=user).values_list("browser_language", flat=True).first()
    return {
        "browser_language": language or "",
        "wanted": preferences.wanted_by(user.pk),
        "push_devices": [{"service": urlsplit(b.endpoint).hostname, "since": b.created_at} for b in browsers],
        "recent": list(QueuedNotice.objects.filter(user=user).order_by("pk").values("category", "about", "created_at")),
    }
