"""Where signing in to a banned account leads."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.auth import ban_terms


@require_safe
def banned(request: HttpRequest) -> HttpResponse:
    return render(request, "account/account_inactive.html", {"ban": ban_terms.ban_to_show(request)})
