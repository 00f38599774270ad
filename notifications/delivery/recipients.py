"""Whom notices are for: where each can be reached on a channel, and what they want there."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from zoneinfo import ZoneInfo

from allauth.account.models import EmailAddress

from accounts.availability.quiet_hours import Rest
from accounts.models import User
from foundation.text.controls import without_controls
from notifications.categories import Channel
from notifications.models import ChannelPreferences, Preferences, QueuedNotice, Subscription, UnsubscribedAddress

Recipient = tuple[int | None, str]  # a user's id, or a bare address


@dataclass(frozen=True)
class Reader:
    user_id: int | None
    name: str
    language: str
    rest: Rest
    address: str = ""
    subscriptions: tuple[Subscription, ...] = ()
    turned_off: frozenset[str] = frozenset()
    last_reached: datetime | None = None


def recipient_of(notice: QueuedNotice) -> Recipient:
    return notice.user_id, notice.address


def digest_of(address: str) -> str:
    return sha256(address.lower().encode()).hexdigest()


def verified_addresses(user_ids: Collection[int]) -> dict[int, str]:
    """Each user's primary address if it is verified, or else another that is."""
    verified = EmailAddress.objects.filter(user_id__in=user_ids, verified=True).order_by("primary", "pk")
    return dict(verified.values_list("user_id", "email"))


def readers_of(notices: Collection[QueuedNotice], channel: Channel) -> dict[Recipient, Reader]:
    """The readers of these notices, leaving out those whom the channel cannot reach."""
    users = _users({notice.user_id for notice in notices if notice.user_id}, channel)
    strangers = _strangers({notice.address: notice.language for notice in notices if notice.address})
    return {(reader.user_id, ""): reader for reader in users} | {(None, reader.address): reader for reader in strangers}


def _users(user_ids: set[int], channel: Channel) -> list[Reader]:
    addresses = verified_addresses(user_ids) if channel == Channel.MAIL else {}
    subscriptions = defaultdict(list)
    if channel == Channel.PUSH:
        for subscription in Subscription.objects.filter(user_id__in=user_ids):
            subscriptions[subscription.user_id].append(subscription)
    reachable = [*addresses, *subscriptions]
    choices = {row.user_id: row for row in ChannelPreferences.objects.filter(user_id__in=reachable, channel=channel)}
    browser_languages = dict(Preferences.objects.filter(pk__in=reachable).values_list("pk", "browser_language"))
    readers = []
    for user in User.objects.filter(pk__in=reachable, is_active=True):
        chosen = choices.get(user.pk, ChannelPreferences())
        reader = Reader(
            user.pk,
            without_controls(user.username),
            user.language or browser_languages.get(user.pk, ""),
            Rest.of(user),
            address=addresses.get(user.pk, ""),
            subscriptions=tuple(subscriptions[user.pk]),
            turned_off=frozenset(chosen.turned_off),
            last_reached=chosen.last_sent_at,
        )
        readers.append(reader)
    return readers


def _strangers(languages: dict[str, str]) -> list[Reader]:
    gone = UnsubscribedAddress.objects.in_bulk([digest_of(address) for address in languages])
    return [
        Reader(None, "", language, Rest(ZoneInfo("UTC")), address)
        for address, language in languages.items()
        if digest_of(address) not in gone
    ]
