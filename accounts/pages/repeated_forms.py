"""Makes allauth's and the admin's forms safe to send twice. Their views cannot call `idempotency.once`."""

from collections.abc import Callable
from datetime import timedelta
from urllib.parse import urlsplit

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.utils import timezone
from django.utils.translation import gettext as _

from foundation import idempotency

Handler = Callable[[HttpRequest], HttpResponseBase]

GUARDED = ("/accounts/", "/admin/")
# These must run each time: the browser may have dropped the first reply, and the session's cookie with it.
SIGNING_IN = ("/accounts/login/", "/accounts/reauthenticate/", "/admin/login/")
REMEMBERED_FOR = timedelta(minutes=10)


def skip_repeated_forms(get_response: Handler) -> Handler:
    """A form that was answered with a redirect gets the same redirect when it comes again."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        path = request.path_info
        is_guarded = request.method == "POST" and path.startswith(GUARDED) and path not in SIGNING_IN
        form_key = idempotency.form_key(request) if is_guarded else ""
        if not form_key:
            return get_response(request)
        key = idempotency.Key(["redirect", form_key], REMEMBERED_FOR)
        if location := idempotency.outcome_of(key, timezone.now()):
            messages.info(request, _("We had already received this form, so nothing was done twice."))
            return HttpResponseRedirect(location)
        response = get_response(request)
        # A redirect to the sign-in page means that the form was not carried out.
        if isinstance(response, HttpResponseRedirect) and urlsplit(response.url).path not in SIGNING_IN:
            idempotency.remember(key, response.url, timezone.now())
        return response

    return middleware
