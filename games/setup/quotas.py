"""How many friendly tables an account may open. An owner and their bots share one quota."""

from django.db.models import Q
from django.utils.translation import gettext as _

from accounts.models import User
from foundation.db.locks import take_lock
from foundation.http import rate_limits
from games.models import LiveMatch, Origin

TRY_AGAIN_AFTER = 5  # seconds; nobody can tell when a table will end


def claim_table(host: User) -> None:
    """Call it in the transaction that opens the table."""
    if most := rate_limits.allowance("open_tables", host):
        take_lock(f"tables:{host.owner_id or host.pk}")
        if tables_open(host) >= most:
            detail = _("You may have %(most)d tables open, counted with your bots’ or your owner’s. Finish one first.")
            raise rate_limits.too_many("open_tables", detail % {"most": most}, TRY_AGAIN_AFTER)
    rate_limits.spend("new_tables", host)


def tables_open(host: User) -> int:
    head = host.owner_id or host.pk
    family = User.objects.filter(Q(pk=head) | Q(owner_id=head), is_superuser=False)
    return LiveMatch.objects.filter(match__created_by__in=family).exclude(match__origin=Origin.TOURNAMENT).count()
