"""An organiser's guests: their links for claiming, and renaming, merging and removing them."""

from datetime import timedelta

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import guests, names
from accounts.auth.signup_policy import sign_up_is_open
from accounts.models import User
from foundation import idempotency
from foundation.db.locks import take_lock
from foundation.refusals import Refusal
from foundation.text.qr_codes import qr_code
from tournaments.actions import guest_history
from tournaments.organiser.permissions import for_organisers, user_of

PER_PAGE = 50
FORM_LASTS = timedelta(days=1)


@for_organisers
def index(request: HttpRequest) -> HttpResponse:
    wanted = request.GET.get("q", "").strip()
    found = guests.managed_by(user_of(request)).filter(folded_name__contains=names.search_key(wanted))
    listed = found.annotate(events=Count("entries")).order_by("folded_name")
    page = Paginator(listed, PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "tournaments/organiser/guests.html", {"page": page, "wanted": wanted})


@for_organisers
def detail(request: HttpRequest, guest_id: int) -> HttpResponse:
    user, problem, status = user_of(request), "", 200
    if request.method == "POST":
        try:
            return redirect(_carry_out_once(request, guest_id, user))
        except Refusal as refusal:
            problem, status = refusal.detail, refusal.status
    guest = guest_history.guest_to_manage(user, guest_id)
    organiser = guests.organiser_of(guest) or user
    path = reverse("claim", args=[guests.claim_code_of(guest)])
    context = {
        "guest": guest,
        "name": names.guest_name(guest.username),
        "link": settings.SITE_URL + path,
        "code": qr_code(path),
        "others": guests.guests_of(organiser).exclude(pk=guest.pk).order_by("folded_name"),
        "problem": problem,
        "sign_up_is_open": sign_up_is_open(),
    }
    return render(request, "tournaments/organiser/guest.html", context, status=status)


def _carry_out_once(request: HttpRequest, guest_id: int, user: User) -> str:
    """Gives the page to show next. A form that is sent again finds its guest gone, so it needs a receipt."""
    now, form_key = timezone.now(), idempotency.form_key(request)
    key = idempotency.Key(["guest", user.pk, form_key], lasts=FORM_LASTS)
    with transaction.atomic():
        take_lock(f"receipt:{key.digest}")
        if form_key and (next_page := idempotency.outcome_of(key, now)):
            return next_page
        next_page = _carry_out(request, guest_history.guest_to_manage(user, guest_id), user)
        idempotency.remember(key, next_page, now)
    return next_page


def _carry_out(request: HttpRequest, guest: User, user: User) -> str:
    match request.POST.get("intent"):
        case "rename":
            guests.rename(guest, request.POST.get("name", ""))
            messages.success(request, _("The guest is renamed."))
        case "renew":
            guests.renew_claim_codes(guest)
            messages.success(request, _("Here is a new link. The old one no longer works."))
        case "merge":
            heir = guests.managed_by(user).filter(username=request.POST.get("heir", "").replace("\0", "")).first()
            if heir is None:
                raise Refusal(422, "not_a_guest", _("Choose the guest who is the same person."))
            guest_history.merge(guest, heir, user, timezone.now())
            messages.success(request, _("The two guests are now one."))
            return reverse("organiser:guest", args=[heir.pk])
        case "remove":
            guest_history.remove(guest, user, timezone.now())
            messages.success(request, _("The guest is removed."))
            return reverse("organiser:guests")
    return reverse("organiser:guest", args=[guest.pk])
