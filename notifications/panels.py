"""What other apps' pages say about notices."""

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils import timezone

from accounts.models import User
from foundation.panels import panel
from notifications import announcements, reach
from notifications.mail import stuck
from notifications.models import Chat


@panel("settings")
def link_to_choices(request: HttpRequest, subject: object) -> str:
    return render_to_string("notifications/settings_panel.html")


@panel("promise_of_notices")
def warn_if_out_of_reach(request: HttpRequest, category: str) -> str:
    """Goes beside any "we will tell you". The subject is the category of the notice that is promised."""
    if not isinstance(request.user, User):
        return ""
    cure = reach.cure_for(request.user.pk, category)
    return render_to_string("notifications/out_of_reach.html", {"cure": cure}) if cure else ""


@panel("top_of_home")
def news_of_the_site(request: HttpRequest, subject: None) -> str:
    latest = announcements.current(timezone.now())[:3]
    return render_to_string("notifications/announcements.html", {"announcements": latest}) if latest else ""


@panel("top_of_home")
def warn_staff_of_stuck_mail(request: HttpRequest, subject: None) -> str:
    if not (isinstance(request.user, User) and request.user.is_superuser and stuck.problems()):
        return ""
    return render_to_string("notifications/stuck_mail.html")


@panel("top_of_home")
def warn_staff_of_stopped_chats(request: HttpRequest, subject: None) -> str:
    if not (isinstance(request.user, User) and request.user.is_superuser):
        return ""
    stopped = Chat.objects.filter(is_on=True).exclude(refusal="").order_by("pk")
    return render_to_string("notifications/stopped_chats.html", {"chats": stopped}) if stopped else ""
