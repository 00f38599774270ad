"""Banning an account and voiding its matches. Nothing is confirmed that has not been previewed."""

import math
from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts import blocks
from accounts.lifecycle import moderation
from accounts.models import LONGEST_REASON, Ban, User
from conduct import voiding
from conduct.models import Case
from conduct.pages import evidence
from conduct.pages.case_list import staff_member
from foundation import idempotency
from games.models import Match, Seat, Status
from tournaments.models import Entry

LONGEST_BAN = 3650  # days


class BanForm(forms.Form):
    reason = forms.CharField(
        label=_("Reason"),
        help_text=_("The banned player reads this. Other players do not."),
        max_length=LONGEST_REASON,
    )
    days = forms.IntegerField(
        label=_("Days"),
        help_text=_("Leave it empty for a ban with no end."),
        min_value=1,
        max_value=LONGEST_BAN,
        required=False,
    )

    def __init__(self, player: User, data: Any) -> None:
        super().__init__(data, label_suffix="")
        matches = voiding.matches_of(player).order_by("finished_at", "pk")
        self.fields["void"] = forms.ModelMultipleChoiceField(matches, required=False)
        # So that coming back to void matches does not make a short ban endless.
        if current := player.bans.in_force().first():
            self.initial["reason"] = current.reason
            if current.ends_at:
                self.initial["days"] = math.ceil((current.ends_at - timezone.now()) / timedelta(days=1))

    def clean_void(self) -> list[Match]:
        matches = list(self.cleaned_data["void"])
        if len(matches) > voiding.MOST_AT_ONCE:
            raise forms.ValidationError(_("Void at most %(most)d matches at a time.") % {"most": voiding.MOST_AT_ONCE})
        return matches

    @property
    def summary(self) -> str:
        """What staff confirm."""
        chosen = self.cleaned_data
        return idempotency.Key([chosen["reason"], chosen["days"], [match.pk for match in chosen["void"]]]).digest


@login_required
def ban(request: HttpRequest, name: str) -> HttpResponse:
    viewer = staff_member(request)
    player = get_object_or_404(User.objects.named(name))
    moderation.check_may_ban(player, viewer)
    case = _case_in_query(request)
    onwards = case.get_absolute_url() if case else request.path
    if request.POST.get("intent") == "lift":
        moderation.unban(player, timezone.now())
        messages.success(request, _("The ban is lifted."))
        return redirect(onwards)

    form = BanForm(player, request.POST if request.method == "POST" else None)
    context = {"player": player, "case": case, "form": form, **_record_of(player), **_offer(request, player, case)}
    status = 422 if form.errors else 200
    if form.is_valid():
        if "confirm" in request.POST:
            if request.POST.get("previewed") == form.summary:
                _carry_out(request, form, player, viewer)
                messages.success(request, _("The account %(name)s is banned") % {"name": player.username})
                return redirect(onwards)
            form.add_error(None, _("The preview has changed. Look it over, then confirm again."))
            status = 409
        context |= _preview(form, player)
    return render(request, "conduct/ban.html", context, status=status)


def _case_in_query(request: HttpRequest) -> Case | None:
    number = request.GET.get("case", "")
    return Case.objects.filter(pk=int(number)).first() if number.isdecimal() and len(number) < 18 else None


def _record_of(player: User) -> dict[str, Any]:
    return {
        "ban": None if player.is_active else Ban.objects.shutting_out(player),
        "has_banned_owner": player.owner is not None and not player.owner.is_active,
        "earlier_bans": player.bans.exclude(lifted_at=None).order_by("-pk")[:10],
    }


def _offer(request: HttpRequest, player: User, case: Case | None) -> dict[str, Any]:
    """The case's matches, or else the latest rated ones. They start ticked if somebody gained by a pattern."""
    finished = voiding.matches_of(player).filter(status=Status.FINISHED)
    exhibits = evidence.exhibits(finished.filter(pk__in=case.matches.all()) if case else finished.filter(rated=True))
    ticked = request.POST.getlist("void")
    if request.method != "POST" and case and case.winner:
        ticked = [exhibit.match.pk for exhibit in exhibits]
    return {"exhibits": exhibits, "ticked": ticked}


def _preview(form: BanForm, player: User) -> dict[str, Any]:
    accounts, days = blocks.with_bots(player), form.cleaned_data["days"]
    return {
        "effects": voiding.preview(form.cleaned_data["void"]),
        "previewed": form.summary,
        "ends_at": timezone.now() + timedelta(days=days) if days else None,
        "bots": player.bots.filter(closed_at=None).order_by("pk"),
        "seats": Seat.objects.filter(player__in=accounts, match__status=Status.PLAYING, forfeit="").count(),
        "entries": Entry.objects.holding().filter(player__in=accounts, tournament__finished_at=None).count(),
    }


def _carry_out(request: HttpRequest, form: BanForm, player: User, by: User) -> None:
    now, reason, days = timezone.now(), form.cleaned_data["reason"], form.cleaned_data["days"]
    ends_at = now + timedelta(days=days) if days else None
    sent_form = idempotency.form_key(request)
    key = idempotency.Key(["ban", sent_form], timedelta(days=1)) if sent_form else None
    idempotency.once(key, Ban.objects.all(), lambda: moderation.ban(player, by, now, reason, ends_at), now)
    voiding.void(form.cleaned_data["void"], by, now)
