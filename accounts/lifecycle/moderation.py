"""What the site's staff may do to an account."""

from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _

from accounts import signals
from accounts.models import Kind, User
from foundation.refusals import Refusal


@transaction.atomic
def ban(user: User, by: User, now: datetime) -> None:
    """Ban the account. It and its bots can no longer sign in or call the API, and they forfeit their seats."""
    if user == by:
        raise Refusal(409, "own_account", _("You cannot ban yourself."))
    _check_changeable(user)
    accounts = [account for account in (user, *user.bots.all()) if account.is_active]
    _set_active(accounts, False)
    signals.accounts_banned.send(User, users=accounts, now=now)


@transaction.atomic
def unban(user: User) -> None:
    """Lift the ban, from the account's bots too. Forfeited seats stay forfeited."""
    _check_changeable(user)
    _set_active([user, *user.bots.filter(closed_at=None)], True)


def approve_bot(user: User) -> None:
    """Lifts the limit on rated repeats for its queue matches with other approved bots."""
    _set_approved(user, True)


def withdraw_approval(user: User) -> None:
    """Matches that have been rated stay rated."""
    _set_approved(user, False)


def is_changeable(user: User) -> bool:
    return user.kind in (Kind.PERSON, Kind.BOT) and user.closed_at is None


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
