"""What ratings do when an account is renamed, banned, unbanned or closed."""

from collections.abc import Collection

from django.db import transaction

from accounts import names
from accounts.lifecycle.closing import forget_in_admin_log
from accounts.models import User
from foundation.ids import new_id
from foundation.spreadsheets import name_key
from ratings.ledger.players import listing
from ratings.ledger.writing import lock_ledgers
from ratings.models import Player, Rating


def relist(user: User) -> None:
    board, search_name = listing(user.username, user.kind, user.is_active)
    outdated = Rating.all_generations.filter(player__user=user).exclude(board=board, search_name=search_name)
    if outdated.exists():
        with transaction.atomic():
            lock_ledgers()  # or a rebuild that has already read the account would list it as it was
            outdated.update(board=board, search_name=search_name)


def forget_imported_names(users: Collection[User]) -> None:
    """A closed account's real name may be in a club's results. Those stay linked to it, nameless."""
    theirs = list(Player.objects.filter(linked_to__user__in=users))
    for player in theirs:
        player.name = f"{names.CLOSED_PREFIX}{new_id()}"
        player.key = name_key(player.name)
    Player.objects.bulk_update(theirs, ["name", "key"])
    forget_in_admin_log(Player, theirs)
