"""Players as the tournament pages name them."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from accounts.models import HUMAN_KINDS, User
from accounts.names import display_name
from tournaments.models import Entry
from tournaments.policy.access import Viewer


@dataclass(frozen=True)
class Who:
    name: str
    is_bot: bool
    is_viewer: bool

    @property
    def html(self) -> SafeString:
        return format_html("<bdi>{}</bdi>", display_name(self.name))

    @property
    def url(self) -> str:
        return reverse("profile", args=[self.name])


def who(player: User, viewer: Viewer) -> Who:
    return Who(player.username, player.kind not in HUMAN_KINDS, viewer is not None and viewer.pk == player.pk)


def by_account(ids: Iterable[int], viewer: Viewer) -> dict[int, Who]:
    return {player.pk: who(player, viewer) for player in User.objects.filter(pk__in=set(ids)).only("username", "kind")}


def by_entry(ids: Iterable[int], viewer: Viewer) -> dict[int, Who]:
    """Whoever holds each entry now."""
    entries = Entry.objects.filter(pk__in=set(ids)).select_related("player").only("player__username", "player__kind")
    return {entry.pk: who(entry.player, viewer) for entry in entries}
