"""The pages on which a reader chooses notices, turns push on and off, and unsubscribes."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST

from accounts.pages.viewer import player_of
from foundation.refusals import Refusal
from notifications import outbox, preferences
from notifications.categories import Category, Channel
from notifications.delivery import recipients
from notifications.mail import unsubscribing
from notifications.mail.transport import has_mail_server
from notifications.models import Subscription
from notifications.push import subscriptions

SUBSCRIBED_HERE = "push_endpoint"  # in the session, so that signing out ends the subscription


@login_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def choose(request: HttpRequest) -> HttpResponse:
    user = player_of(request)
    if request.method == "POST":
        preferences.choose(user.pk, {channel: request.POST.getlist(channel) for channel in Channel.values})
        messages.success(request, _("Your choices are saved."))
        return redirect("notifications:choices")
    context = {
        "categories": list(Category),
        "wanted": preferences.wanted_by(user.pk),
        "address": recipients.verified_addresses([user.pk]).get(user.pk),
        "has_mail_server": has_mail_server(),
        "endpoints": list(Subscription.objects.filter(user=user).values_list("endpoint", flat=True)),
        "public_key": subscriptions.public_key(),
    }
    return render(request, "notifications/choices.html", context)


@login_required
@require_POST
def start_push(request: HttpRequest) -> HttpResponse:
    endpoint, p256dh, auth = (request.POST.get(name, "") for name in ("endpoint", "p256dh", "auth"))
    try:
        subscriptions.subscribe(player_of(request), endpoint, p256dh, auth, timezone.now())
    except Refusal as refusal:
        messages.error(request, refusal.detail)
    else:
        request.session[SUBSCRIBED_HERE] = endpoint
        messages.success(request, _("Push is on for this device."))
    return redirect("notifications:choices")


@login_required
@require_POST
def stop_push(request: HttpRequest) -> HttpResponse:
    """On the device whose endpoint is given, or else on all."""
    user = player_of(request)
    if endpoint := request.POST.get("endpoint"):
        subscriptions.unsubscribe(user.pk, endpoint)
        messages.success(request, _("Push is off for this device."))
    else:
        subscriptions.unsubscribe_everywhere(user.pk)
        messages.success(request, _("Push is off for all your devices."))
    return redirect("notifications:choices")


@require_POST
def seen(request: HttpRequest) -> HttpResponse:
    """A page reports that its reader is looking at what some notices are about."""
    if request.user.pk and (about := request.POST.get("about", "")).isprintable():
        outbox.withdraw(request.user.pk, about)
    return HttpResponse(status=204)


@csrf_exempt  # a mail program posts here with no cookie (RFC 8058); the token is the proof
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    subject = unsubscribing.subject_of(token)
    if done := request.method == "POST":
        unsubscribing.unsubscribe(subject)
    return render(request, "notifications/unsubscribe.html", {"done": done, "has_account": isinstance(subject, int)})
