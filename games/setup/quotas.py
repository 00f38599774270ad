"""How many tables outside tournaments an account may have open. An owner and their bots share one quota.

A friendly table counts against its host, and a table from the queue against each of its players.
"""

from collections import Counter

from django.db.models import Count, Q, QuerySet, Sum
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from accounts.models import User
from foundation.db.locks import take_lock
from foundation.http import rate_limits
from games.models import LiveMatch, Origin, Status

TRY_AGAIN_AFTER = 5  # seconds; nobody can tell when a table will end


def claim_tables(host: User, count: int) -> None:
    """Call it in the transaction that opens them."""
    if rate_limits.allowance("open_tables", host):
        take_lock(f"tables:{host.owner_id or host.pk}")
    check_room(host, count)
    for _table in range(count):
        rate_limits.spend("new_tables", host)


def check_room(player: User, count: int = 1) -> None:
    most = rate_limits.allowance("open_tables", player)
    if most and tables_open(player) + count > most:
        detail = _("You may have %(most)d tables open, counted with your bots’ or your owner’s. Finish one first.")
        raise rate_limits.too_many("open_tables", detail % {"most": most}, TRY_AGAIN_AFTER)


def tables_open(player: User) -> int:
    owner_id = player.owner_id or player.pk
    family = User.objects.filter(Q(pk=owner_id) | Q(owner_id=owner_id), is_superuser=False)
    return _tables_by_owner(family)[owner_id]


class Room:
    """What is left of everyone's quota, read once, for the queue to share out."""

    def __init__(self) -> None:
        self._most = rate_limits.allowance("open_tables", None)
        self._used = _tables_by_owner(User.objects.filter(is_superuser=False)) if self._most else Counter()

    def take(self, owner_id: int) -> bool:
        self._used[owner_id] += 1
        return not self._most or self._used[owner_id] <= self._most


def _tables_by_owner(accounts: QuerySet[User]) -> Counter[int]:
    hosted = LiveMatch.objects.filter(match__created_by__in=accounts).exclude(match__origin=Origin.TOURNAMENT)
    by_host = hosted.values_list(Coalesce("match__created_by__owner", "match__created_by"))
    yet_to_exist = Sum("match__matches_at_once", filter=Q(match__status=Status.WAITING), default=0)
    in_play = Count("pk", filter=~Q(match__status=Status.WAITING))
    tables = Counter(dict(by_host.annotate(count=yet_to_exist + in_play)))

    from_queue = LiveMatch.objects.filter(match__origin=Origin.QUEUE, match__seats__player__in=accounts)
    by_player = from_queue.values_list(Coalesce("match__seats__player__owner", "match__seats__player"))
    tables.update(dict(by_player.annotate(count=Count("pk"))))
    return tables
