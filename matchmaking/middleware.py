"""Notes that a person who uses the API is still here, so that their wish for a live table does not lapse."""

from collections.abc import Callable

from django.core.cache import cache
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone

from accounts.models import Kind, User
from foundation.http import long_poll
from matchmaking import wishes

Handler = Callable[[HttpRequest], HttpResponseBase]


def note_api_presence(get_response: Handler) -> Handler:
    """A person who calls the API, or waits on it, is on the site. Pages say so through matchmaking.panels."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if request.path_info.startswith("/api/v1/") and response.status_code < 400:
            _note_presence(request)
        return response

    return middleware


def _note_presence(request: HttpRequest) -> None:
    caller = getattr(request, "user", None)
    if not isinstance(caller, User) or caller.kind != Kind.PERSON:
        return
    hold = request.META.get(long_poll.HOLD)
    stays_for = int(hold.seconds) if hold else 0
    if cache.add(f"present:{caller.pk}:{stays_for}", True, wishes.NOTE_PRESENCE_EVERY):
        wishes.note_presence(caller, timezone.now(), stays_for)
