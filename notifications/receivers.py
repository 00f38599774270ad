"""Keep up with a reader who signs in or out, changes their settings or closes their account."""

from datetime import datetime
from typing import Any

from django.contrib.auth.signals import user_logged_in, user_logged_out
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils.translation import get_language_from_request

from accounts.models import User
from accounts.signals import accounts_closed, ban_made, preferences_changed
from notifications import announcements, outbox, preferences
from notifications.mail import ban_mail
from notifications.models import ChannelPreferences, Chat, Preferences, QueuedNotice, Subscription
from notifications.pages.views import SUBSCRIBED_HERE
from notifications.push import subscriptions

outbox.check(announcements.CHECK)(announcements.with_their_text)


@receiver([user_logged_in, preferences_changed])
def note_browser_language(request: HttpRequest, user: User, **_: Any) -> None:
    if not user.language:
        preferences.note_browser_language(user.pk, get_language_from_request(request))


@receiver(preferences_changed)
def release_held_notices(user: User, now: datetime, **_: Any) -> None:
    outbox.release(user.pk, now)


@receiver(user_logged_out)
def stop_pushing_to_this_browser(request: HttpRequest, user: User | None, **_: Any) -> None:
    if user and (endpoint := request.session.get(SUBSCRIBED_HERE)):
        subscriptions.unsubscribe(user.pk, endpoint)


@receiver(ban_made)
def mail_the_ban(user: User, **_: Any) -> None:
    ban_mail.queue(user)


@receiver(accounts_closed)
def forget(users: list[User], **_: Any) -> None:
    for model in (QueuedNotice, Subscription, Preferences, ChannelPreferences):
        model.objects.filter(user__in=users).delete()
    Chat.objects.filter(organiser__in=users).delete()
