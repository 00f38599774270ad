"""Giving a guest's rated results to the player who they turned out to be."""

from accounts.models import User
from ratings.import_export.links import link_names
from ratings.ledger.players import players_of
from ratings.ledger.writing import lock_ledgers, locked_ledger, mark_stale
from ratings.models import Player, Result


def hand_over_results(guest: User, heir: User) -> None:
    """Call it in the transaction that moves the guest's seats, before they move. Ratings follow with a rebuild."""
    lock_ledgers()
    old = Player.objects.filter(user=guest).first()
    if old is None:
        return
    heir_id = players_of([heir.pk])[heir.pk]
    results = list(Result.objects.filter(match__seats__player=guest))
    for result in results:
        result.players = [heir_id if player == old.pk else player for player in result.players]
    Result.objects.bulk_update(results, ["players"], batch_size=1000)
    for game in {result.ledger_id for result in results}:
        mark_stale(locked_ledger(game))
    imported_names = Player.objects.filter(linked_to=old).values_list("name", flat=True)
    link_names(dict.fromkeys(imported_names, heir))
