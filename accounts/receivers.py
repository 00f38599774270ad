from typing import Any

from allauth.account.models import EmailAddress
from allauth.account.signals import password_changed, password_reset
from django.dispatch import receiver

from accounts.auth.adapter import confirmed_address
from accounts.models import User


@receiver([password_changed, password_reset])
def cancel_change_of_address(user: User, **kwargs: Any) -> None:
    """Whoever knew the old password may have asked for the change, and could still confirm it."""
    if confirmed_address(user):
        EmailAddress.objects.filter(user=user, verified=False).delete()
