"""Stop reaching someone who signs out or closes their account."""

from typing import Any

from django.contrib.auth.signals import user_logged_out
from django.dispatch import receiver
from django.http import HttpRequest

from accounts.models import User
from accounts.signals import accounts_closed
from notifications.models import Preferences, QueuedNotice, Subscription
from notifications.pages.views import SUBSCRIBED_HERE
from notifications.push import subscriptions


@receiver(user_logged_out)
def stop_pushing_to_this_browser(request: HttpRequest, user: User | None, **_: Any) -> None:
    if user and (endpoint := request.session.get(SUBSCRIBED_HERE)):
        subscriptions.unsubscribe(user.pk, endpoint)


@receiver(accounts_closed)
def forget(users: list[User], **_: Any) -> None:
    for model in (QueuedNotice, Subscription, Preferences):
        model.objects.filter(user__in=users).delete()
