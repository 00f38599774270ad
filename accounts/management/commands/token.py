"""`slowplay token`: accounts and their API tokens from the command line."""

from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import transaction

from accounts.auth.tokens import issue_token
from accounts.lifecycle import moderation
from accounts.models import Kind, User
from accounts.players import create_player
from foundation.db.migrating import migrate
from foundation.refusals import Refusal


class Command(BaseCommand):
    help = "Print a new API token for each name, creating the accounts that are missing."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("names", nargs="+", metavar="NAME")
        parser.add_argument("--bot", action="store_true", help="new accounts are bots, approved for the ladder")
        parser.add_argument("--staff", action="store_true", help="make the accounts administrators of the site")

    def handle(self, *args: Any, names: list[str], bot: bool, staff: bool, **options: Any) -> None:
        migrate()
        try:
            with transaction.atomic():
                tokens = [issue_token(_account(name, bot, staff), "command line") for name in names]
        except Refusal as refusal:
            raise CommandError(refusal.detail) from None
        self.stdout.write("\n".join(tokens))


def _account(name: str, bot: bool, staff: bool) -> User:
    user = User.objects.named(name).first()
    if user is None:
        user = create_player(name, kind=Kind.BOT if bot else Kind.PERSON)
        if bot:
            moderation.approve_bot(user)
    if user.kind in (Kind.HOUSE, Kind.GUEST) or not user.is_active:
        raise CommandError(f"{user.username} is a house bot, a guest, banned or closed, and cannot have a token.")
    if staff:
        User.objects.filter(pk=user.pk).update(is_staff=True, is_superuser=True)
    return user
