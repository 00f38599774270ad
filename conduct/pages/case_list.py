"""Staff's one list of complaints and patterns, and each case with its evidence."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.lifecycle import moderation
from accounts.models import User
from accounts.pages.viewer import player_of
from conduct import cases
from conduct.models import LONGEST_TEXT, Case
from conduct.pages import evidence
from foundation.refusals import Refusal
from foundation.text.fields import LongText

PAGE_SIZE = 25


class ClosingForm(forms.Form):
    note = LongText(
        label=_("A note for other staff (optional)"),
        max_length=LONGEST_TEXT,
        required=False,
        widget=forms.Textarea({"rows": 2}),
    )


def staff_member(request: HttpRequest) -> User:
    viewer = player_of(request)
    if not viewer.is_superuser:
        raise Refusal(403, "forbidden", str(_("Only the site's staff may see this page.")))
    return viewer


def _cases_for(viewer: User) -> QuerySet[Case]:
    found = Case.objects.select_related("player", "winner", "by")
    return found.annotate(match_count=Count("matches"), is_text_withheld=evidence.may_name_hidden_cards(viewer))


@login_required
def index(request: HttpRequest) -> HttpResponse:
    found = _cases_for(staff_member(request))
    shows_closed = "closed" in request.GET
    if shows_closed:
        found = found.exclude(closed_at=None).order_by("-closed_at", "-pk")
    else:
        found = found.filter(closed_at=None).order_by("pk")
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "conduct/cases.html", {"page": page, "shows_closed": shows_closed})


@login_required
def case_page(request: HttpRequest, case_id: int) -> HttpResponse:
    viewer = staff_member(request)
    case = get_object_or_404(_cases_for(viewer), pk=case_id)
    form = ClosingForm(request.POST if request.method == "POST" else None, label_suffix="")
    if form.is_valid():
        cases.close(case, viewer, form.cleaned_data["note"], timezone.now())
        messages.success(request, _("The case is closed."))
        return redirect("conduct:cases")
    exhibits = evidence.exhibits(case.matches.all())
    if case.player:
        concerned = [case.player, case.winner]
    else:
        concerned = [seat.player for exhibit in exhibits for seat in exhibit.seats]
    context = {
        "case": case,
        "exhibits": exhibits,
        "accounts": [account for account in concerned if account and moderation.is_changeable(account)],
        "form": form,
    }
    return render(request, "conduct/case.html", context, status=422 if form.errors else 200)
