"""What being signed in changes about every page: its language, time zone and caching."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone, translation

from accounts.availability.time_zones import zone_of_browser
from accounts.models import User

Handler = Callable[[HttpRequest], HttpResponseBase]


def preferences(get_response: Handler) -> Handler:
    """A player's own language and time zone come before their browser's."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        user = request.user if isinstance(request.user, User) else None
        if user and user.language:
            translation.activate(user.language)
            request.LANGUAGE_CODE = user.language
        with timezone.override((user and user.time_zone) or zone_of_browser(request) or None):
            return get_response(request)

    return middleware


def private_pages(get_response: Handler) -> Handler:
    """No cache may keep what a signed-in player saw, such as a hand of cards, or a page with a link from a mail."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        is_private = request.user.is_authenticated or request.path_info.startswith(("/accounts/", "/admin/"))
        response = get_response(request)
        if is_private:
            response["Cache-Control"] = "no-store"
        return response

    return middleware
