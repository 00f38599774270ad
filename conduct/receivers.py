from typing import Any

from django.dispatch import receiver

from accounts.models import User
from accounts.signals import accounts_closed
from conduct import cases


@receiver(accounts_closed)
def forget_cases(users: list[User], **_: Any) -> None:
    cases.forget(users)
