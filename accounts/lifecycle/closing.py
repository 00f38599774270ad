"""Closing an account for good. The row stays, nameless, so that old results still add up."""

from collections.abc import Iterable
from datetime import datetime

from allauth.account.models import EmailAddress
from django.contrib.admin.models import LogEntry
from django.contrib.auth import SESSION_KEY
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Model, Q

from accounts import names, signals
from accounts.models import Ban, Block, GuestName, Kind, Token, User
from accounts.players import UNUSABLE_PASSWORD
from foundation.ids import new_id


def close_account(user: User, now: datetime) -> None:
    """Their bots are closed too. Closing twice is harmless."""
    with transaction.atomic():
        accounts = [account for account in (user, *user.bots.all()) if account.closed_at is None]
        forget_in_admin_log(User, accounts)
        for account in accounts:
            _blank(account, now)
        Token.objects.filter(user__in=accounts).delete()
        EmailAddress.objects.filter(user__in=accounts).delete()
        GuestName.objects.filter(player__in=accounts).delete()
        Ban.objects.filter(user__in=accounts).delete()
        Block.objects.filter(Q(by__in=accounts) | Q(blocked__in=accounts)).delete()
        signals.accounts_closed.send(User, users=accounts, now=now)
    if user.kind != Kind.GUEST:
        _delete_sessions(user)


def _blank(account: User, now: datetime) -> None:
    account.username, account.password = names.CLOSED_PREFIX + new_id()[:8], UNUSABLE_PASSWORD
    account.email = account.time_zone = account.language = ""
    account.quiet_from = account.quiet_until = account.away_from = account.away_until = account.last_login = None
    account.is_active = account.is_staff = account.is_superuser = account.is_organiser = False
    account.earlier_vacations, account.closed_at = [], now
    account.save()


def forget_in_admin_log(model: type[Model], rows: Iterable[Model]) -> None:
    """The log keeps the name that a row had when it was changed."""
    ids = [str(row.pk) for row in rows]
    entries = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(model), object_id__in=ids)
    entries.update(object_repr="closed account", change_message="")


def _delete_sessions(user: User) -> None:
    # These no longer work, but may hold an email address. Sessions have no column for their user.
    sessions = Session.objects.iterator()
    theirs = [session.pk for session in sessions if session.get_decoded().get(SESSION_KEY) == str(user.pk)]
    Session.objects.filter(pk__in=theirs).delete()
