"""What ratings hear from the apps below: results, and changes to accounts."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from accounts.models import User
from accounts.signals import accounts_closed
from games.signals import results_changed
from ratings.import_export import uploads
from ratings.ledger import account_changes, intake


@receiver(results_changed)
def note_results(match_ids: list[str], now: datetime, **signal: Any) -> None:
    intake.note(match_ids, now)


@receiver(post_save, sender=User)
def relist_account(instance: User, created: bool, update_fields: Collection[str] | None, **signal: Any) -> None:
    if not created and (update_fields is None or {"username", "kind", "is_active"} & set(update_fields)):
        account_changes.relist(instance)


@receiver(accounts_closed)
def forget_names(users: list[User], **signal: Any) -> None:
    account_changes.forget_imported_names(users)


@receiver(accounts_closed)
def forget_uploads(users: list[User], **signal: Any) -> None:
    uploads.forget_uploads(users)
