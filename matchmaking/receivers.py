from typing import Any

from django.dispatch import receiver

from accounts.models import User
from accounts.signals import accounts_banned, accounts_closed
from matchmaking.models import Wish


@receiver([accounts_closed, accounts_banned])
def forget_wishes(users: list[User], **_: Any) -> None:
    Wish.objects.filter(player__in=users).delete()
