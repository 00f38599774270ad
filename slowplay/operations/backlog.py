"""How far behind the workers are."""

from datetime import datetime

from django.db.models import Min, QuerySet

from accounts.models import Kind
from foundation.failures import FLAGGED_AFTER
from games.models import LiveMatch, LiveSeat
from games.queries.match_state import awaited_seats
from notifications.categories import Channel
from notifications.models import Chat, Delivery, QueuedNotice
from ratings.models import Notice
from tournaments.models import RoundDeal, Tournament


def ages(now: datetime) -> dict[str, float]:
    """For each kind of work, the seconds for which its oldest item has been due; 0 with none."""
    due: dict[str, tuple[QuerySet, str]] = {
        "moves": (LiveSeat.objects.exclude(due_since=None), "due_since"),
        "clocks": (LiveMatch.objects.filter(wake_at__gt=0), "wake_at"),
        "house_bots": (awaited_seats().filter(kind=Kind.HOUSE), "clock_started"),
        "tournaments": (Tournament.objects.all(), "wake_at"),
        "par": (RoundDeal.objects.all(), "wake_at"),
        "ratings": (Notice.objects.all(), "wake_at"),
        "mail": (Delivery.objects.filter(channel=Channel.MAIL), "send_at"),
        "notices": (QueuedNotice.objects.filter(is_new=True), "created_at"),
        "chat": (Chat.objects.all(), "wake_at"),
    }
    return {kind: _age(rows.aggregate(oldest=Min(column))["oldest"], now) for kind, (rows, column) in due.items()}


def set_aside() -> dict[str, int]:
    """Rows that keep failing, and that somebody should look at."""
    models = {"matches": LiveMatch, "tournaments": Tournament, "ratings": Notice}
    return {kind: model._default_manager.filter(failures__gte=FLAGGED_AFTER).count() for kind, model in models.items()}


def _age(oldest: datetime | float | None, now: datetime) -> float:
    since = oldest.timestamp() if isinstance(oldest, datetime) else oldest
    return 0 if since is None else round(max(0, now.timestamp() - since), 3)
