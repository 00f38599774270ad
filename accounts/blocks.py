"""One player blocks another. A block covers the bots of both, and blocking a bot blocks its owner."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from accounts import signals
from accounts.models import Block, Kind, User
from foundation.db.locks import take_lock
from foundation.refusals import Refusal

MOST_BLOCKS = 200


class Unwelcome(Refusal):
    """What a blocked player is told when they invite."""

    def __init__(self, player: User) -> None:
        detail = _("%(name)s does not accept invitations from you.") % {"name": player.username}
        super().__init__(403, "blocked", detail)


def is_someone_else(viewer: User, player: User) -> bool:
    """Whether the player is another member or another member's bot, and so can be blocked or reported."""
    is_member = player.kind in (Kind.PERSON, Kind.BOT) and player.closed_at is None
    return is_member and player.owner_or_own_id != viewer.owner_or_own_id


def check_may_block(by: User, player: User) -> None:
    if not is_someone_else(by, player):
        raise Refusal(409, "cannot_block", _("You can block only other players and their bots."))


@transaction.atomic
def block(by: User, player: User, now: datetime) -> None:
    """The invitations that wait between the two end. Blocking twice is harmless."""
    check_may_block(by, player)
    take_lock(f"blocks:{by.pk}")
    if has_blocked(by, player):
        return
    if by.blocks.count() >= MOST_BLOCKS:
        detail = _("You may block %(most)d players. Unblock one first.") % {"most": MOST_BLOCKS}
        raise Refusal(409, "too_many_blocks", detail)
    blocked = player.owner or player
    by.blocks.create(blocked=blocked, made_at=now)
    signals.player_blocked.send(User, by=by, blocked=blocked, now=now)


def unblock(by: User, player: User) -> None:
    by.blocks.filter(blocked=player.owner_or_own_id).delete()


def has_blocked(by: User, player: User) -> bool:
    return Block.objects.filter(by=by.owner_or_own_id, blocked=player.owner_or_own_id).exists()


def blocked_by(user: User) -> set[int]:
    """The ids of those whom the user has blocked. Compare them with `owner_or_own_id`."""
    return set(Block.objects.filter(by=user.owner_or_own_id).values_list("blocked", flat=True))


def blockers_of(user: User) -> set[int]:
    """The ids of those who have blocked the user. Compare them with `owner_or_own_id`."""
    return set(Block.objects.filter(blocked=user.owner_or_own_id).values_list("by", flat=True))


def kept_apart(owner_ids: Collection[int]) -> defaultdict[int, set[int]]:
    """For each of these owners, the owners with whom there is a block, whichever side made it."""
    apart = defaultdict(set)
    found = Block.objects.filter(Q(by__in=owner_ids) | Q(blocked__in=owner_ids))
    for by, blocked in found.values_list("by", "blocked"):
        apart[by].add(blocked)
        apart[blocked].add(by)
    return apart


def check_may_invite(host: User, players: Iterable[User]) -> None:
    """Refuse a table with a player whom the host has blocked, or who has blocked the host."""
    avoided = kept_apart([host.owner_or_own_id])[host.owner_or_own_id]
    for player in players:
        if player.owner_or_own_id not in avoided:
            continue
        if has_blocked(host, player):
            detail = _("You have blocked %(name)s. You can unblock them in your settings.")
            raise Refusal(403, "blocked", detail % {"name": player.owner or player})
        raise Unwelcome(player)


def with_bots(user: User) -> list[int]:
    """The ids of the account and of its bots."""
    return [user.pk, *user.bots.values_list("pk", flat=True)]
