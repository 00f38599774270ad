"""Finding the account that a roster's line means, or failing that the one that it nearly names."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from difflib import get_close_matches
from itertools import islice

from django.db.models import QuerySet
from django.db.models.functions import Lower

from accounts import names
from accounts.models import Kind, User
from tournaments.actions.entering import roster_file

SHORTEST_MISTYPED = 4  # letters: a shorter name is one slip away from too many others
MOST_NEAR_MISSES = 200


def accounts_of(lines: Sequence[roster_file.RosterLine]) -> list[User | None]:
    """By user name, else by address, else by name; but a namesake with another address is somebody else."""
    active = User.objects.filter(is_active=True).annotate(address=Lower("email")).order_by("-pk")
    folded = {names.fold(name) for line in lines for name in (line.username, line.name) if name}
    named = {user.folded_name: user for user in _in_batches(lambda some: active.filter(folded_name__in=some), folded)}
    emails = {line.email for line in lines if line.email}
    addressed = {user.email.lower(): user for user in _in_batches(lambda some: active.filter(address__in=some), emails)}

    def account_of(line: roster_file.RosterLine) -> User | None:
        namesake = named.get(names.fold(line.name))
        if namesake and namesake.email and line.email:
            namesake = None
        return named.get(names.fold(line.username)) or addressed.get(line.email) or namesake

    return [account_of(line) for line in lines]


def near_misses(unknown: Sequence[str], besides: Collection[str]) -> dict[str, str]:
    """For each name, a user name that differs only by accents, spacing and about one slip of the finger."""
    meant: dict[str, list[str]] = defaultdict(list)
    for name in unknown[:MOST_NEAR_MISSES]:
        for spelling in _spellings(name):
            meant[spelling].append(name)
    near: dict[str, dict[str, str]] = defaultdict(dict)
    accounts = User.objects.filter(is_active=True).exclude(kind=Kind.HOUSE).values_list("username", flat=True)
    for username in accounts if meant else ():
        for spelling in () if username in besides else meant.keys() & _spellings(username):
            for name in meant[spelling]:
                near[name][_bare(username)] = username
    return {name: found[get_close_matches(_bare(name), found, 1, 0)[0]] for name, found in near.items()}


def _spellings(name: str) -> set[str]:
    """Two names share one if a letter was dropped, added, mistyped or exchanged with its neighbour."""
    bare = _bare(name)
    shorter = (bare[:at] + bare[at + 1 :] for at in range(len(bare)) if len(bare) >= SHORTEST_MISTYPED)
    return {bare, *shorter} - {""}


def _bare(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", names.fold(name))))


def _in_batches(find: Callable[[list[str]], QuerySet[User]], values: Iterable[str]) -> Iterable[User]:
    remaining = iter(values)
    while some := list(islice(remaining, 10_000)):
        yield from find(some)
