"""Finds the account that a roster's line means, or else suggests one with a similar name."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice
from typing import Literal, TypeVar

from allauth.account.models import EmailAddress
from django.db.models.functions import Lower

from accounts import names
from accounts.models import Kind, User
from tournaments.actions.entering import roster_file

SHORTEST_MISTYPED = 4  # letters: a shorter name is one typo away from too many others
MOST_NEAR_MISSES = 200

MatchedBy = Literal["username", "email", "unconfirmed_email", "name"]
Row = TypeVar("Row")


@dataclass(frozen=True)
class Candidate:
    """The account that a line may mean."""

    account: User
    matched_by: MatchedBy
    is_doubtful: bool  # the line has an address that this account has not confirmed, so it may mean somebody else


def candidates_for(lines: Sequence[roster_file.RosterLine]) -> list[Candidate | None]:
    """By user name, else by address, else by name. Banned accounts are found too, so as not to pass for newcomers."""
    folded = {names.fold(name) for line in lines for name in (line.username, line.name) if name}
    emails = {line.email for line in lines if line.email}
    named = {user.folded_name: user for user in _in_batches(_with_names, folded)}
    confirmed = {row.email.lower(): row.user for row in _in_batches(_confirmed_addresses, emails)}
    unconfirmed = {user.email.lower(): user for user in _in_batches(_with_addresses, emails)}

    def candidate_for(line: roster_file.RosterLine) -> Candidate | None:
        ways: list[tuple[MatchedBy, User | None]] = [
            ("username", named.get(names.fold(line.username))),
            ("email", confirmed.get(line.email)),
            ("unconfirmed_email", unconfirmed.get(line.email)),
            ("name", named.get(names.fold(line.name))),
        ]
        for matched_by, account in ways:
            if account:
                return Candidate(account, matched_by, bool(line.email) and confirmed.get(line.email) != account)
        return None

    return [candidate_for(line) for line in lines]


def _with_names(folded: list[str]) -> Iterable[User]:
    return User.objects.filter(folded_name__in=folded)


def _confirmed_addresses(emails: list[str]) -> Iterable[EmailAddress]:
    confirmed = EmailAddress.objects.filter(verified=True).select_related("user")
    rows: Iterable[EmailAddress] = confirmed.annotate(address=Lower("email")).filter(address__in=emails)
    return rows


def _with_addresses(emails: list[str]) -> Iterable[User]:
    """The accounts with these addresses. If several share one, the oldest active one comes last and is used."""
    return User.objects.annotate(address=Lower("email")).filter(address__in=emails).order_by("is_active", "-pk")


def near_misses(unknown: Sequence[str], besides: Collection[str]) -> dict[str, str]:
    """For each name, a user name that differs only by accents, spacing and about one typo."""
    meant: dict[str, list[str]] = defaultdict(list)
    for name in unknown[:MOST_NEAR_MISSES]:
        for spelling in _spellings(name):
            meant[spelling].append(name)
    near: dict[str, dict[str, str]] = defaultdict(dict)
    accounts = User.objects.filter(is_active=True, kind__in=[Kind.PERSON, Kind.BOT]).values_list("username", flat=True)
    for username in accounts if meant else ():
        for spelling in () if username in besides else meant.keys() & _spellings(username):
            for name in meant[spelling]:
                near[name][_bare(username)] = username
    return {name: found[get_close_matches(_bare(name), found, 1, 0)[0]] for name, found in near.items()}


def _spellings(name: str) -> set[str]:
    """Variants of a name. Two names share one if they differ by a dropped, added, wrong or swapped letter."""
    bare = _bare(name)
    shorter = (bare[:at] + bare[at + 1 :] for at in range(len(bare)) if len(bare) >= SHORTEST_MISTYPED)
    return {bare, *shorter} - {""}


def _bare(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", names.fold(name))))


def _in_batches(find: Callable[[list[str]], Iterable[Row]], values: Iterable[str]) -> Iterable[Row]:
    remaining = iter(values)
    while some := list(islice(remaining, 10_000)):
        yield from find(some)
