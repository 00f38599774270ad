"""Importing a roster: a file or pasted lines, a preview, then the organiser's confirmation."""

import base64
import zlib
from collections import Counter
from typing import Any

from django import forms
from django.contrib import messages
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from foundation.refusals import Refusal
from tournaments.actions.entering import roster_file, roster_judge, rosters
from tournaments.models import Tournament
from tournaments.organiser.fields import KeyedForm
from tournaments.organiser.permissions import for_its_manager, user_of

MOST_SHOWN = 500
MOST_CARRIED = 2_000_000  # characters in a hidden field, within what Django reads of a form
SALT = "organiser.roster"
OUTCOMES = {
    "entered": (_("Entered"), "success"),
    "waiting": (_("On the waiting list"), "warning"),
    "invited": (_("Invited"), "success"),
    "mailed": (_("Invited by email"), "info"),
    "already": (_("Already listed"), ""),
}
MATCHES = {
    "username": _("Account %(name)s, found by its user name."),
    "email": _("Account %(name)s, found by its confirmed address."),
    "unconfirmed_email": _("Account %(name)s gives this address, and has not confirmed it."),
    "name": _("Account %(name)s, found by its name alone."),
}
CHOICE = "choice:"  # and the line's address or else its name, as the name of its radio buttons


class RosterForm(KeyedForm):
    file = forms.FileField(
        label=_("A file"),
        help_text=_("CSV or Excel, as your spreadsheet or sign-up form saved it, up to 5 MB."),
        required=False,
    )
    lines = forms.CharField(
        label=_("Or paste one player a line"),
        help_text=_("A name on this site, an email address, or both."),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 8, "autocapitalize": "none"}),
    )
    # A browser cannot send a chosen file again, so the preview's page carries it.
    carried = forms.CharField(widget=forms.HiddenInput, required=False)
    previewed = forms.CharField(widget=forms.HiddenInput, required=False)

    def choices(self) -> roster_judge.Choices:
        chosen = [(name, value) for name, value in self.data.items() if name.startswith(CHOICE)]
        return {name.removeprefix(CHOICE): value == "account" for name, value in chosen}

    def source(self) -> bytes | str:
        file, lines, carried = (self.cleaned_data[name] for name in ("file", "lines", "carried"))
        if file and lines.strip():
            raise Refusal(422, "two_rosters", gettext("Give either a file or pasted lines, not both."))
        if file:
            file.seek(0)
            return bytes(file.read(roster_file.LIMITS.size + 1))
        if carried:
            return _unpacked(carried)
        if not lines.strip():
            raise Refusal(422, "no_roster", gettext("Choose a file, or paste some lines."))
        return str(lines)


@for_its_manager
def import_roster(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    form = RosterForm(request.POST, request.FILES) if request.method == "POST" else RosterForm()
    if tournament.in_person:
        form.fields["lines"].help_text = _("Any name will do. Whoever has no account here plays as your guest.")
        form.fields["lines"].widget.attrs["autocapitalize"] = "words"
    context: dict[str, Any] = {"tournament": tournament, "form": form}
    try:
        if form.is_valid() and "confirm" in request.POST and _imported(request, tournament, form):
            return redirect("organiser:entrants", tournament.pk)
        if form.is_valid():
            source = form.source()
            context["preview"] = _preview(rosters.preview(tournament, user_of(request), source), source)
    except Refusal as refusal:
        form.show_refusal(refusal)
    return render(request, "tournaments/organiser/roster.html", context, status=form.reply_status)


def _imported(request: HttpRequest, tournament: Tournament, form: RosterForm) -> bool:
    """False if the preview no longer holds."""
    intent, previewed = form.intent(user_of(request)), form.cleaned_data["previewed"]
    try:
        report = rosters.enter(tournament, intent, form.source(), form.choices(), previewed)
    except Refusal as refusal:
        if refusal.code != "situation_changed":
            raise
        messages.warning(request, refusal.detail)
        return False
    counts = " · ".join(f"{label}: {count}" for label, count in _counts(report))
    imported = gettext("The roster is imported.")
    messages.success(request, f"{imported} {counts}")
    return True


def _how_matched(row: roster_judge.RosterPlayer) -> str:
    name = row.candidate or row.account
    if row.guest and not row.candidate:
        return gettext("A new guest.") if row.guest == "new" else gettext("A guest of yours, found again.")
    if name and row.matched_by is None:
        return gettext("Once a guest of yours, and now the account %(name)s.") % {"name": name}
    if name is None or row.matched_by is None:
        return gettext("No account found.")
    return MATCHES[row.matched_by] % {"name": name}


def _counts(report: rosters.RosterReport) -> list[tuple[Any, int]]:
    counts: Counter[str] = Counter(row.outcome for row in report.players)
    return [(label, counts[outcome]) for outcome, (label, _tone) in OUTCOMES.items() if counts[outcome]]


def _preview(report: rosters.RosterReport, source: bytes | str) -> dict[str, Any]:
    taken = [row for row in report.players if row.outcome in OUTCOMES]
    shown = sorted(taken, key=lambda row: row.candidate is None)[:MOST_SHOWN]  # those with a choice come first
    left_out = {(row.line, row.detail) for row in report.players if row.detail}
    problems = sorted(left_out.union((problem.line, problem.detail) for problem in report.problems))
    carried = _packed(source) if isinstance(source, bytes) else ""
    return {
        "counts": _counts(report),
        "rows": [(row, _how_matched(row), *OUTCOMES[row.outcome]) for row in shown],
        "doubtful": sum(row.candidate is not None for row in shown),
        "digest": rosters.digest_of(report.players),
        "more_rows": max(0, len(taken) - MOST_SHOWN),
        "problems": problems[:MOST_SHOWN],
        "problem_count": len(problems),
        "new": sum(row.outcome != "already" for row in taken),
        "lines": source if isinstance(source, str) else "",
        "carried": carried if len(carried) <= MOST_CARRIED else "",
    }


def _packed(content: bytes) -> str:
    return signing.Signer(salt=SALT).sign(base64.urlsafe_b64encode(zlib.compress(content)).decode())


def _unpacked(carried: str) -> bytes:
    try:
        return zlib.decompress(base64.urlsafe_b64decode(signing.Signer(salt=SALT).unsign(carried)))
    except signing.BadSignature:
        raise Refusal(422, "no_roster", gettext("The file did not arrive whole. Choose it again.")) from None
