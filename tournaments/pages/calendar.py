"""The calendar feed, and the form in the settings that turns it on and off."""

from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone, translation
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.models import User
from tournaments.actions import calendars


@never_cache
@require_safe
def feed(request: HttpRequest, key: str) -> HttpResponse:
    if (owner := calendars.owner_of(key)) is None:
        raise Http404
    with translation.override(owner.language or translation.get_language()):
        return HttpResponse(calendars.feed_of(owner, timezone.now()), "text/calendar; charset=utf-8")


@require_POST
def change(request: HttpRequest) -> HttpResponse:
    settings_page = reverse("accounts:settings")
    if not isinstance(request.user, User):
        return redirect_to_login(settings_page)
    if "off" in request.POST:
        calendars.turn_off([request.user])
    else:
        calendars.renew(request.user, timezone.now(), request.POST.get("replacing", ""))
    return redirect(f"{settings_page}#calendar")
