"""Admin pages that upload a results file, show what it would do, and confirm it."""

from typing import Any

from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from foundation.refusals import Refusal
from ratings.admin.base import ServicePages
from ratings.admin.forms import ReviewForm
from ratings.files import Results
from ratings.import_export import imports, uploads
from ratings.import_export.plan import Plan, plan_import
from ratings.models import Import
from ratings.pages.upload_forms import ReadingForm, UploadForm, take_answers

MOST_PROBLEMS_SHOWN = 200
MATCHES_SHOWN = 10


@admin.register(Import)
class ImportAdmin(ServicePages):
    list_display = ["file_name", "ledger", "uploaded_by", "uploaded_at", "status", "added"]
    actions = None

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def get_queryset(self, request: HttpRequest) -> QuerySet[Import]:
        files = Import.objects.for_staff().defer("contents").select_related("ledger", "uploaded_by")
        return files.annotate(added=Count("results")).order_by("-pk")

    @admin.display(description=gettext_lazy("matches added"))
    def added(self, source: Any) -> int:
        return int(source.added)

    @admin.display(description=gettext_lazy("Status"))
    def status(self, source: Import) -> str:
        return source.status

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
        if not form.is_valid():
            return self.page(request, "upload", _("Import a club's results"), form=form)
        source = imports.upload(form.cleaned_data["game"], *form.cleaned_data["file"])
        return redirect("admin:ratings_import_change", source.pk)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        source: Import = self.row(request, object_id)
        if source.confirmed_at:
            return redirect(f"{reverse('admin:ratings_result_changelist')}?source__id__exact={source.pk}")
        if source.declined_at:
            self.message_user(request, f"{source.file_name}: {source.status}")
            return redirect("admin:ratings_import_changelist")
        if "discard" in request.POST:
            uploads.decline(source, timezone.now())
            return redirect("admin:ratings_import_changelist")
        reading = uploads.read(source)
        reading_form = take_answers(request, source, reading)
        if reading_form is None:
            return redirect(request.path)
        if reading.results is None or reading_form.errors:
            title = _("Check %(file)s") % {"file": source.file_name}
            return self.page(request, "question", title, source=source, reading_form=reading_form)
        return self.review(request, source, reading.results, reading_form)

    def review(self, request: HttpRequest, source: Import, results: Results, reading_form: ReadingForm) -> HttpResponse:
        now = timezone.now()
        plan = plan_import(source.ledger_id, results, now)
        form, moves = ReviewForm(request.POST or None, plan), None
        try:
            if form.is_valid():
                correcting = form.cleaned_data.get("differing") == "corrections"
                if "confirm" in request.POST:
                    saved = imports.confirm(source, results, form.links(), now, correcting=correcting)
                    return self.confirmed(request, source, saved)
                moves = imports.preview_import(source, plan, form.links(), correcting=correcting)
        except Refusal as refusal:
            form.add_error(None, refusal.detail)
        title = _("Check %(file)s") % {"file": source.file_name}
        context = {"source": source, "form": form, "reading_form": reading_form, "preview": moves}
        return self.page(request, "review", title, **context, **summary_of(plan))

    def confirmed(self, request: HttpRequest, source: Import, plan: Plan) -> HttpResponse:
        words = _("Added: %(new)s. Corrected: %(corrected)s. Already here: %(known)s. The ratings follow shortly.")
        message = words % {"new": len(plan.new), "corrected": len(plan.corrections), "known": plan.known}
        self.log_addition(request, source, message)
        self.message_user(request, message)
        return redirect("admin:ratings_import_changelist")


def summary_of(plan: Plan) -> dict[str, Any]:
    differing = list(plan.corrections.values())
    return {
        "plan": plan,
        "problems": [(problem.line, problem.phrase.worded(_)) for problem in plan.problems[:MOST_PROBLEMS_SHOWN]],
        "problems_not_shown": max(len(plan.problems) - MOST_PROBLEMS_SHOWN, 0),
        "first_matches": plan.new[:MATCHES_SHOWN],
        "first_differing": differing[:MATCHES_SHOWN],
    }
