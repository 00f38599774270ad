"""What tournaments add to a person's export of their data."""

from typing import Any

from django.db.models import F, Q
from django.dispatch import receiver

from accounts.models import User
from accounts.signals import export_requested
from tournaments.models import Act, CalendarKey, Entry, Invitation, Tournament
from tournaments.models.log import PRIVATE_KINDS


@receiver(export_requested)
def add_to_export(user: User, **_: Any) -> dict[str, Any]:
    return {"tournaments": tournaments(user)}


def tournaments(user: User) -> dict[str, Any]:
    entries = Entry.objects.filter(Q(player=user) | Q(player__owner=user), tournament__private=False)
    entry = ("tournament_id", "status", "entered_at", "checked_in_at", "team", "seed", "rating", "place", "points")
    about_them = Q(player=user) | Q(other=user)
    acts = Act.objects.filter(Q(by=user) | (about_them & Q(tournament__private=False) & ~Q(kind__in=PRIVATE_KINDS)))
    organised = Tournament.objects.filter(organiser=user).order_by("created_at")
    return {
        "entries": list(entries.values(*entry, name=F("player__username"), tournament_name=F("tournament__name"))),
        "invitations": list(
            Invitation.objects.filter(used_by=user).values("tournament_id", "email", "name", "sent_at")
        ),
        "organised": list(organised.values("id", "name", "description", "game", "status", "created_at", "starts_at")),
        "regular_at": list(user.regular_at.values("recurrence_id", "since", "missed")),
        "seasons_organised": list(user.seasons.order_by("created_at").values("id", "name", "description")),
        "seasons_won": list(user.titles.exclude(finished_at=None).values("id", "name", "finished_at")),
        "calendar_feed_since": CalendarKey.objects.filter(user=user).values_list("made_at", flat=True).first(),
        "log": list(acts.order_by("pk").values("tournament_id", "kind", "reason", "made_at")),
    }
