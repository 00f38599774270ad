"""The bots that a person keeps."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.lifecycle.closing import close_account
from accounts.models import Kind, User
from accounts.players import create_player
from foundation.db.locks import take_lock
from foundation.http import rate_limits
from foundation.refusals import Refusal

RETIRED_BOTS_COUNT_FOR = timedelta(days=1)


def bots_of(owner: User) -> QuerySet[User]:
    return owner.bots.filter(closed_at=None).order_by("pk")


@transaction.atomic
def create_bot(owner: User, name: str, now: datetime) -> User:
    if owner.kind != Kind.PERSON:
        raise Refusal(403, "forbidden", _("Only a person can keep bots."))
    take_lock(f"bots:{owner.pk}")
    most = rate_limits.allowance("bots", owner)
    # Otherwise making and retiring in turn would fill the site with accounts.
    if most and owner.bots.exclude(closed_at__lt=now - RETIRED_BOTS_COUNT_FOR).count() >= most:
        detail = _("You may keep %(most)d bots. A retired one makes room after a day.")
        raise Refusal(409, "too_many_bots", detail % {"most": most})
    return create_player(name, kind=Kind.BOT, owner=owner)


def own_bot(owner: User, name: str) -> User:
    """Other people's bots are not found, even by staff."""
    if bot := User.objects.named(name).filter(owner=owner, closed_at=None).select_related("owner").first():
        return bot
    raise Refusal(404, "not_found", _("You have no bot named “%(name)s”.") % {"name": name[:40]})


def retire_bot(bot: User, now: datetime) -> None:
    if not bot.is_active:
        raise Refusal(403, "banned", _("A banned bot cannot be retired."))
    close_account(bot, now)
