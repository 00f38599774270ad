"""The account and its bots, in a player's export."""

from typing import Any

from allauth.account.models import EmailAddress
from django.db.models import F, Q
from django.dispatch import receiver

from accounts.availability.quiet_hours import Rest
from accounts.guests import guests_of
from accounts.models import Ban, User
from accounts.signals import export_requested


@receiver(export_requested)
def add_to_export(user: User, **_: Any) -> dict[str, Any]:
    return {
        "account": account(user),
        "bots": bots(user),
        "guests": guests(user),
        "blocks": blocks(user),
        "bans": bans(user),
    }


def account(user: User) -> dict[str, Any]:
    return {
        "name": user.username,
        "joined_at": user.date_joined,
        "last_signed_in_at": user.last_login,
        "staff": user.is_superuser,
        "organiser": user.is_organiser,
        "email_addresses": list(EmailAddress.objects.filter(user=user).values("email", "verified")),
        "time_zone": user.time_zone,
        "language": user.language,
        "quiet_hours": Rest.of(user).quiet,
        "vacations": Rest.of(user).vacations,
        "tokens": _tokens(user),
    }


def bots(user: User) -> list[dict[str, Any]]:
    return [
        {"name": bot.username, "created_at": bot.date_joined, "closed_at": bot.closed_at, "tokens": _tokens(bot)}
        for bot in user.bots.order_by("pk")
    ]


def guests(user: User) -> dict[str, Any]:
    """An organiser's own guests, and the names under which the player was once a guest."""
    return {
        "mine": list(guests_of(user).order_by("pk").values_list("username", flat=True)),
        "known_as": list(user.known_as.order_by("pk").values_list("folded_name", flat=True)),
    }


def blocks(user: User) -> list[Any]:
    return list(user.blocks.order_by("pk").values("made_at", name=F("blocked__username")))


def bans(user: User) -> list[Any]:
    found = Ban.objects.filter(Q(user=user) | Q(user__owner=user)).order_by("pk")
    return list(found.values("reason", "made_at", "ends_at", "lifted_at", name=F("user__username")))


def _tokens(user: User) -> list[Any]:
    return list(user.tokens.order_by("pk").values("name", "created_at"))
