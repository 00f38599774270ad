"""Shortcuts for probes and API requests, refusals shown as pages, and the rate limits of pages."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.template.response import SimpleTemplateResponse
from django.urls import Resolver404, is_valid_path, resolve
from django.utils import timezone, translation

from foundation.http import rate_limits
from foundation.refusals import Refusal
from slowplay.errors import api_error

Handler = Callable[[HttpRequest], HttpResponseBase]

PROBES = ("/healthz", "/metrics")


def probe_shortcut(get_response: Handler) -> Handler:
    """Send probes straight to their view. They come with any `Host`, without TLS, and must never get a page."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path_info not in PROBES or request.method not in ("GET", "HEAD"):
            return get_response(request)
        request.resolver_match = resolve(request.path_info)
        response: HttpResponseBase = request.resolver_match.func(request)
        return response

    return middleware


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
    """Refuse a NUL character. PostgreSQL cannot even compare text that holds one."""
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
            return _refusal_page(request, refusal)
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return _refusal_page(request, error) if isinstance(error, Refusal) else None


def page_limits(get_response: Handler) -> Handler:
    """Count pages and open boards. As in the API, a valid move always gets through."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        try:
            if _is_move(request):
                response = get_response(request)
                if response.status_code != 302:  # a move that was stored leads back to the board
                    rate_limits.spend("pages", request.user, request)
            else:
                rate_limits.spend("pages", request.user, request)
                response = get_response(request)
        except Refusal as refusal:
            return _refusal_page(request, refusal)
        if response.status_code == 204:  # a board that waits for news
            rate_limits.limit_open_boards(request)
        return response

    return middleware


def _is_move(request: HttpRequest) -> bool:
    if request.method != "POST" or not request.user.is_authenticated:
        return False
    route = is_valid_path(request.path_info)
    return bool(route and route.url_name == "match" and "intent" not in request.POST)


def _refusal_page(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    response = render(request, "site/refusal.html", {"refusal": refusal}, status=refusal.status)
    if refusal.retry_after is not None:
        response["Retry-After"] = str(refusal.retry_after)
    return response
