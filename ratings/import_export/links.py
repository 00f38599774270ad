"""Linking the names in a club's files to accounts. Results keep the names, so a link can always be changed."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Set
from itertools import chain

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.names import fold
from foundation.db.batches import batches
from foundation.db.bulk_writes import paced
from foundation.refusals import Refusal
from foundation.spreadsheets import name_key
from ratings.ledger.players import Name, players_of
from ratings.ledger.proposals import Proposal
from ratings.ledger.replay import stored_links
from ratings.ledger.writing import lock_ledgers, locked_ledger, mark_stale
from ratings.models import Ledger, Player, Result

Links = Mapping[str, User | None]  # by name
Seating = tuple[str, list[int]]  # a match's label, and its players


def suggested_links(names: Collection[str]) -> dict[str, User | None]:
    """For a name imported before, its link as it stands; for a new one, the account of that name, if any."""
    links: dict[str, User | None] = {}
    for batch in batches(names):
        earlier = Player.objects.filter(key__in=map(name_key, batch)).select_related("linked_to__user")
        linked = {player.key: player.linked_to.user if player.linked_to else None for player in earlier}
        accounts = {user.folded_name: user for user in User.objects.filter(folded_name__in=map(fold, batch))}
        links |= {name: linked.get(name_key(name), accounts.get(fold(name))) for name in batch}
    return links


def known_players(names: Collection[str]) -> dict[str, Player]:
    """The player of each name that was imported before."""
    found = {}
    for batch in batches(names):
        by_key = {name_key(name): name for name in batch}
        found.update({by_key[player.key]: player for player in Player.objects.filter(key__in=by_key) if player.key})
    return found


def propose_links(proposal: Proposal, links: Links) -> dict[str, int]:
    """Add the links that would change to the proposal. Gives each name's player in it."""
    accounts = proposal.players_of([user for user in links.values() if user])
    known, players = known_players(links), {}
    for name, user in links.items():
        player = known.get(name)
        players[name] = player.pk if player else proposal.add_newcomer(Name(name, has_account=False))
        account = accounts[user.pk] if user else None
        if account != (player.linked_to_id if player else None):
            proposal.links[players[name]] = account
    return players


def save_names(links: Links) -> dict[str, int]:
    """Link the names that were imported before, and add the others. Gives each name's player."""
    known = known_players(links)
    link_names({name: links[name] for name in known})
    for batch in paced(batches(name for name in links if name not in known)):
        accounts = _accounts_of({name: links[name] for name in batch})
        new = [Player(name=name, key=name_key(name), linked_to_id=accounts[name]) for name in batch]
        Player.objects.bulk_create(new, ignore_conflicts=True)
    return {name: player.pk for name, player in known_players(links).items()}


def link_names(links: Links) -> None:
    """Change the links of names that were imported before. Every game in which one has results is rebuilt."""
    accounts = _accounts_of(links)
    changed = {}
    for name, player in known_players(links).items():
        if player.linked_to_id != accounts[name]:
            changed[player.pk] = accounts[name]
    while changed and not _relink(changed):
        pass


def _accounts_of(links: Links) -> dict[str, int | None]:
    players: dict[int, int] = {}
    for batch in batches({user.pk for user in links.values() if user}):
        players.update(players_of(batch))
    return {name: players[user.pk] if user else None for name, user in links.items()}


def _relink(changed: dict[int, int | None]) -> bool:
    """The results are searched before the lock is taken. Says False if a ledger was amended meanwhile."""
    amendments = Ledger.objects.values_list("game", "amendments")
    seen = dict(amendments.all())
    affected = _imported_tables_of(changed.keys())
    proposal = Proposal("", links=changed)
    _check_apart([table for tables in affected.values() for table in tables], proposal, stored_links())
    with transaction.atomic():
        lock_ledgers()
        if dict(amendments.all()) != seen:
            return False
        for player, account in changed.items():
            Player.objects.filter(pk=player).update(linked_to=account)
        for game in affected:
            mark_stale(locked_ledger(game))
    return True


def _imported_tables_of(players: Set[int]) -> dict[str, list[Seating]]:
    """The imported matches that these players are in, by game."""
    found = defaultdict(list)
    if players:
        for game, label, seated in Result.objects.filter(match=None).values_list("ledger", "label", "players"):
            if not players.isdisjoint(seated):
                found[game].append((label, seated))
    return found


def check_proposed_links(proposal: Proposal, new_tables: list[Seating]) -> None:
    earlier = _imported_tables_of({player for player in proposal.links if player > 0})
    _check_apart(chain(*earlier.values(), new_tables), proposal, stored_links())


def check_saved_links(tables: list[Seating]) -> None:
    links: dict[int, int] = {}
    for batch in batches({player for _label, players in tables for player in players}):
        linked = Player.objects.filter(pk__in=batch).values_list("pk", "linked_to")
        links.update({name: account for name, account in linked if account})
    _check_apart(tables, Proposal(""), links)


def _check_apart(tables: Iterable[Seating], proposal: Proposal, saved_links: dict[int, int]) -> None:
    links = proposal.links_after(saved_links)
    for label, players in tables:
        seated: dict[int, int] = {}
        for player in players:
            if (first := seated.setdefault(links.get(player, player), player)) != player:
                names = proposal.names_of([first, player])
                words = _("%(first)s and %(second)s met in match %(match)s, so they cannot be the same account.")
                values = {"first": names[first].name, "second": names[player].name, "match": label}
                raise Refusal(422, "same_account", words % values)
