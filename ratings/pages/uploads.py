"""An organiser's results files: upload one, check how it is read, and send it to staff."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from foundation import idempotency
from foundation.refusals import Refusal
from ratings.files import Results
from ratings.import_export import imports, uploads
from ratings.import_export.plan import plan_import
from ratings.models import Import
from ratings.pages.upload_forms import UploadForm, take_answers

FILES_SHOWN = 50
MATCHES_SHOWN = 10
PROBLEMS_SHOWN = 200


@login_required
def index(request: HttpRequest) -> HttpResponse:
    user = _organiser(request)
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        game, file = form.cleaned_data["game"], form.cleaned_data["file"]
        try:
            source = uploads.upload_as_organiser(user, game, file, idempotency.form_key(request), timezone.now())
        except Refusal as refusal:
            form.add_error(None, refusal.detail)
        else:
            return redirect("ratings:upload", source.pk)
    files = uploads.uploads_of(user).select_related("ledger")[:FILES_SHOWN]
    return render(request, "ratings/uploads/index.html", {"form": form, "files": files})


@login_required
def upload(request: HttpRequest, upload_id: int) -> HttpResponse:
    user = _organiser(request)
    if "discard" in request.POST:  # when it is sent twice, the file is gone already
        for source in uploads.uploads_of(user).filter(pk=upload_id, declined_at=None):
            imports.discard(source)
        return redirect("ratings:uploads")
    source = get_object_or_404(Import, pk=upload_id, uploaded_by=user)
    if not source.is_waiting or (source.sent_at and request.method == "POST"):
        return redirect("ratings:uploads")
    reading = uploads.read(source)
    form = take_answers(request, source, reading)
    if form is None:
        return redirect(request.path)
    context: dict[str, Any] = {"source": source, "reading_form": form}
    if reading.results:
        context |= _summary(source, reading.results)
    if "send" in request.POST and context.get("has_news"):
        uploads.send_to_staff(source, timezone.now())
        messages.success(request, _("Sent. Its matches will count once staff approve it."))
        return redirect("ratings:uploads")
    return render(request, "ratings/uploads/upload.html", context)


def _organiser(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    if not request.user.can_organise:
        raise Refusal(403, "forbidden", _("Only organisers, whom staff appoint, may upload results."))
    return request.user


def _summary(source: Import, results: Results) -> dict[str, Any]:
    plan = plan_import(source.ledger_id, results, timezone.now())
    return {
        "plan": plan,
        "has_news": bool(plan.new or plan.corrections),
        "players": len(set(plan.names)),
        "first_matches": results.matches[:MATCHES_SHOWN],
        "problems": [(problem.line, problem.phrase.worded(_)) for problem in plan.problems[:PROBLEMS_SHOWN]],
        "problems_not_shown": max(len(plan.problems) - PROBLEMS_SHOWN, 0),
    }
