"""The first administrator's sign-up page, and the limits on attempts."""

from allauth.core import ratelimit
from django.contrib import auth, messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.auth import adapter, signup_policy
from accounts.auth.forms import SignUpForm


def first_admin(request: HttpRequest, key: str) -> HttpResponse:
    signup_policy.check_first_admin_key(key)
    form = SignUpForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "accounts/first_admin.html", {"form": form})
    with transaction.atomic():
        user = form.save(request)
        signup_policy.appoint_first_admin(user, key)
    auth.login(request, user)
    messages.success(request, _("You are this site's administrator. “Organise” and “Admin” are in your menu."))
    return redirect("/")


def too_many_attempts(request: HttpRequest) -> HttpResponse:
    """allauth's reply to anyone over one of its limits."""
    raise adapter.too_many_attempts()


def spend_attempt(request: HttpRequest, action: str) -> None:
    """Count a POST against one of ACCOUNT_RATE_LIMITS."""
    if not ratelimit.consume(request, action=action):
        raise adapter.too_many_attempts()
