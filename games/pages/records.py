"""Records in bulk, as one file."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from accounts.models import User
from foundation.http import rate_limits
from foundation.http.downloads import Download
from games.queries import bulk_records


@require_safe
def of_player(request: HttpRequest, name: str) -> Download:
    player = get_object_or_404(User.objects.named(name).filter(is_active=True))
    return download(request, player=player.username)


def download(request: HttpRequest, *, tournament: str = "", player: str = "") -> Download:
    """Oldest first."""
    rate_limits.spend("downloads", request.user, request)
    matches = bulk_records.matches_chosen(request.user, tournament=tournament, player=player).published()
    if request.method == "HEAD":
        matches = matches.none()
    match_ids = list(matches.order_by("created_at", "pk").values_list("pk", flat=True))
    filename = f"records-{tournament or player}.jsonl"
    return Download(bulk_records.as_lines(match_ids), filename, "application/jsonl; charset=utf-8")
