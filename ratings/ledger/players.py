"""The ledger's players, and how the leaderboards list them."""

import unicodedata
from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.db.models import Q

from accounts import names
from accounts.models import HUMAN_KINDS, Kind
from foundation.db.batches import batches
from foundation.spreadsheets import name_key
from ratings.models import Board, Player


class Name(NamedTuple):
    name: str
    has_account: bool


def names_of(player_ids: Iterable[int]) -> dict[int, Name]:
    return {
        pk: Name(username or name, username is not None)
        for batch in batches(set(player_ids))
        for pk, name, username in Player.objects.filter(pk__in=batch).values_list("pk", "name", "user__username")
    }


def players_of(user_ids: Collection[int]) -> dict[int, int]:
    """Each account's player id, made if it is missing."""
    known = Player.objects.filter(user__in=user_ids).values_list("user", "pk")
    if missing := set(user_ids) - dict(known).keys():
        Player.objects.bulk_create([Player(user_id=user) for user in sorted(missing)], ignore_conflicts=True)
    return dict(known.all() if missing else known)


def players_named(text: str, most: int = 200) -> list[int]:
    """Those whose name holds the text, with the imported names that are linked to them."""
    if not text.strip():
        return []
    folded = names.fold(text)
    named = Q(key__contains=name_key(text))
    named |= Q(user__folded_name__contains=folded) | Q(linked_to__user__folded_name__contains=folded)
    return list(Player.objects.filter(named).values_list("pk", flat=True)[:most])


def searchable(name: str) -> str:
    """Without case or Latin accents, so that “nguyen” finds Nguyễn."""
    if name.isascii():
        return name.strip().lower()
    letters = unicodedata.normalize("NFD", names.fold(name)).replace("đ", "d")
    return "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")


def listing(name: str, kind: str | None, is_active: bool | None) -> tuple[str, str]:
    """A player's board and search name. An imported name has no kind, and is listed among people."""
    if is_active is False:
        board = Board.UNLISTED
    elif kind is None or kind in HUMAN_KINDS:
        board = Board.PEOPLE
    else:
        board = Board.BOTS
    if kind == Kind.GUEST:
        name = names.guest_name(name)
    return board.value, searchable(name)
