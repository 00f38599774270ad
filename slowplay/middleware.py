from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.template.response import SimpleTemplateResponse
from django.urls import Resolver404, resolve
from django.utils import timezone, translation

from foundation.refusals import Refusal
from slowplay.errors import api_error

Handler = Callable[[HttpRequest], HttpResponseBase]


def api_shortcut(get_response: Handler) -> Handler:
    """Send API requests straight to their view: they have no session, cookie or language, and speed counts."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        # The thread may have served somebody's page before.
        translation.deactivate()
        timezone.deactivate()
        if not request.path_info.startswith("/api/v1/"):
            return get_response(request)
        try:
            response = _call_api(request)
        except Exception as error:
            response = api_error(error)
        response["Cache-Control"] = "no-store"
        return response

    return middleware


def _call_api(request: HttpRequest) -> HttpResponseBase:
    request.get_host()
    _refuse_nul(request)
    try:
        route = request.resolver_match = resolve(request.path_info)
    except Resolver404:
        hint = "" if request.path_info.endswith("/") else " Routes end with a slash."
        raise Refusal(404, "not_found", f"The API has no such route.{hint}") from None
    response: HttpResponseBase = route.func(request, *route.args, **route.kwargs)
    return response.render() if isinstance(response, SimpleTemplateResponse) else response


def _refuse_nul(request: HttpRequest) -> None:
    """PostgreSQL cannot so much as compare text that holds one."""
    query = request.META.get("QUERY_STRING", "")
    if "\0" in request.path_info or "%00" in query or "\0" in query:
        raise Refusal(400, "bad_request", translation.gettext("The address holds a NUL character."))


class PageRefusals:
    """Show a refusal that a page did not handle itself as a page of its own."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        try:
            _refuse_nul(request)
        except Refusal as refusal:
            return self._page(request, refusal)
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return self._page(request, error) if isinstance(error, Refusal) else None

    def _page(self, request: HttpRequest, refusal: Refusal) -> HttpResponse:
        response = render(request, "site/refusal.html", {"refusal": refusal}, status=refusal.status)
        if refusal.retry_after is not None:
            response["Retry-After"] = str(refusal.retry_after)
        return response
