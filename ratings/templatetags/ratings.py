"""Filters for showing ratings and their players."""

from django import template
from django.template.defaultfilters import floatformat
from django.urls import reverse
from django.utils.html import format_html

from accounts.names import display_name
from ratings.files import PastMatch
from ratings.ledger.players import Name

register = template.Library()


@register.filter
def points(change: float, decimals: int = 1) -> str:
    """A signed change. In a game that is mostly luck a match is worth under a point, so tenths are shown."""
    size = floatformat(abs(change), decimals)
    if round(change, decimals) == 0:
        return format_html('<span class="muted">{}</span>', size)
    return format_html('<span class="{}">{}{}</span>', *(("up", "+") if change > 0 else ("down", "−")), size)


@register.filter
def percent(share: float) -> str:
    return f"{floatformat(100 * share, 0)}%"


@register.filter
def places(match: PastMatch) -> str:
    return ", ".join(f"{rank}. {name}" for rank, name in sorted(zip(match.ranks, match.players, strict=True)))


@register.filter
def player_link(player: Name) -> str:
    if not player.has_account:
        return format_html("<bdi>{}</bdi>", player.name)
    url = reverse("profile", args=[player.name])
    return format_html('<a href="{}"><bdi>{}</bdi></a>', url, display_name(player.name))
