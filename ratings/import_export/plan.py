"""What a file would add to a ledger, once the matches that it already holds are told apart from the new ones."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import NamedTuple

from foundation.spreadsheets import Problem, name_key
from foundation.spreadsheets.date_order import AHEAD_OF_UTC
from foundation.text.phrases import gettext_noop
from ratings.files import PastMatch, Results
from ratings.import_export.export import exported_names
from ratings.ledger.players import names_of
from ratings.models import Result

IN_THE_FUTURE = gettext_noop("Match %(match)s is left out: its date is in the future.")


@dataclass(frozen=True)
class Plan:
    new: list[PastMatch]
    corrections: dict[int, PastMatch]  # by the result that each replaces
    known: int
    problems: list[Problem]

    @property
    def names(self) -> list[str]:
        """Each seat's name in the matches to be saved, repeats included."""
        return [name for match in (*self.new, *self.corrections.values()) for name in match.players]


class Held(NamedTuple):
    """A result of the ledger. Each player may go by the name imported, or by the name exported."""

    id: int
    label: str
    on_site: bool
    spellings: tuple[Mapping[str, int], ...]  # ranks by name


Test = Callable[[Held, str, Mapping[str, int]], bool]


def is_identical(held: Held, label: str, ranks: Mapping[str, int]) -> bool:
    return held.label == label and (held.on_site or ranks in held.spellings)


def is_renumbered(held: Held, label: str, ranks: Mapping[str, int]) -> bool:
    return ranks in held.spellings


def is_corrected(held: Held, label: str, ranks: Mapping[str, int]) -> bool:
    return held.label == label and any(2 * len(ranks.keys() & names) >= len(ranks) for names in held.spellings)


def plan_import(game: str, results: Results, now: datetime) -> Plan:
    future = [match for match in results.matches if match.played_at > now + AHEAD_OF_UTC]
    problems = [*results.problems, *(Problem.at(match.line, IN_THE_FUTURE, match=match.id) for match in future)]
    matches = results.matches[: len(results.matches) - len(future)]
    held = held_during(game, matches)
    identical, rest = held.pair_off(matches, is_identical)
    renumbered, rest = held.pair_off(rest, is_renumbered)
    corrections, new = held.pair_off(rest, is_corrected)
    return Plan(new, corrections, len(identical) + len(renumbered), sorted(problems, key=lambda problem: problem.line))


@dataclass
class Holdings:
    """The ledger's results, found by time and label or by time and content."""

    index: defaultdict[Hashable, list[Held]]
    paired: set[int]

    def pair_off(self, matches: Sequence[PastMatch], test: Test) -> tuple[dict[int, PastMatch], list[PastMatch]]:
        """Pair the file's matches with stored results, one to one, so a table that played twice counts twice."""
        pairs, rest, key_of = {}, [], cache(name_key)
        for match in matches:
            ranks = dict(zip(map(key_of, match.players), match.ranks, strict=True))
            alike = (held for key in keys_of(match.played_at, match.id, ranks) for held in self.index.get(key, ()))
            if found := next((h for h in alike if h.id not in self.paired and test(h, match.id, ranks)), None):
                self.paired.add(found.id)
                pairs[found.id] = match
            else:
                rest.append(match)
        return pairs, rest


def keys_of(at: datetime, label: str, *spellings: Mapping[str, int]) -> list[Hashable]:
    return [(at, label), *{(at, frozenset(ranks.items())) for ranks in spellings}]


def held_during(game: str, matches: Sequence[PastMatch]) -> Holdings:
    holdings = Holdings(defaultdict(list), set())
    if not matches:
        return holdings
    results = Result.objects.filter(ledger=game, played_at__range=(matches[0].played_at, matches[-1].played_at))
    rows = list(results.order_by("pk").values_list("players", "ranks", "pk", "label", "played_at", "match"))
    exported = {player: name_key(name) for player, name in exported_names([row[0] for row in rows]).items()}
    imported = {player: name_key(name) for player, (name, _) in names_of(exported).items()}
    for players, ranks, pk, label, at, match in rows:
        spellings = [dict(zip(map(keys.__getitem__, players), ranks, strict=True)) for keys in (imported, exported)]
        for key in keys_of(at, label, *spellings):
            holdings.index[key].append(Held(pk, label, match is not None, tuple(spellings)))
    return holdings
