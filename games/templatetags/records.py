"""The link that downloads records in bulk."""

from typing import Any

from django import template

from games.queries import bulk_records

register = template.Library()


@register.inclusion_tag("games/records_link.html", takes_context=True)
def records_link(context: template.Context, url: str, **choice: str) -> dict[str, Any]:
    """Offers the download of a `tournament` or a `player`, once there is something in it."""
    matches = bulk_records.matches_chosen(context["user"], **choice)
    return {"url": url, "is_offered": matches.published().exists()}
