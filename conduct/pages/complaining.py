"""Reporting a player or a match to staff."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.pages.viewer import player_of
from conduct import cases
from conduct.models import LONGEST_TEXT
from foundation.refusals import Refusal
from foundation.text.fields import LongText
from games.boards import game_name
from games.queries.match_state import match_with_id


class ComplaintForm(forms.Form):
    text = LongText(
        label=_("What happened?"),
        help_text=_("Only staff can read this. They may be playing too, so do not name cards that are still hidden."),
        max_length=LONGEST_TEXT,
        widget=forms.Textarea({"rows": 5}),
    )


@login_required
def about_player(request: HttpRequest, name: str) -> HttpResponse:
    viewer, player = player_of(request), get_object_or_404(User.objects.named(name))
    cases.check_player(viewer, player)
    context = {"player": player, "back": reverse("profile", args=[player.username])}
    return _page(request, context, lambda text: cases.complain_of_player(viewer, player, text, timezone.now()))


@login_required
def about_match(request: HttpRequest, match_id: str) -> HttpResponse:
    viewer, match = player_of(request), match_with_id(match_id)
    cases.check_match(match)
    context = {
        "game": game_name(match.game),
        "seats": match.seats.select_related("player"),
        "back": match.get_absolute_url(),
    }
    return _page(request, context, lambda text: cases.complain_of_match(viewer, match, text, timezone.now()))


def _page(request: HttpRequest, context: dict[str, Any], complain: Callable[[str], object]) -> HttpResponse:
    form = ComplaintForm(request.POST if request.method == "POST" else None, label_suffix="")
    status = 422 if form.errors else 200
    if form.is_valid():
        try:
            complain(form.cleaned_data["text"])
        except Refusal as refusal:
            form.add_error(None, refusal.detail)
            status = refusal.status
        else:
            messages.success(request, _("Thank you. Your report has gone to the site's staff."))
            return redirect(context["back"])
    return render(request, "conduct/complaint.html", {**context, "form": form}, status=status)
