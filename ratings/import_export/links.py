"""Linking the names in a club's files to accounts. Results keep the names, so a link can always be changed."""

from collections.abc import Collection, Mapping

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.names import fold
from foundation.db.batches import batches
from foundation.refusals import Refusal
from foundation.spreadsheets import name_key
from ratings.ledger.players import names_of, players_of
from ratings.ledger.replay import stored_links
from ratings.ledger.writing import lock_ledgers, locked_ledger, mark_stale
from ratings.models import Player, Result

Links = Mapping[str, User | None]  # by name


def suggested_links(names: Collection[str]) -> dict[str, User | None]:
    """For a name imported before, its link as it stands; for a new one, the account of that name, if any."""
    links: dict[str, User | None] = {}
    for batch in batches(names):
        earlier = Player.objects.filter(key__in=map(name_key, batch)).select_related("linked_to__user")
        linked = {player.key: player.linked_to.user if player.linked_to else None for player in earlier}
        accounts = {user.folded_name: user for user in User.objects.filter(folded_name__in=map(fold, batch))}
        links |= {name: linked.get(name_key(name), accounts.get(fold(name))) for name in batch}
    return links


def imported_players(names: Collection[str]) -> dict[str, Player]:
    """Each name's player, made if it is missing."""
    Player.objects.bulk_create([Player(name=name, key=name_key(name)) for name in names], ignore_conflicts=True)
    found = {p.key: p for batch in batches(map(name_key, names)) for p in Player.objects.filter(key__in=batch)}
    return {name: found[name_key(name)] for name in names}


@transaction.atomic
def link_names(links: Links) -> None:
    """Every game in which a relinked name has results is rebuilt."""
    lock_ledgers()
    accounts, changed = players_of({user.pk for user in links.values() if user}), set()
    for name, player in imported_players(links).items():
        target = accounts[user.pk] if (user := links[name]) else None
        if player.linked_to_id != target:
            Player.objects.filter(pk=player.pk).update(linked_to=target)
            changed.add(player.pk)
    if not changed:
        return
    imported = Result.objects.filter(match=None).values_list("ledger", "label", "players")
    affected = [result for result in imported if not changed.isdisjoint(result[2])]
    check_apart([(label, players) for _game, label, players in affected])
    for game in {game for game, _label, _players in affected}:
        mark_stale(locked_ledger(game))


def check_apart(tables: Collection[tuple[str, list[int]]]) -> None:
    links = stored_links()
    for label, players in tables:
        seated: dict[int, int] = {}
        for player in players:
            if (first := seated.setdefault(links.get(player, player), player)) != player:
                names = names_of([first, player])
                words = _("%(first)s and %(second)s met in match %(match)s, so they cannot be the same account.")
                values = {"first": names[first].name, "second": names[player].name, "match": label}
                raise Refusal(422, "same_account", words % values)
