"""Finding and making the accounts that take seats."""

from collections.abc import Collection, Sequence
from itertools import count, islice

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts import names
from accounts.models import Kind, User
from foundation.refusals import Refusal

UNUSABLE_PASSWORD = "!"


def player_named(name: str, *, status: int = 422) -> User:
    return players_by_name([name], status=status)[name]


def players_by_name(wanted: Sequence[str], *, status: int = 422) -> dict[str, User]:
    """By the names as given. Never a guest, who can neither answer an invitation nor make a move."""
    folded = {name: names.fold(name) for name in wanted}
    found = User.objects.filter(folded_name__in=folded.values())
    players = {player.folded_name: player for player in found if player.is_active and player.kind != Kind.GUEST}
    for name in wanted:
        if folded[name] not in players:
            raise Refusal(status, "unknown_player", _("There is no player named “%(name)s”.") % {"name": name[:40]})
    return {name: players[folded[name]] for name in wanted}


def free_name(typed: str, *, besides: User | None = None) -> str:
    """For forms: the name as it would be stored, if it is valid and no other account has it."""
    name = names.checked(typed)
    if User.objects.named(name).first() not in (None, besides):
        raise ValidationError(_("This name is taken."), code="username_taken")
    return name


def create_player(name: str, *, kind: Kind = Kind.PERSON, owner: User | None = None) -> User:
    """An account with no password."""
    try:
        name = names.checked(name)
    except ValidationError as error:
        raise Refusal(422, "invalid_name", f"“{name[:40]}”: {error.messages[0]}") from None
    details = {"username": name, "kind": kind, "owner": owner, "password": UNUSABLE_PASSWORD}
    player, created = User.objects.get_or_create(folded_name=names.fold(name), defaults=details)
    if not created:
        raise Refusal(409, "name_taken", _("The name “%(name)s” is taken.") % {"name": name})
    return player


def house_bots(level: str, how_many: int, *, besides: Collection[int] = ()) -> Sequence[User]:
    """House bots of a level whose ids are not in `besides`; more are made as they are needed."""
    bots = User.objects.filter(house_level=level).order_by("pk")
    while True:
        known = list(bots.all())
        free = [bot for bot in known if bot.pk not in besides and bot.is_active]
        if len(free) >= how_many:
            return free[:how_many]
        taken = {bot.username for bot in known}
        unused = (name for number in count(1) if (name := f"{names.HOUSE_PREFIX}{level}-{number}") not in taken)
        fresh = [
            User(username=name, kind=Kind.HOUSE, house_level=level, password=UNUSABLE_PASSWORD)
            for name in islice(unused, how_many - len(free))
        ]
        User.objects.bulk_create(fresh, ignore_conflicts=True)
