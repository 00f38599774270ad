"""A banned player who gives the right password may read the terms of the ban, without being signed in."""

from django.http import HttpRequest
from django.utils import timezone

from accounts.models import Ban, User

SESSION_KEY = "banned_sign_in"
SHOWN_FOR = 600  # seconds; not for long, since the computer may be shared


def remember_sign_in(request: HttpRequest, user: User) -> None:
    request.session[SESSION_KEY] = [user.pk, timezone.now().timestamp() + SHOWN_FOR]


def ban_to_show(request: HttpRequest) -> Ban | None:
    user_id, shown_until = request.session.get(SESSION_KEY, (0, 0))
    if shown_until < timezone.now().timestamp():
        return None
    user = User.objects.filter(pk=user_id, is_active=False).first()
    if user is None:
        return None
    return Ban.objects.shutting_out(user) or Ban(user=user)  # `is_active` may have been turned off by hand
