"""A change to a ledger that has not been made, as plain data that a worker can be given."""

from collections.abc import Collection, Iterable
from hashlib import sha256

import msgspec

from accounts.models import User
from foundation.db.batches import batches
from ratings.ledger.players import Name, names_of
from ratings.ledger.replay import Entry
from ratings.ledger.writing import DAWN
from ratings.models import Player


class Amendment(msgspec.Struct, array_like=True):
    """What changes in a result. None leaves that part as it is."""

    exclusion: str | None = None
    ranks: list[int] | None = None
    players: list[int] | None = None


class Proposal(msgspec.Struct):
    game: str
    amended: dict[int, Amendment] = {}  # by result
    imported: list[Entry] = []  # these take their place by date
    appended: list[Entry] = []  # matches played here, which go last
    links: dict[int, int | None] = {}  # from an imported name to its account's player
    newcomers: list[Name] = []  # who have no `Player` yet: the first stands as -1, the second as -2

    def add_newcomer(self, name: Name) -> int:
        self.newcomers.append(name)
        return -len(self.newcomers)

    def players_of(self, users: Iterable[User]) -> dict[int, int]:
        """Each account's player, which is a newcomer if it has none."""
        names = {user.pk: user.username for user in users}
        players: dict[int, int] = {}
        for batch in batches(names):
            players.update(Player.objects.filter(user__in=batch).values_list("user", "pk"))
        for user in sorted(names.keys() - players.keys()):
            players[user] = self.add_newcomer(Name(names[user], has_account=True))
        return players

    def names_of(self, players: Collection[int]) -> dict[int, Name]:
        return names_of(players) | {player: self.newcomers[-player - 1] for player in players if player < 0}

    def digest(self) -> str:
        """A match in play ends when it is ruled on, so its time must not make every request a new one."""
        undated = [entry._replace(played_at=DAWN) for entry in self.appended]
        return sha256(msgspec.msgpack.encode(msgspec.structs.replace(self, appended=undated))).hexdigest()

    def applied_to(self, stored: list[Entry]) -> list[Entry]:
        entries = [self._amend(entry) for entry in stored] + self.imported
        entries.sort(key=lambda entry: entry.played_at)
        for entry in self.appended:
            latest = entries[-1].played_at if entries else DAWN
            entries.append(entry._replace(played_at=max(entry.played_at, latest)))
        return entries

    def links_after(self, stored: dict[int, int]) -> dict[int, int]:
        return {name: account for name, account in (stored | self.links).items() if account}

    def _amend(self, entry: Entry) -> Entry:
        if (amendment := self.amended.get(entry.id)) is None:
            return entry
        return entry._replace(
            exclusion=entry.exclusion if amendment.exclusion is None else amendment.exclusion,
            ranks=amendment.ranks or entry.ranks,
            players=amendment.players or entry.players,
        )
