"""An organiser's guests: people who play with real cards and have no account. None can ever sign in."""

from collections.abc import Iterable, Sequence

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts import names
from accounts.models import GuestName, Kind, User, new_claim_code
from accounts.players import UNUSABLE_PASSWORD
from foundation.db.batches import batches
from foundation.db.locks import take_lock
from foundation.ids import new_id
from foundation.refusals import Refusal

MOST_GUESTS = 5_000  # of one organiser
TAG_LENGTH = 4


def guests_of(organiser: User) -> QuerySet[User]:
    own = GuestName.objects.filter(organiser=organiser).values("player")
    return User.objects.filter(kind=Kind.GUEST, pk__in=own)


def managed_by(user: User) -> QuerySet[User]:
    """Staff manage every guest."""
    if user.is_superuser:
        return User.objects.filter(kind=Kind.GUEST, closed_at=None)
    return guests_of(user)


def organiser_of(guest: User) -> User | None:
    known = guest.known_as.select_related("organiser").first()
    return known.organiser if known else None


def key_of(typed: str) -> str:
    """Equal for names that differ only in case or spacing."""
    return names.fold(names.tidy_guest_name(typed))


def known_to(organiser: User, typed_names: Iterable[str]) -> dict[str, User]:
    """By `key_of`. The name of a guest who has been claimed gives the account."""
    found = {}
    for keys in batches({key for key in map(key_of, typed_names) if key.isprintable()}):
        for known in organiser.guest_names.filter(folded_name__in=keys).select_related("player"):
            found[known.folded_name] = known.player
    return found


def find(organiser: User, typed: str) -> User | None:
    return known_to(organiser, [typed]).get(key_of(typed))


def checked_name(typed: str) -> str:
    try:
        return names.checked_guest_name(typed)
    except ValidationError as error:
        raise Refusal(422, "invalid_name", f"“{typed[:60]}”: {error.messages[0]}", field="guest") from None


class TooManyGuests(Refusal):
    def __init__(self) -> None:
        detail = _("An organiser may have at most %(most)d guests. Remove some first.") % {"most": MOST_GUESTS}
        super().__init__(409, "too_many_guests", detail)


def find_or_add(organiser: User, typed: str) -> User:
    return find_or_add_all(organiser, [typed])[0]


@transaction.atomic
def find_or_add_all(organiser: User, typed_names: Sequence[str]) -> list[User]:
    """A guest for each name, in order. Thousands take a few dozen queries."""
    wanted = [checked_name(typed) for typed in typed_names]
    lock_guests(organiser)
    known = known_to(organiser, wanted)
    unknown: dict[str, str] = {}  # by key, as first written
    for name in wanted:
        if key_of(name) not in known:
            unknown.setdefault(key_of(name), name)
    if unknown:
        known.update(zip(unknown, _add(organiser, list(unknown.values())), strict=True))
    return [known[key_of(name)] for name in wanted]


def _add(organiser: User, new_names: list[str]) -> list[User]:
    if guests_of(organiser).count() + len(new_names) > MOST_GUESTS:
        raise TooManyGuests
    added = []
    for some in batches(new_names):
        accounts = [User(username=name, kind=Kind.GUEST, password=UNUSABLE_PASSWORD) for name in _free_usernames(some)]
        added += User.objects.bulk_create(accounts)
    GuestName.objects.bulk_create(
        GuestName(organiser=organiser, folded_name=key_of(name), player=guest)
        for name, guest in zip(new_names, added, strict=True)
    )
    return added


@transaction.atomic
def rename(guest: User, typed: str) -> None:
    """The old name is forgotten, so that it can be somebody else's."""
    name, organiser = checked_name(typed), organiser_of(guest)
    if organiser is None:
        raise no_such_guest()
    lock_guests(organiser)
    known = find(organiser, name)
    if known not in (None, guest):
        detail = _("You already know somebody as “%(name)s”. If they are one person, merge them.")
        raise Refusal(409, "name_taken", detail % {"name": name})
    if name == names.guest_name(guest.username):
        return
    if known is None:
        guest.known_as.filter(folded_name=key_of(names.guest_name(guest.username))).update(folded_name=key_of(name))
    [guest.username] = _free_usernames([name])
    guest.save(update_fields=["username", "folded_name"])


def claim_code_of(guest: User) -> str:
    return guest.known_as.earliest("pk").claim_code


def renew_claim_codes(guest: User) -> None:
    """Every link that was given out stops working."""
    for known in guest.known_as.all():
        known.claim_code = new_claim_code()
        known.save(update_fields=["claim_code"])


def lock_guests(organiser: User) -> None:
    """Taken after any tournament's lock."""
    take_lock(f"guests:{organiser.pk}")


def no_such_guest() -> Refusal:
    return Refusal(404, "not_found", _("There is no such guest. They may have been claimed, merged or removed."))


def _free_usernames(guest_names: Sequence[str]) -> list[str]:
    """The names must differ from one another."""
    usernames = [names.guest_username(name, new_id()[:TAG_LENGTH]) for name in guest_names]
    same = User.objects.filter(folded_name__in=[names.fold(username) for username in usernames])
    taken = set(same.values_list("folded_name", flat=True))
    for position, username in enumerate(usernames):
        if names.fold(username) in taken:
            [usernames[position]] = _free_usernames([guest_names[position]])
    return usernames
