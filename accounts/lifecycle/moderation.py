"""What the site's staff may do to an account."""

from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _

from accounts import signals
from accounts.models import Ban, Kind, User
from foundation.db.locks import take_lock
from foundation.jobs.due import work_through
from foundation.refusals import Refusal


@transaction.atomic
def ban(user: User, by: User, now: datetime, reason: str = "", ends_at: datetime | None = None) -> Ban:
    """The account and its bots can no longer sign in or call the API, and they forfeit their seats.

    It replaces any ban that the account has already.
    """
    _lock(user)
    check_may_ban(user, by)
    if same := user.bans.in_force().filter(reason=reason, ends_at=ends_at).first():
        return same
    user.bans.in_force().update(lifted_at=now, wake_at=None)
    new_ban = user.bans.create(by=by, reason=reason, made_at=now, ends_at=ends_at, wake_at=ends_at)
    accounts = [account for account in (user, *user.bots.all()) if account.is_active]
    _set_active(accounts, False)
    signals.accounts_banned.send(User, users=accounts, now=now)
    signals.ban_made.send(User, user=user)
    return new_ban


def check_may_ban(user: User, by: User) -> None:
    if user == by:
        raise Refusal(409, "own_account", _("You cannot ban yourself."))
    _check_changeable(user)


@transaction.atomic
def unban(user: User, now: datetime) -> None:
    """Forfeited seats stay forfeited, and void matches stay void."""
    _lock(user)
    _check_changeable(user)
    if _has_banned_owner(user):
        detail = _("The owner of %(name)s is banned. Lift that ban first.") % {"name": user.username}
        raise Refusal(409, "owner_banned", detail)
    _lift(user, now)


def lift_ended_bans(now: datetime) -> bool:
    """Says whether more may have ended."""
    return work_through(Ban.objects.all(), lambda ban_id: _lift_if_in_force(ban_id, now), now)


def approve_bot(user: User) -> None:
    """Lifts the limit on rated repeats for its queue matches with other approved bots."""
    _set_approved(user, True)


def withdraw_approval(user: User) -> None:
    """Matches that have been rated stay rated."""
    _set_approved(user, False)


def is_changeable(user: User) -> bool:
    return user.kind in (Kind.PERSON, Kind.BOT) and user.closed_at is None


@transaction.atomic
def _lift_if_in_force(ban_id: int, now: datetime) -> None:
    user = User.objects.get(bans=ban_id)
    _lock(user)
    if user.bans.in_force().filter(pk=ban_id).exists():
        _lift(user, now)


def _lift(user: User, now: datetime) -> None:
    """A bot stays shut out while it, or its owner, has another ban."""
    user.bans.in_force().update(lifted_at=now, wake_at=None)
    if not _has_banned_owner(user):
        still_banned = Ban.objects.in_force().values("user")
        _set_active([user, *user.bots.filter(closed_at=None).exclude(pk__in=still_banned)], True)


def _lock(user: User) -> None:
    """One lock for an owner and their bots, since a ban on one bears on the others."""
    take_lock(f"ban:{user.owner_or_own_id}")
    user.refresh_from_db(fields=["is_active", "closed_at"])


def _has_banned_owner(user: User) -> bool:
    return User.objects.filter(pk=user.owner_or_own_id, is_active=False).exclude(pk=user.pk).exists()


def _check_changeable(user: User) -> None:
    if not is_changeable(user):
        detail = _("%(name)s is a house bot, a guest or a closed account, and cannot be changed.") % {
            "name": user.username
        }
        raise Refusal(409, "unchangeable", detail)


def _set_approved(user: User, approved: bool) -> None:
    _check_changeable(user)
    if user.kind != Kind.BOT:
        raise Refusal(409, "not_a_bot", _("%(name)s is not a bot.") % {"name": user.username})
    user.is_approved_bot = approved
    user.save(update_fields=["is_approved_bot"])


def _set_active(accounts: list[User], active: bool) -> None:
    for account in accounts:  # one by one, since the leaderboards follow `post_save`
        account.is_active = active
        account.save(update_fields=["is_active"])
