"""Run results through the model. A new match, a rebuild and a preview all come this way, so they cannot disagree."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import tee
from typing import NamedTuple

import msgspec
from django.db.models import QuerySet

from ratings.engine.population import Population
from ratings.engine.tally import Tally
from ratings.ledger.repeat_limits import Repeats
from ratings.models import Player, Result


class Entry(NamedTuple):
    """The fields of a result that a rebuild needs."""

    id: int
    played_at: datetime
    players: Sequence[int]
    ranks: Sequence[int]
    exclusion: str = ""
    circle: str = ""
    match_id: str | None = None
    length: float = 1.0


class ChangeRow(NamedTuple):
    """A row of `Change`."""

    player_id: int
    result_id: int
    before: float
    after: float
    deviation: float
    table_size: int
    place: int
    table: bytes


class Opposition(NamedTuple):
    """A table as one of its players met it, by seat, their own included."""

    players: Sequence[int]
    ranks: Sequence[int]
    expected: Sequence[float]
    points: Sequence[float]


pack_table = msgspec.msgpack.Encoder().encode
unpack_table = msgspec.msgpack.Decoder(Opposition).decode


def entries_of(results: QuerySet[Result]) -> list[Entry]:
    return list(map(Entry._make, results.order_by("played_at", "id").values_list(*Entry._fields).iterator()))


def whole_ledger(game: str) -> list[Entry]:
    """For a replay from the first result. That is slow, so no transaction may be open."""
    return entries_of(Result.objects.filter(ledger=game))


def stored_links() -> dict[int, int]:
    linked = Player.objects.filter(linked_to__isnull=False).values_list("pk", "linked_to")
    return {name: account for name, account in linked if account}


@dataclass
class Replay:
    links: Mapping[int, int] = field(default_factory=dict)  # from an imported name to its account's player
    population: Population[int] = field(default_factory=Population)
    tally: Tally = field(default_factory=Tally)
    repeats: Repeats = field(default_factory=Repeats)
    over_limit: list[int] = field(default_factory=list)

    def run(self, entries: Iterable[Entry]) -> Iterator[tuple[Entry, list[ChangeRow]]]:
        """Each entry that counts, with the lines that it adds to its players' histories."""
        ahead, behind = tee(self.counted(entries))
        for entry, (effects, recalibration) in zip(behind, self.population.play(ahead), strict=True):
            players, ranks, ordered = entry.players, entry.ranks, sorted(entry.ranks)
            self.tally.accuracy.add_match(ranks, effects)
            if entry.match_id:  # a file's rows are not in seat order
                self.tally.add_seats(ranks, effects)
            lines = []
            for player, rank, (before, after, deviation, expected, points) in zip(players, ranks, effects, strict=True):
                table, place = pack_table((players, ranks, expected, points)), ordered.index(rank) + 1
                lines.append(ChangeRow(player, entry.id, before, after, deviation, len(ranks), place, table))
            lines += [ChangeRow(player, entry.id, *effect[:3], 0, 0, b"") for player, effect in recalibration.items()]
            yield entry, lines

    def final_ratings(self, entries: Iterable[Entry]) -> dict[int, float]:
        """Only the ratings at the end. It is quicker than `run`, which also makes the histories."""
        for _ in self.population.play(self.counted(entries)):
            pass
        setting = self.population.calibration.published
        return {player: skill.published(setting)[0] for player, skill in self.population.skills.items()}

    def counted(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        for entry in entries:
            if entry.exclusion:
                continue
            if entry.circle and not self.repeats.admit(entry.circle, entry.played_at):
                self.over_limit.append(entry.id)
            elif self.links and not entry.match_id:
                yield entry._replace(players=[self.links.get(player, player) for player in entry.players])
            else:
                yield entry
