"""What a caller is told when something goes wrong. In the API it is always `{"code", "detail"}`."""

import logging
import sys
from typing import Any

from django.core import exceptions as django_errors
from django.db import OperationalError
from django.http import Http404, HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from django.template.loader import render_to_string
from rest_framework import exceptions as drf_errors

from foundation import failures, this_site
from foundation.http.json_api import json_response
from foundation.refusals import Refusal
from slowplay.operations import health, storage

logger = logging.getLogger(__name__)


def api_error(error: Exception, context: dict[str, Any] | None = None) -> HttpResponse:
    storage.WRITES.note_error(error)
    refusal = as_refusal(error)
    if refusal is None:
        logger.error("An API request failed: %s", failures.describe(error))
        refusal = Refusal(500, "server_error", "Something went wrong on our side. It is safe to try again.")
    response = json_response(refusal.body(), refusal.status)
    if refusal.status == 401:
        response["WWW-Authenticate"] = "Bearer"
    if refusal.retry_after is not None:
        response["Retry-After"] = str(refusal.retry_after)
    return response


def page_error(request: HttpRequest) -> HttpResponse:
    """Rendered without the request, whose user would need the database."""
    error = sys.exception()
    if error and failures.is_database_down(error):
        storage.WRITES.note_error(error)
        return unavailable(request.path_info)
    return HttpResponse(render_to_string("500.html", this_site.without_database()), status=500)


def unavailable(path: str) -> HttpResponse:
    if path.startswith("/api/v1/"):
        return api_error(OperationalError())
    if path == "/healthz":
        return health.without_database(health.broker_state())
    if path == "/metrics":
        return HttpResponse("The database cannot be reached.\n", status=503, content_type="text/plain")
    page = render_to_string("503.html", this_site.without_database())
    return HttpResponse(page, status=503, headers={"Retry-After": "2"})


def as_refusal(error: Exception) -> Refusal | None:
    """What to tell the caller, unless the error is a fault of ours."""
    if failures.is_database_down(error):
        return Refusal(503, "unavailable", "The database cannot be reached. Try again shortly.", retry_after=2)
    match error:
        case Refusal():
            return error
        case Http404():
            return Refusal(404, "not_found", "There is nothing at this address.")
        case drf_errors.NotAuthenticated():
            return Refusal(401, "not_authenticated", "This needs a token: send `Authorization: Bearer TOKEN`.")
        case drf_errors.APIException():
            return Refusal(error.status_code, error.default_code, str(error.detail))
        case django_errors.PermissionDenied():
            return Refusal(403, "forbidden", str(error) or "You may not do this.")
        case django_errors.DisallowedHost():
            detail = "This site does not answer to that host name; see SLOWPLAY_URL and SLOWPLAY_ALLOWED_HOSTS."
            return Refusal(400, "unknown_host", detail)
        case django_errors.RequestDataTooBig():
            return Refusal(413, "too_large", "The request's body is too large.")
        case django_errors.SuspiciousOperation() | django_errors.BadRequest() | MultiPartParserError():
            return Refusal(400, "bad_request", str(error))
    return None
