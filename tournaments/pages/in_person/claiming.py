"""The link by which a guest moves their results to an account."""

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts.auth.signup_policy import may_sign_up
from accounts.models import Kind, User
from foundation.refusals import Refusal
from games.models import Status as MatchStatus
from tournaments.actions import guest_history

EVENTS_SHOWN = 10


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def claim(request: HttpRequest, code: str) -> HttpResponse:
    known, problem, status = guest_history.name_with_code(code), "", 200
    if request.method == "POST":
        if not isinstance(request.user, User):
            return redirect_to_login(request.path)
        try:
            guest_history.claim(code, request.user, timezone.now())
            messages.success(request, _("The results are yours. Your ratings follow in a moment."))
            return redirect("profile", request.user.username)
        except Refusal as refusal:
            problem, status = refusal.detail, refusal.status
    context: dict[str, object] = {"problem": problem, "sign_up_is_open": may_sign_up(request)}
    if known.player.kind == Kind.GUEST:
        entries = known.player.entries.filter(tournament__private=False).select_related("tournament")
        context |= {
            "guest": known.player,
            "organiser": known.organiser,
            "entries": entries.order_by("-tournament__starts_at")[:EVENTS_SHOWN],
            "matches": known.player.seats.filter(match__status=MatchStatus.FINISHED).count(),
        }
    return render(request, "tournaments/in_person/claim.html", context, status=status)
