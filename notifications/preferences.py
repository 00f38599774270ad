"""Which categories a user wants on which channel. All are on until they say otherwise."""

from collections.abc import Collection, Mapping
from datetime import datetime

from django.db import transaction

from notifications.categories import Category, Channel
from notifications.models import ChannelPreferences, Preferences


def wanted_by(user_id: int) -> dict[str, list[str]]:
    """The categories that are on, by channel."""
    turned_off = dict(ChannelPreferences.objects.filter(user_id=user_id).values_list("channel", "turned_off"))
    return {channel: _all_but(turned_off.get(channel, [])) for channel in Channel.values}


@transaction.atomic
def choose(user_id: int, wanted: Mapping[str, Collection[str]]) -> None:
    """A channel that is not named stays as it is."""
    for channel, categories in wanted.items():
        _store(user_id, channel, turned_off=_all_but(categories))


def note_sent(user_id: int, channel: Channel, now: datetime) -> None:
    _store(user_id, channel, last_sent_at=now)


def note_browser_language(user_id: int, language: str) -> None:
    """A worker sees no browser, so it needs this for someone whose language is "the same as my browser"."""
    Preferences.objects.update_or_create(user_id=user_id, defaults={"browser_language": language})


def _store(user_id: int, channel: str, **values: object) -> None:
    row = ChannelPreferences(user_id=user_id, channel=channel, **values)
    ChannelPreferences.objects.bulk_create(
        [row], update_conflicts=True, unique_fields=["user", "channel"], update_fields=list(values)
    )


def _all_but(categories: Collection[str]) -> list[str]:
    return [category for category in Category.values if category not in categories]
