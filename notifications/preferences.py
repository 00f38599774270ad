"""Which categories a user wants on which channel. All are on until they say otherwise."""

from collections.abc import Collection, Mapping

from notifications.categories import Category, Channel
from notifications.models import Preferences


def wanted_by(user_id: int) -> dict[str, list[str]]:
    """The categories that are on, by channel."""
    chosen = Preferences.objects.filter(pk=user_id).first() or Preferences()
    return {channel: _all_but(getattr(chosen, f"{channel}_off")) for channel in Channel.values}


def choose(user_id: int, wanted: Mapping[str, Collection[str]]) -> None:
    turned_off = {f"{channel}_off": _all_but(wanted[channel]) for channel in Channel.values}
    Preferences.objects.update_or_create(user_id=user_id, defaults=turned_off)


def _all_but(categories: Collection[str]) -> list[str]:
    return [category for category in Category.values if category not in categories]
