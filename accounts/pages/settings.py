"""The settings pages: preferences, vacation, exporting one's data and closing the account."""

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.views import i18n
from django.views.decorators.http import require_POST

from accounts import signals
from accounts.availability import vacations
from accounts.guests import guests_of
from accounts.lifecycle.closing import close_account
from accounts.lifecycle.export import export_of
from accounts.models import User
from accounts.pages.forms import ClosingForm, PreferencesForm
from accounts.pages.signup import spend_attempt
from accounts.pages.viewer import player_of
from foundation.refusals import Refusal


@login_required
def overview(request: HttpRequest) -> HttpResponse:
    user, now = player_of(request), timezone.now()
    form = PreferencesForm(user, request.POST if request.method == "POST" else None)
    if form.is_valid():
        return _save_preferences(request, form)
    context = {
        "form": form,
        "address": user.emailaddress_set.order_by("-verified").first(),  # type: ignore[attr-defined]
        "is_away": vacations.is_away(user, now),
        "days_left": vacations.days_left(user, now),
        "longest_vacation": vacations.longest_possible(user, now),
        "days_a_year": vacations.DAYS_A_YEAR,
    }
    return render(request, "accounts/settings.html", context)


def _save_preferences(request: HttpRequest, form: PreferencesForm) -> HttpResponse:
    user = player_of(request)
    request.COOKIES.pop(settings.LANGUAGE_COOKIE_NAME, None)
    with transaction.atomic():
        User.objects.filter(pk=user.pk).update(**form.cleaned_data)
        user.refresh_from_db(fields=list(form.cleaned_data))
        signals.preferences_changed.send(User, user=user, request=request, now=timezone.now())
    with translation.override(form.cleaned_data["language"] or translation.get_language_from_request(request)):
        messages.success(request, _("Your settings are saved."))
    response = redirect("accounts:settings")
    response.delete_cookie(settings.LANGUAGE_COOKIE_NAME)  # it would outrank the browser's own choice
    return response


def set_language(request: HttpRequest) -> HttpResponse:
    """Django's switcher, which also saves a player's choice."""
    language = request.POST.get("language")
    if request.user.is_authenticated and language in dict(settings.LANGUAGES):
        User.objects.filter(pk=request.user.pk).update(language=language)
    return i18n.set_language(request)


@require_POST
@login_required
def vacation(request: HttpRequest) -> HttpResponse:
    days = request.POST.get("days", "")
    try:
        if "end" in request.POST:
            vacations.end_vacation(player_of(request), timezone.now())
            messages.success(request, _("Welcome back. Your clocks are running again."))
        else:
            vacations.begin_vacation(player_of(request), int(days[:9]) if days.isdecimal() else 0, timezone.now())
            messages.success(request, _("Your vacation has begun."))
    except Refusal as refusal:
        messages.error(request, refusal.detail)
    return redirect("accounts:settings")


@require_POST
@login_required
def export(request: HttpRequest) -> HttpResponse:
    spend_attempt(request, "export")
    asked = request.POST.get("part", "")
    number = max(1, int(asked[:6])) if asked.isdecimal() else 1
    data = export_of(player_of(request), timezone.now(), number)
    parts = data.get("parts", 1)
    if number > parts or (parts > 1 and not asked):
        return render(request, "accounts/export_parts.html", {"parts": range(1, parts + 1)})
    name = f"slowplay-my-data-{number}.json" if parts > 1 else "slowplay-my-data.json"
    return JsonResponse(
        data,
        json_dumps_params={"ensure_ascii": False, "indent": 1},
        headers={"Content-Disposition": f'attachment; filename="{name}"'},
    )


@login_required
def close(request: HttpRequest) -> HttpResponse:
    user = player_of(request)
    spend_attempt(request, "reauthenticate")
    form = ClosingForm(user, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        context = {"form": form, "bots": user.bots.filter(closed_at=None), "has_guests": guests_of(user).exists()}
        return render(request, "accounts/close.html", context)
    close_account(user, timezone.now())
    auth.logout(request)
    messages.success(request, _("Your account is closed. Thank you for playing."))
    return redirect("/")
